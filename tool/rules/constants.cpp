// Rules about enums and constants: enum-size, constant-value, constant-type, one-sided-constant,
// ioctl-unresolved and arch-constant.

#include "rules/constants.hpp"

#include <llvm/ADT/StringExtras.h>

namespace abiparity {
namespace {

Finding& report_on(PairCheck& check, const char* rule, Level level, const Constant& constant,
                   const std::string& fault) {
  return check.report(rule, level, constant.name, constant.location,
                      text("'{0}' {1}", constant.name, fault));
}

void report_architectural(PairCheck& check, const Constant& constant, const std::string& fault) {
  Finding& finding = report_on(check, "arch-constant", Level::Note, constant, fault);
  finding.cause = "it is meant to follow the architecture";
  check.by_name[constant.name] = &finding;
}

void check_absent(PairCheck& check, const Constant& present, bool on_user) {
  const std::string fault = "is defined " + check.only_on(on_user);
  if (is_architectural(present)) {
    report_architectural(check, present, fault);
    return;
  }
  report_on(check, "one-sided-constant", present.is_ioctl ? Level::Error : Level::Warning, present,
            fault)
      .cause = "a preprocessor condition depends on the ABI";
}

void check_invalid(PairCheck& check, const Constant& user, const Constant& kernel) {
  const bool user_is_valid = user.validity == Validity::Valid;
  const bool kernel_is_valid = kernel.validity == Validity::Valid;
  if (user.validity == Validity::Unresolved || kernel.validity == Validity::Unresolved) {
    const std::string where = user_is_valid     ? " on " + check.kernel.name
                              : kernel_is_valid ? " on " + check.user.name
                                                : "";
    Finding& finding = report_on(check, "ioctl-unresolved", Level::Warning, kernel,
                                 "cannot be computed" + where + ", so it is not checked");
    finding.cause =
        text("'{0}' uses a type or a name that this header does not define", kernel.definition);
    finding.advice = "include the header that defines it";
    return;
  }
  if (!user_is_valid && !kernel_is_valid) return;
  const std::string fault = "is valid " + check.only_on(user_is_valid);
  if (is_architectural(kernel)) {
    report_architectural(check, kernel, fault);
    return;
  }
  if (blame_origin(check, user, kernel)) return;
  Finding& finding = report_on(check, "one-sided-constant", Level::Error, kernel, fault);
  finding.cause = text("'{0}' shifts past the width of its type there", kernel.definition);
  finding.advice = "shift a 64-bit value, such as 1ULL";
  check.by_name[kernel.name] = &finding;
}

void check_value(PairCheck& check, const Constant& user, const Constant& kernel) {
  if (user.value == kernel.value) {
    if (user.bits == kernel.bits || kernel.is_enumerator) return;
    report_on(check, "constant-type", Level::Note, kernel,
              "has one value, but is " + check.contrast_sizes(user.bits, kernel.bits))
        .cause = text("its type is '{0}', so ~{1} differs", kernel.type, kernel.name);
    return;
  }
  const std::string fault = contrast_values(check, user, kernel);
  if (is_architectural(kernel) || tells_word_size(check, user, kernel)) {
    report_architectural(check, kernel, fault);
    return;
  }
  if (blame_origin(check, user, kernel)) return;
  Finding& finding = report_on(check, "constant-value", Level::Error, kernel, fault);
  check.by_name[kernel.name] = &finding;
  if (user.definition != kernel.definition) {
    finding.cause = "it is defined as " + check.contrast(text("'{0}'", user.definition),
                                                         text("'{0}'", kernel.definition));
    finding.advice = "define it alike on every ABI";
  } else if (kernel.measures.empty() && user.bits != kernel.bits) {
    finding.cause = text("'{0}' has the type '{1}', which is {2}", kernel.definition, kernel.type,
                         check.contrast_sizes(user.bits, kernel.bits));
    finding.advice = "compute it in a type of one width: the suffix U or ULL, not UL";
  } else {
    finding.cause = text("'{0}' depends on the ABI", kernel.definition);
    finding.advice = "compute it from fixed-width types";
  }
}

}  // namespace

std::vector<llvm::StringRef> names_in(const Constant& constant) {
  const auto is_name_part = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::vector<llvm::StringRef> names;
  for (llvm::StringRef rest = constant.definition;
       !(rest = rest.drop_until(is_name_part)).empty();) {
    names.push_back(rest.take_while(is_name_part));
    rest = rest.drop_front(names.back().size());
  }
  return names;
}

std::string contrast_values(const PairCheck& check, const Constant& user, const Constant& kernel) {
  if (user.validity != kernel.validity) {
    return "is valid " + check.only_on(user.validity == Validity::Valid);
  }
  const bool is_small = std::max(user.value, kernel.value) < 0x10000 && !kernel.is_ioctl;
  const auto show = is_small ? to_decimal : to_hex;
  return "is " + check.contrast(show(user.value), show(kernel.value));
}

bool blame_origin(PairCheck& check, const Constant& user, const Constant& kernel) {
  Causes origins;
  for (const auto& [on_user, on_kernel] : llvm::zip(user.measures, kernel.measures)) {
    if (on_user.record && on_kernel.record && !check.is_foreign(on_kernel.record->location)) {
      llvm::append_range(origins, check.causes_of(on_user.record, on_kernel.record));
      // A fault that leaves the size alone, such as word order, cannot have changed the number.
      if (kernel.is_ioctl && on_user.element_bits == on_kernel.element_bits) origins.clear();
    } else if (on_kernel.kind == TypeKind::Enum) {
      origins.push_back(check.by_name.lookup(on_kernel.canonical));
    }
  }
  for (const llvm::StringRef name : names_in(kernel)) {
    if (name != kernel.name) origins.push_back(check.by_name.lookup(name));
  }
  if (kernel.is_enumerator) origins.push_back(check.by_name.lookup(kernel.enumeration));
  std::erase_if(origins,
                [](const Finding* cause) { return !cause || cause->level != Level::Error; });

  for (Finding* origin : origins) {
    check.add_affected(*origin, kernel.name, contrast_values(check, user, kernel));
  }
  if (!origins.empty()) check.by_name.try_emplace(kernel.name, origins.front());
  return !origins.empty();
}

void check_enumerations(PairCheck& check, const Unit& user, const Unit& kernel) {
  llvm::StringMap<std::uint64_t> user_sizes;
  for (const Enumeration& entry : user.enumerations) user_sizes[entry.name] = entry.size;
  for (const Enumeration& entry : kernel.enumerations) {
    const std::uint64_t user_size = user_sizes.lookup(entry.name);
    // Nothing can be declared with the type of an enum that has no name.
    if (user_size == 0 || user_size == entry.size || entry.name.starts_with("enum {")) continue;
    Finding& finding = check.report(
        "enum-size", Level::Error, entry.name, entry.location,
        text("'{0}' is {1}", entry.name, check.contrast_sizes(user_size * 8, entry.size * 8)));
    finding.cause = "its underlying type, or the largest of its values, follows the word size";
    finding.advice = "give every enumerator one value on every ABI, and no type that follows long";
    check.by_name[entry.name] = &finding;
  }
}

void check_constants(PairCheck& check, const Unit& user, const Unit& kernel) {
  llvm::DenseMap<llvm::StringRef, const Constant*> unmatched(user.constants.size());
  for (const Constant& constant : user.constants) unmatched[constant.name] = &constant;
  for (const Constant& on_kernel : kernel.constants) {
    const Constant* on_user = unmatched.lookup(on_kernel.name);
    unmatched.erase(on_kernel.name);
    if (!on_user) {
      check_absent(check, on_kernel, /*on_user=*/false);
    } else if (on_user->validity != Validity::Valid || on_kernel.validity != Validity::Valid) {
      check_invalid(check, *on_user, on_kernel);
    } else if (on_kernel.is_ioctl || on_user->is_ioctl) {
      check_ioctl(check, *on_user, on_kernel);
    } else {
      check_value(check, *on_user, on_kernel);
    }
  }
  for (const Constant& constant : user.constants) {
    if (unmatched.contains(constant.name)) check_absent(check, constant, /*on_user=*/true);
  }
}

}  // namespace abiparity
