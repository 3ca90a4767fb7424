// The sentences for model/facts/constant.hpp.

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

std::string how_to_rule_out(const Choice& choice) {
  if (choice.kind == Choice::Kind::Command) return "";
  if (choice.kind == Choice::Kind::Time) return "; or -U_TIME_BITS if all have a 32-bit time_t";
  if (choice.kind == Choice::Kind::Compiler)
    return choice.value == Choice::gcc ? "; or -D__clang__ if all is built with Clang"
                                       : "; or -U__clang__ if all is built with GCC";
  return text("; or -U{0} if no build defines it", choice.name);
}

struct ConstantWords : Phrases {
  const Constant& user() const { return *at.constants.left; }
  const Constant& kernel() const { return *at.constants.right; }
  std::string values() const { return subject() + " " + contrast_values(*this, user(), kernel()); }

  Wording operator()(fact::ConstantValue) const {
    if (user().validity != kernel().validity) {
      return {values(), text("'{0}' shifts past the width of its type there", kernel().definition),
              "shift a 64-bit value, such as 1ULL"};
    }
    if (user().definition != kernel().definition) {
      return {values(),
              "it is defined as " +
                  contrast(text("'{0}'", user().definition), text("'{0}'", kernel().definition)),
              "define it alike on every ABI"};
    }
    if (kernel().measures.empty() && user().bits != kernel().bits) {
      return {values(),
              text("'{0}' has the type '{1}', which is {2}", kernel().definition, kernel().type,
                   contrast_sizes(user().bits, kernel().bits)),
              "compute it in a type of one width: the suffix U or ULL, not UL"};
    }
    return {values(), text("'{0}' depends on {1}", kernel().definition, what_varies()),
            "compute it from fixed-width types"};
  }

  Wording operator()(fact::ConstantWidth) const {
    return {subject() + " has one value, but is " + contrast_sizes(user().bits, kernel().bits),
            text("its type is '{0}', so ~{1} differs", kernel().type, kernel().name)};
  }

  Wording operator()(fact::Architectural) const {
    const bool on_both = at.constants.left && at.constants.right;
    return {on_both ? values() : subject() + " is defined " + only_on(at.constants.left != nullptr),
            "it is meant to follow the architecture"};
  }

  Wording operator()(fact::MayCountWords) const {
    return {values(),
            text("that is harmless if it counts words, and neither the name {0} nor its use shows "
                 "that it does",
                 subject()),
            "compute it from fixed-width types, or list it as 'architectural' in a spec's 'names'"};
  }

  Wording operator()(const fact::UndefinedCondition& fact) const {
    const Choice& choice = fact.choice;
    if (!fact.failure.empty()) {
      return {text("{0} cannot be checked with {1}", subject(), describe(Choices{choice})),
              "the header does not compile so: " + fact.failure,
              "give the flags that it needs there" + how_to_rule_out(choice)};
    }
    if (choice.kind != Choice::Kind::Option && !choice.may_part_sides()) {
      return {text("{0} is another with {1}", subject(), describe(Choices{choice})),
              "only one reading can be served, and the other was not checked",
              "give the flags of the real build" + how_to_rule_out(choice)};
    }
    return {
        text("{0} depends on {1}, which neither side defines", subject(), choice.name),
        "so both sides were read by one branch of the #if, and the other was not checked",
        text("give each side what its build defines, as in --kernel-flags=-D{0}{1}{2}", choice.name,
             choice.kind == Choice::Kind::Side ? "=VALUE" : "", how_to_rule_out(choice))};
  }

  Wording operator()(const fact::CompilerBranch& fact) const {
    return {
        text("{0} is laid out one way by GCC 12 and another by {1}", subject(), fact.compiler),
        "the header tests the compiler, so two sides agree only if they are built with the same",
        "give it one layout; or, if all is built with one compiler, -U__clang__ or -D__clang__"};
  }

  Wording operator()(fact::NotEvaluated) const {
    std::string where;
    if (user().validity == Validity::Valid) where = " on " + names.right;
    if (kernel().validity == Validity::Valid) where = " on " + names.left;
    const std::string& missing = kernel().missing.empty() ? user().missing : kernel().missing;
    if (missing.empty()) {
      return {text("{0} cannot be computed{1}, so it is not checked", subject(), where),
              text("'{0}' is no integer constant there", kernel().definition),
              "include the header that defines what it needs"};
    }
    // A report lists all the constants under the name, and the first among them.
    const std::size_t others = at.affects.size() - std::size_t{finding.subject == missing};
    return {text("'{0}' is not defined{1}, so '{2}'{3} cannot be checked", missing, where,
                 kernel().name, others == 0 ? "" : text(" and {0} more", others)),
            text("'{0}' needs it, and no one header of the tree supplies it", kernel().definition),
            "include the header that defines it, or give that with -include"};
  }

  Wording operator()(const fact::IoctlNumber& fact) const {
    if (!fact.argument) {
      return {values(), "its definition depends on " + what_varies(),
              "define it alike on every ABI"};
    }
    const auto& [left, right] = *fact.argument;
    const std::string sizes = contrast_sizes(left.element_bits * left.element_count(),
                                             right.element_bits * right.element_count());
    if (right.kind == TypeKind::Pointer) {
      return {values(),
              text("its number holds the size of the pointer type '{0}', which is {1}",
                   right.spelling, sizes),
              "name the type that it points to; if the number is released, accept both in "
              "compat_ioctl"};
    }
    return {values(),
            text("its number holds the size of '{0}', which is {1}", right.spelling, sizes),
            right.is_aggregate() ? "pass a struct made of fixed-width types"
                                 : "pass " + fixed_width_for(right)};
  }

  Wording operator()(fact::VectorArgument) const {
    return {text("{0} has one number, but its argument differs on {1} and {2}", subject(),
                 names.left, names.right),
            text("the lanes of '{0}' have two widths", kernel().measures.front().spelling),
            "make it a vector of a fixed-width type"};
  }

  Wording operator()(const fact::ForeignArgument& fact) const {
    return {text("{0} has one number, but its argument differs on {1} and {2}", subject(),
                 names.left, names.right),
            foreign(*fact.fault), "pass a struct made of fixed-width types"};
  }
};

}  // namespace

std::string contrast_values(const Phrases& phrases, const Constant& left, const Constant& right) {
  if (left.validity != right.validity) {
    return "is valid " + phrases.only_on(left.validity == Validity::Valid);
  }
  const bool is_small = std::max(left.value, right.value) < 0x10000 && !right.is_ioctl;
  const auto show = is_small ? to_decimal : to_hex;
  return "is " + phrases.contrast(show(left.value), show(right.value));
}

Wording words_of(const Phrases& phrases, const ConstantFacts& facts) {
  return std::visit(ConstantWords{phrases}, facts);
}

}  // namespace abiparity
