// The sentences for model/facts/constant.hpp.

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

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
    const bool is_kernel = llvm::StringRef(fact.name).trim('_') == "KERNEL";
    return {text("{0} depends on {1}, which neither side defines", subject(), fact.name),
            "so both sides were read by one branch of the #if, and the other was not checked",
            text("give each side what its build defines, as in --kernel-flags=-D{0}{1}; or -U{0} "
                 "if none does",
                 fact.name, is_kernel ? "" : "=VALUE")};
  }

  Wording operator()(fact::NotEvaluated) const {
    std::string where;
    if (user().validity == Validity::Valid) where = " on " + names.right;
    if (kernel().validity == Validity::Valid) where = " on " + names.left;
    return {
        text("{0} cannot be computed{1}, so it is not checked", subject(), where),
        text("'{0}' uses a type or a name that this header does not define", kernel().definition),
        "include the header that defines it"};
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
