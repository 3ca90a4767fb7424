// The sentences for model/facts/layout.hpp.

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

std::string describe_extents(const Type& type) {
  std::string extents;
  for (const std::uint64_t extent : type.extents) extents += text("[{0}]", extent);
  return extents.empty() ? "no array" : extents;
}

std::string cure_for_width(const Type& type) {
  switch (type.kind) {
    case TypeKind::Pointer:
      return "declare it as __u64, and cast the pointer through uintptr_t";
    case TypeKind::Float:
      return "use double, or a fixed-point integer";
    case TypeKind::Enum:
      return "declare it as __u32 or __u64, and keep the enum for its values";
    default:
      return text("use {0}, or a 32-bit type if the value always fits", fixed_width_for(type));
  }
}

struct LayoutWords : Phrases {
  const Member& user() const { return *at.fields.left->member; }
  const Member& kernel() const { return *at.fields.right->member; }

  /// "'count' in 'struct x'".
  std::string member() const {
    const Member& named = *(at.fields.right ? at.fields.right : at.fields.left)->member;
    if (!named.name.empty()) return text("'{0}' in {1}", finding.member, subject());
    const Member* first = &named;
    while (first->name.empty() && !first->members.empty()) first = &first->members.front();
    return text("the {0} that holds '{1}' in {2}",
                named.type.kind == TypeKind::Union ? "union" : "struct", first->name, subject());
  }

  std::string element_sizes() const {
    return contrast_sizes(user().type.element_bits, kernel().type.element_bits);
  }

  std::string offsets() const {
    const std::uint64_t left = user().bit_offset;
    const std::uint64_t right = kernel().bit_offset;
    if (kernel().is_bit_field || left % 8 != 0)
      return contrast(text("bit {0}", left), std::to_string(right));
    return contrast(text("offset {0}", left / 8), std::to_string(right / 8));
  }

  std::string types() const {
    const auto shown =
        user().type.spelling != kernel().type.spelling ? &Type::spelling : &Type::canonical;
    return contrast(text("'{0}'", user().type.*shown), text("'{0}'", kernel().type.*shown));
  }

  std::string why_two_widths() const {
    const Type& left = user().type;
    const Type& right = kernel().type;
    if (left.kind == TypeKind::Pointer && right.kind == TypeKind::Pointer) {
      return text("'{0}' {1}", right.spelling,
                  right.is_array() ? "holds pointers" : "is a pointer");
    }
    if (left.spelling != right.spelling && !right.is_array()) return "it is declared as " + types();
    const llvm::StringRef name = llvm::StringRef(right.spelling).split('[').first;
    if (name == right.canonical) return text("'{0}' is {1}", name, element_sizes());
    return text("'{0}' ({1}) is {2}", name, right.canonical, element_sizes());
  }

  Wording misshapen(fact::MemberShape::Aspect aspect) const {
    if (aspect == fact::MemberShape::Aspect::Kind) {
      return {member() + " is " + types(), "the two sides read its bytes in different ways",
              "declare it alike on every ABI"};
    }
    if (aspect == fact::MemberShape::Aspect::ArrayLength) {
      return {member() + " is " +
                  contrast(describe_extents(user().type), describe_extents(kernel().type)),
              "its length depends on " + what_varies(), "give it one length on every ABI"};
    }
    if (user().is_bit_field || kernel().is_bit_field) {
      return {member() + " is " +
                  contrast(text("{0} bits", user().bit_size), std::to_string(kernel().bit_size)),
              "its width depends on " + what_varies(), "give it one width on every ABI"};
    }
    return {member() + (user().bit_size != kernel().bit_size
                            ? " is " + contrast_sizes(user().bit_size, kernel().bit_size)
                            : " has elements of " + element_sizes()),
            why_two_widths(), cure_for_width(kernel().type)};
  }

  Wording operator()(const fact::MemberShape& fact) const {
    Wording words = misshapen(fact.aspect);
    if (fact.harm == fact::MemberShape::Harm::None)
      return {words.message, "it is padding, and moves nothing"};
    if (fact.harm == fact::MemberShape::Harm::PaddingFacesHole) {
      words.cause =
          "it moves nothing, but part of it is a hole on one side, which nothing sets to zero";
    }
    return words;
  }

  Wording operator()(const fact::OneSided& fact) const {
    const std::string where = only_on(fact.on_left);
    const std::string cause = "a preprocessor condition depends on " + what_varies();
    if (finding.rule == RuleId::OneSidedHeader) {
      return {text("{0} exists {1}, so there is nothing to compare it with", subject(), where)};
    }
    if (finding.rule == RuleId::OneSidedConstant)
      return {subject() + " is defined " + where, cause};
    if (finding.member.empty()) return {subject() + " exists " + where, cause};
    return {member() + " exists " + where, cause, "declare the same members on every ABI"};
  }

  Wording operator()(const fact::ForeignMember& fact) const {
    const std::string fault =
        finding.rule == RuleId::MemberType
            ? text(" does not mean the same on {0} and {1}", names.left, names.right)
            : " is " + element_sizes();
    return {(finding.rule == RuleId::ArrayStride ? "each element of " : "") + member() + fault,
            foreign(*fact.fault),
            text("replace '{0}' with a struct of your own, made of fixed-width types",
                 kernel().type.record->name)};
  }

  Wording operator()(const fact::MemberAlignment& fact) const {
    return {member() + " is at " + offsets(),
            text("'{0}' is {1}", most_aligned(&kernel())->type.spelling,
                 aligned(user().align, kernel().align)),
            fact.in_twin ? cure_for_twin(most_aligned(&kernel())->name)
                         : text("add {0} bytes of explicit padding before it", fact.missing_bytes)};
  }

  Wording operator()(fact::BitFieldStart) const {
    return {
        member() + " starts at " + offsets(),
        user().align == kernel().align
            ? "an unnamed bit-field before it has a type that follows the ABI"
            : text("a bit-field may not straddle a unit of its type, and '{0}' is aligned to {1}",
                   kernel().type.spelling,
                   contrast(std::to_string(user().align), text("to {0}", kernel().align))),
        "fill each 32-bit or 64-bit unit exactly, or use masks on a fixed-width member"};
  }

  Wording operator()(fact::UnexplainedMove) const {
    return {member() + " is at " + offsets(),
            "the order of the members, or the padding before it, depends on " + what_varies(),
            "declare the same members, in one order, on every ABI"};
  }

  Wording operator()(fact::UnexplainedSize) const {
    return {
        subject() + " is " + contrast_sizes(at.records.left->size * 8, at.records.right->size * 8),
        "the padding at its end depends on " + what_varies(),
        "end it with explicit padding of one size on every ABI"};
  }

  Wording operator()(fact::UnexplainedStride) const {
    return {text("each element of {0} is {1}", member(), element_sizes())};
  }

  Wording operator()(const fact::TailPadding& fact) const {
    const Member* widest = fact.most_aligned;
    const Member* last = fact.last;
    Wording words{
        text("{0}{1} is {2}", finding.rule == RuleId::ArrayStride ? "each element of " : "",
             finding.member.empty() ? subject() : member(),
             contrast_sizes(fact.bits.left, fact.bits.right)),
        text("{0} is {1}", widest ? text("'{0}' ({1})", widest->name, widest->type.spelling) : "it",
             aligned(fact.align.left, fact.align.right)),
        last ? text("add {0} bytes of explicit padding {1} '{2}'", fact.missing_bytes,
                    last->type.is_flexible() ? "before" : "after",
                    last->name.empty() ? "the last member" : last->name)
             : text("add a member of {0} bytes", fact.missing_bytes)};
    if (fact.in_twin && widest) words.advice = cure_for_twin(widest->name);
    return words;
  }

  Wording operator()(fact::DoubtfulPadding) const {
    std::string fault = "exists " + only_on(at.fields.left.has_value());
    if (at.fields.left && at.fields.right) {
      fault = "takes bytes " + contrast(describe_range(at.fields.left->range()),
                                        describe_range(at.fields.right->range()));
      if (at.fields.left->range() == at.fields.right->range()) fault = "is " + types();
    }
    return {
        member() + " " + fault,
        text("that is harmless if it is padding, and only the name '{0}' says so", finding.member),
        "say in a spec's 'names' whether it is padding or data"};
  }

  Wording operator()(fact::WordOrder) const {
    const auto [narrow, wide] = std::minmax(user().type.element_bits, kernel().type.element_bits);
    return {text("{0} has its bits in another order on {1} than on {2}", member(), names.left,
                 names.right),
            text("its words are {0}, and big-endian: bit 3 on one side is bit {1} on the other",
                 element_sizes(), 3 + wide - narrow),
            "make it an array of __u64, or of __u32, on every ABI"};
  }

  Wording operator()(const fact::PaddedWord& fact) const {
    const bool user_is_narrow = user().bit_size < kernel().bit_size;
    const Member& narrow = user_is_narrow ? user() : kernel();
    const Member& wide = user_is_narrow ? kernel() : user();
    const std::string& narrow_side = names.on(user_is_narrow);
    const std::string& wide_side = names.on(!user_is_narrow);
    return {fact.in_low_half
                ? text("{0} agrees on {1} and {2} only while the {3} bytes beside it are zero",
                       member(), narrow_side, wide_side, (wide.bit_size - narrow.bit_size) / 8)
                : text("{0} on {1} lies in the upper half of what {2} reads", member(), narrow_side,
                       wide_side),
            text("it is {0}, and {1} makes up only the size",
                 contrast_sizes(user().bit_size, kernel().bit_size),
                 fact.in_union ? "the union" : "the padding"),
            text("declare it as {0} alone{1}", fixed_width_for(wide.type),
                 wide.type.kind == TypeKind::Pointer ? ", and cast the pointer through uintptr_t"
                                                     : "")};
  }

  Wording operator()(fact::RecordAlignment) const {
    return {subject() + " is aligned to " +
                contrast(std::to_string(at.records.left->align),
                         text("to {0}", at.records.right->align)),
            "its own bytes agree; a record that holds it may place it differently"};
  }

  Wording operator()(const fact::ImplicitPadding& fact) const {
    return {text("{0} has {1} of implicit padding after '{2}' on {3}", subject(),
                 describe_bits(fact.bits), finding.member, names.on(fact.on_left)),
            "assigning every member leaves it unset, so a copy can leak what lay there",
            "make it a named member, and require it to be zero"};
  }

  Wording operator()(const fact::EnumSize& fact) const {
    const std::string message =
        subject() + " is " + contrast_sizes(fact.bytes.left * 8, fact.bytes.right * 8);
    if (std::min(fact.bytes.left, fact.bytes.right) < 4) {
      return {message,
              "one side makes an enum only as large as its values need, as -fshort-enums does",
              "store its values in a member of a fixed-width type, such as uint8_t"};
    }
    return {message, "its underlying type, or the largest of its values, follows the word size",
            "give every enumerator one value on every ABI, and no type that follows long"};
  }
};

}  // namespace

Wording words_of(const Phrases& phrases, const LayoutFacts& facts) {
  return std::visit(LayoutWords{phrases}, facts);
}

}  // namespace abiparity
