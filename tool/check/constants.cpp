// Rules about enums and constants: enum-size, constant-value, constant-type, one-sided-constant,
// ioctl-unresolved and arch-constant.

#include "check/constants.hpp"

#include "lex/tokens.hpp"
#include "model/facts/layout.hpp"

namespace abiparity {
namespace {

Both<ConstantPtr> copies_of(const Constant* user, const Constant* kernel) {
  const auto copy = [](const Constant* it) {
    return it ? std::make_shared<Constant>(*it) : nullptr;
  };
  return {copy(user), copy(kernel)};
}

void report_architectural(PairCheck& check, const Constant& user, const Constant& kernel) {
  check.by_name[kernel.name] = &report_constant(check, RuleId::ArchConstant, Level::Note, user,
                                                kernel, fact::Architectural{});
}

void check_absent(PairCheck& check, const Constant* user, const Constant* kernel) {
  const Constant& present = user ? *user : *kernel;
  // It may as well be no constant at all.
  if (present.validity == Validity::Unresolved && !present.is_ioctl) return;
  Finding* finding = nullptr;
  if (is_architectural(present)) {
    finding = check.by_name[present.name] =
        &check.report(RuleId::ArchConstant, Level::Note, present.name, present.location,
                      facts_of(fact::Architectural{}));
  } else {
    finding =
        &check.report(RuleId::OneSidedConstant, present.is_ioctl ? Level::Error : Level::Warning,
                      present.name, present.location, facts_of(fact::OneSided{user != nullptr}));
  }
  finding->only_occurrence().constants = copies_of(user, kernel);
}

void report_unresolved(PairCheck& check, const Constant& user, const Constant& kernel) {
  const bool is_ioctl = user.is_ioctl || kernel.is_ioctl;
  // One that lacks a value only because another does is listed under that one.
  for (const llvm::StringRef name : identifiers_in(kernel.definition)) {
    Finding* origin = check.by_name.lookup(name);
    if (is_ioctl || !origin || origin->rule != RuleId::ConstantUnresolved) continue;
    check.add_affected(*origin, {kernel.name});
    check.by_name[kernel.name] = origin;
    return;
  }
  check.by_name[kernel.name] =
      &report_constant(check, is_ioctl ? RuleId::IoctlUnresolved : RuleId::ConstantUnresolved,
                       Level::Warning, user, kernel, fact::NotEvaluated{});
}

void check_invalid(PairCheck& check, const Constant& user, const Constant& kernel) {
  if (user.validity == Validity::Unresolved || kernel.validity == Validity::Unresolved) {
    report_unresolved(check, user, kernel);
    return;
  }
  if (user.validity == kernel.validity) return;
  if (is_architectural(kernel)) return report_architectural(check, user, kernel);
  if (blame_origin(check, user, kernel)) return;
  check.by_name[kernel.name] = &report_constant(check, RuleId::OneSidedConstant, Level::Error, user,
                                                kernel, fact::ConstantValue{});
}

void check_value(PairCheck& check, const Unit& unit, const Constant& user, const Constant& kernel) {
  if (user.value == kernel.value) {
    if (user.bits == kernel.bits || kernel.is_enumerator) return;
    report_constant(check, RuleId::ConstantType, Level::Note, user, kernel, fact::ConstantWidth{});
    return;
  }
  if (is_architectural(kernel)) return report_architectural(check, user, kernel);
  const Certainty about_words = tells_word_size(check, unit, user, kernel);
  if (about_words == Certainty::Yes) return report_architectural(check, user, kernel);
  if (about_words == Certainty::Perhaps) {
    check.by_name[kernel.name] = &report_constant(check, RuleId::ArchConstant, Level::Warning, user,
                                                  kernel, fact::MayCountWords{});
    return;
  }
  if (blame_origin(check, user, kernel)) return;
  check.by_name[kernel.name] = &report_constant(check, RuleId::ConstantValue, Level::Error, user,
                                                kernel, fact::ConstantValue{});
}

}  // namespace

Finding& report_constant(PairCheck& check, RuleId rule, Level level, const Constant& user,
                         const Constant& kernel, ConstantFacts facts) {
  Finding& finding =
      check.report(rule, level, kernel.name, kernel.location, facts_of(std::move(facts)));
  finding.only_occurrence().constants = copies_of(&user, &kernel);
  return finding;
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
  for (const llvm::StringRef name : identifiers_in(kernel.definition)) {
    if (name != kernel.name) origins.push_back(check.by_name.lookup(name));
  }
  if (kernel.is_enumerator) origins.push_back(check.by_name.lookup(kernel.enumeration));
  std::erase_if(origins,
                [](const Finding* cause) { return !cause || cause->level != Level::Error; });

  for (Finding* origin : origins) {
    check.add_affected(*origin,
                       {kernel.name, Affected::How::HasOtherValue, {}, copies_of(&user, &kernel)});
  }
  if (!origins.empty()) check.by_name.try_emplace(kernel.name, origins.front());
  return !origins.empty();
}

void check_enumerations(PairCheck& check, const Unit& user, const Unit& kernel) {
  llvm::StringMap<std::uint64_t> user_sizes;
  for (const Enumeration& entry : user.enumerations) {
    // One side may be compiled as C++, where an enum has no keyword in its name.
    user_sizes[entry.name] = user_sizes["enum " + entry.name] = entry.size;
    if (entry.name.starts_with("enum ")) user_sizes.try_emplace(entry.name.substr(5), entry.size);
  }
  for (const Enumeration& entry : kernel.enumerations) {
    const std::uint64_t user_size = user_sizes.lookup(entry.name);
    // Nothing can be declared with the type of an enum that has no name.
    if (user_size == 0 || user_size == entry.size || entry.name.starts_with("enum {")) continue;
    check.by_name[entry.name] =
        &check.report(RuleId::EnumSize, Level::Error, entry.name, entry.location,
                      facts_of(fact::EnumSize{{user_size, entry.size}}));
  }
}

void check_constants(PairCheck& check, const Unit& user, const Unit& kernel) {
  llvm::DenseMap<llvm::StringRef, const Constant*> unmatched(user.constants.size());
  for (const Constant& constant : user.constants) unmatched[constant.name] = &constant;
  for (const Constant& on_kernel : kernel.constants) {
    const Constant* on_user = unmatched.lookup(on_kernel.name);
    unmatched.erase(on_kernel.name);
    if (!on_user) {
      check_absent(check, nullptr, &on_kernel);
    } else if (on_user->validity != Validity::Valid || on_kernel.validity != Validity::Valid) {
      check_invalid(check, *on_user, on_kernel);
    } else if (on_kernel.is_ioctl || on_user->is_ioctl) {
      check_ioctl(check, *on_user, on_kernel);
    } else {
      check_value(check, kernel, *on_user, on_kernel);
    }
  }
  for (const Constant& constant : user.constants) {
    if (unmatched.contains(constant.name)) check_absent(check, &constant, nullptr);
  }
}

}  // namespace abiparity
