// The sentences for model/facts/spec.hpp.

#include "abi/rule_catalog.hpp"
#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

constexpr const char* cure_for_unmatched_twin =
    "give the present names, and list the headers and pairs that the twin needs";

std::string kind_of(const Type& type) {
  if (type.is_aggregate()) return "a struct or union";
  return type.kind == TypeKind::Float ? "floating-point" : "an integer or pointer";
}

struct SpecWords : Phrases {
  const Type& copy() const { return at.fields.left->member->type; }
  const Type& original() const { return at.fields.right->member->type; }

  std::string in_each(const std::string& in_copy, const std::string& in_original) const {
    return text("'{0}' {1} in {2} on {3}, but {4} in '{5}' on {6}", finding.member, in_copy,
                subject(), names.left, in_original, at.records.right->name, names.right);
  }

  std::string mismatch(const fact::TwinMismatch& fact) const {
    using Aspect = fact::TwinMismatch::Aspect;
    const Record& other = *at.records.right;
    switch (fact.aspect) {
      case Aspect::RecordSize:
        return text("{0} is {1} bytes on {2}, but '{3}' is {4} on {5}", subject(),
                    at.records.left->size, names.left, other.name, other.size, names.right);
      case Aspect::UnknownRename:
        return text("{0} has no member '{1}'", subject(), finding.member);
      case Aspect::OnlyInCopy:
        return text("'{0}' in {1} has no counterpart: '{2}' has no '{3}' on {4}", finding.member,
                    subject(), other.name, fact.wanted, names.right);
      case Aspect::OnlyInOriginal:
        return text("{0} lacks '{1}', which '{2}' has on {3}", subject(), finding.member,
                    other.name, names.right);
      case Aspect::Place:
        return in_each("takes bytes " + describe_range(fact.places.left),
                       describe_range(fact.places.right));
      case Aspect::Kind:
        return in_each("is " + kind_of(copy()), kind_of(original()));
      case Aspect::Width:
        return in_each(text("{0} {1} bytes", copy().is_array() ? "has elements of" : "is",
                            copy().element_bits / 8),
                       std::to_string(original().element_bits / 8));
      case Aspect::Extents:
        return in_each(text("is '{0}'", copy().spelling), text("'{0}'", original().spelling));
      case Aspect::Sign:
        return in_each(copy().is_signed ? "is signed" : "is unsigned",
                       original().is_signed ? "signed" : "unsigned");
    }
    llvm_unreachable("every case returns");
  }

  Wording operator()(const fact::TwinMismatch& fact) const {
    return {mismatch(fact),
            text("{0}:{1} says that it equals '{2}'", fact.claim.file(), fact.claim.line,
                 at.records.right->name),
            fact.overaligned.empty() ? "" : cure_for_twin(fact.overaligned)};
  }

  Wording operator()(const fact::TwinUndeclared& fact) const {
    return {text("no header declares '{0}' on {1}", fact.record, names.on(fact.is_copy)), "",
            cure_for_unmatched_twin};
  }

  Wording operator()(const fact::TwinWithoutPair& fact) const {
    return {text("no pair has {0} and {1}, so {2} is not checked", fact.abis.left, fact.abis.right,
                 subject()),
            "", cure_for_unmatched_twin};
  }

  Wording operator()(const fact::RoleWidth& fact) const {
    return {text("{0} '{1}' of {2} is held in {3} bits ({4}) on {5}, not in 64-bit words",
                 role_name(fact.role), finding.member, subject(), fact.bits, fact.type,
                 names.on(fact.on_left)),
            "", "declare it as __aligned_u64, or as an array of those"};
  }

  Wording operator()(const fact::RoleAlignment& fact) const {
    return {text("counter '{0}' of {1} {2} 8-aligned on {3}", finding.member, subject(),
                 fact.bit_offset % 64 == 0 ? "need not be" : "is not", names.on(fact.on_left)),
            text("it stands at byte {0} of a record that is aligned to {1}", fact.bit_offset / 8,
                 fact.record_align),
            "declare it as __aligned_u64, or with alignas(8)"};
  }

  Wording operator()(const fact::RoleUnmatched& fact) const {
    return {text("no header declares the {0} '{1}' of {2}", role_name(fact.role), finding.member,
                 subject()),
            "", "name both as reports do, such as 'struct x' and 'u.a'"};
  }

  Wording operator()(const fact::StaleWaiver& fact) const {
    if (fact.target.empty()) {
      return {text("the waiver of {0} matches no finding", rule_name(fact.rule)), "",
              "remove it, or move it to the line that the finding names"};
    }
    return {
        text("the waiver of {0} for '{1}' matches no finding", rule_name(fact.rule), fact.target),
        fact.nearest ? text("the nearest finding has the rule {0} and the subject '{1}'",
                            rule_name(fact.nearest->first), fact.nearest->second)
                     : "",
        "remove it, so that it cannot hide a later fault"};
  }

  Wording operator()(const fact::InvalidWaiver& fact) const {
    using Flaw = fact::InvalidWaiver::Flaw;
    const std::string lead = "this comment waives nothing: ";
    switch (fact.flaw) {
      case Flaw::Syntax:
        return {lead + "it must read 'abiparity: waive RULE: REASON'"};
      case Flaw::UnknownRule:
        return {lead + describe_unknown_rule(fact.rule)};
      case Flaw::NoReason:
        return {lead + "a waiver needs a reason, after the rule and a colon"};
      case Flaw::FitsSeveral:
        return {lead + text("it fits several {0} findings", fact.rule), "",
                "give each member a line and a comment of its own, or waive them in a spec"};
    }
    llvm_unreachable("every case returns");
  }

  Wording operator()(const fact::StaleBaseline& fact) const {
    return {text("the listed {0} finding of {1} in {2} is gone", fact.rule, subject(), fact.file),
            "", "write the baseline again, so that the fault cannot come back unseen"};
  }
};

}  // namespace

Wording words_of(const Phrases& phrases, const SpecFacts& facts) {
  return std::visit(SpecWords{phrases}, facts);
}

}  // namespace abiparity
