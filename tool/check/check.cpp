#include "check/check.hpp"

#include <llvm/ADT/MapVector.h>

#include "check/conditions.hpp"
#include "check/constants.hpp"
#include "check/record_comparison.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

template <typename T>
struct Counterparts {
  const T* user = nullptr;
  const T* kernel = nullptr;
};

/// Undoes {abi} and {arch} in a path, so that regs_arm.h meets regs_aarch64.h.
std::string neutral_name(std::string header, const Abi& abi) {
  for (const std::string& word : {abi.name, abi.arch}) {
    if (const auto at = header.rfind(word); at != std::string::npos) {
      return header.replace(at, word.size(), "{}");
    }
  }
  return header;
}

/// Leaves out a header that one side could not parse: the report lists it as unchecked.
std::vector<Counterparts<Unit>> pair_units(const Interface& user, const Interface& kernel) {
  std::map<std::string, Counterparts<Unit>> by_name;
  for (const Unit& unit : user.units) by_name[unit.header].user = &unit;
  for (const Unit& unit : kernel.units) by_name[unit.header].kernel = &unit;
  for (const Interface* side : {&user, &kernel}) {
    for (const Unchecked& entry : side->unchecked) by_name.erase(entry.file);
  }
  std::vector<Counterparts<Unit>> pairs;
  std::map<std::string, Counterparts<Unit>> leftovers;
  for (const auto& [name, sides] : by_name) {
    if (sides.user && sides.kernel) {
      pairs.push_back(sides);
    } else if (sides.user) {
      leftovers[neutral_name(name, user.abi())].user = sides.user;
    } else {
      leftovers[neutral_name(name, kernel.abi())].kernel = sides.kernel;
    }
  }
  llvm::append_range(pairs, llvm::make_second_range(leftovers));
  return pairs;
}

/// Where one side is compiled as C++, its `x` is the other's `struct x`.
void pair_languages(std::vector<Counterparts<RecordPtr>>& pairs) {
  llvm::StringMap<Counterparts<RecordPtr>*> lone_on_user;
  for (Counterparts<RecordPtr>& lone : pairs) {
    if (!lone.kernel && !(*lone.user)->is_template_instance)
      lone_on_user[bare_name((*lone.user)->name)] = &lone;
  }
  for (Counterparts<RecordPtr>& lone : pairs) {
    if (lone.user || !lone.kernel) continue;
    auto* partner = lone_on_user.lookup(bare_name((*lone.kernel)->name));
    if (partner && partner->user &&
        (*partner->user)->location.offset == (*lone.kernel)->location.offset) {
      lone.user = std::exchange(partner->user, nullptr);
    }
  }
}

/// An instance that the header never spells out is named after its true arguments, which follow
/// the ABI. Those of one template meet in the order of their use.
void pair_instances(std::vector<Counterparts<RecordPtr>>& pairs) {
  for (Counterparts<RecordPtr>& lone : pairs) {
    if (!lone.kernel || lone.user || !(*lone.kernel)->is_template_instance) continue;
    const auto partner = llvm::find_if(pairs, [&](const Counterparts<RecordPtr>& other) {
      if (!other.user || other.kernel) return false;
      const Location& place = (*other.user)->location;
      return place.offset == (*lone.kernel)->location.offset &&
             place.file() == (*lone.kernel)->location.file();
    });
    if (partner != pairs.end()) lone.user = std::exchange(partner->user, nullptr);
  }
  std::erase_if(pairs, [](const Counterparts<RecordPtr>& sides) {
    const RecordPtr* lone = sides.user ? sides.user : sides.kernel;
    return !lone || (!(sides.user && sides.kernel) && (*lone)->is_template_instance);
  });
}

void check_records(PairCheck& check, const Unit& user, const Unit& kernel) {
  llvm::MapVector<llvm::StringRef, Counterparts<RecordPtr>> by_name;
  for (const RecordPtr& record : kernel.records) by_name[record->name].kernel = &record;
  for (const RecordPtr& record : user.records) by_name[record->name].user = &record;
  std::vector<Counterparts<RecordPtr>> pairs;
  llvm::append_range(pairs, llvm::make_second_range(by_name));
  pair_languages(pairs);
  pair_instances(pairs);

  for (const auto& [on_user, on_kernel] : pairs) {
    if (on_user && on_kernel) {
      check.causes_of(*on_user, *on_kernel);
      if (check.options.strict) check_implicit_padding(check, *on_user, *on_kernel);
      continue;
    }
    const Record& record = **(on_user ? on_user : on_kernel);
    check.report(RuleId::OneSidedRecord,
                 is_architecture_file(record.location.file()) ? Level::Note : Level::Error,
                 record.name, record.location, facts_of(fact::OneSided{on_user != nullptr}));
  }
}

void report_lone_header(PairCheck& check, const Unit& unit, bool on_user) {
  if (unit.records.empty() && unit.constants.empty()) return;
  const Location& first =
      unit.records.empty() ? unit.constants.front().location : unit.records.front()->location;
  const bool is_interface =
      !unit.records.empty() || llvm::any_of(unit.constants, std::mem_fn(&Constant::is_ioctl));
  const Level level = is_interface ? Level::Error : Level::Warning;
  Finding& finding = check.report(
      RuleId::OneSidedHeader, is_architecture_file(unit.header) ? Level::Note : level, unit.header,
      first.file() == unit.header ? Location{.source = first.source, .line = 1}
                                  : location_in(unit.header, 1),
      facts_of(fact::OneSided{on_user}));
  for (const RecordPtr& record : unit.records) check.add_affected(finding, {record->name});
  for (const Constant& constant : unit.constants) {
    if (constant.is_ioctl) check.add_affected(finding, {constant.name});
  }
}

/// A header serves both sizes of time by giving one name to one of two things, as SIOCGSTAMP stands
/// for SIOCGSTAMP_OLD or SIOCGSTAMP_NEW. Nothing is misread if the other side has that thing too.
bool only_chooses_by_time(const Finding& finding, const Occurrence& at,
                          const std::vector<Interface>& interfaces) {
  if (!at.is_in_other_reading || !has_kind(at.reading, Choice::Kind::Time)) return false;
  if (finding.rule == RuleId::OneSidedRecord) {
    const Tokens tokens(finding.location.source->content);
    return llvm::any_of(tokens.directives(), [&](const Directive& line) {
      return line.name == "define" && tokens[line.begin + 2].text == bare_name(finding.subject);
    });
  }
  const ConstantPtr& chosen = at.constants.left;
  if (!chosen || !at.constants.right || chosen->value == at.constants.right->value) return false;
  const std::vector<llvm::StringRef> names = identifiers_in(chosen->definition);
  return llvm::any_of(interface_of(interfaces, at.sides.right).units, [&](const Unit& unit) {
    return llvm::any_of(unit.constants, [&](const Constant& it) {
      return it.value == chosen->value && llvm::is_contained(names, it.name);
    });
  });
}

std::vector<Finding> check_pair(const Interface& user, const Interface& kernel,
                                const CheckOptions& options) {
  PairCheck check(user, kernel, options);
  const std::vector<Counterparts<Unit>> units = pair_units(user, kernel);
  // Enums first: records of any header may hold them.
  for (const auto& [on_user, on_kernel] : units) {
    if (on_user && on_kernel) check_enumerations(check, *on_user, *on_kernel);
  }
  const llvm::StringMap<Finding*> enumerations = check.by_name;
  for (const auto& [on_user, on_kernel] : units) {
    if (!on_user || !on_kernel) {
      report_lone_header(check, *(on_user ? on_user : on_kernel), on_user != nullptr);
      continue;
    }
    // Two headers may each have a constant of one name.
    check.by_name = enumerations;
    check_records(check, *on_user, *on_kernel);
    check_conditions(check, *on_user, *on_kernel);
    check_constants(check, *on_user, *on_kernel);
  }
  return check.take_findings();
}

}  // namespace

std::vector<Finding> check(const std::vector<Interface>& interfaces,
                           const std::vector<SidePair>& pairs, const CheckOptions& options) {
  std::vector<Finding> findings;
  for (const SidePair& pair : pairs) {
    std::ranges::move(check_pair(interface_of(interfaces, pair.user),
                                 interface_of(interfaces, pair.kernel), options),
                      std::back_inserter(findings));
  }
  return merge_scopes(std::move(findings));
}

std::vector<Finding> check_every_reading(const std::vector<Interface>& interfaces,
                                         const std::vector<SidePair>& pairs,
                                         const CheckOptions& options) {
  const auto run = [&](const std::vector<Interface>& sides) {
    return check(sides, pairs, options);
  };
  const auto is_shared = [&](const Choices& reading) {
    if (has_kind(reading, Choice::Kind::Kernel)) return false;
    // A name that one side's flags define is meant for that side alone.
    return llvm::none_of(reading, [&](const Choice& choice) {
      const auto defines = [&](llvm::StringRef flag) {
        flag.consume_front("-D");
        return flag.split('=').first == choice.name;
      };
      return llvm::any_of(interfaces, [&](const Interface& it) {
        return choice.kind != Choice::Kind::Time && llvm::any_of(it.side->flags, defines);
      });
    });
  };
  std::vector<Finding> findings = in_every_reading(interfaces, {run, is_shared});
  for (Finding& finding : findings) {
    std::erase_if(finding.occurrences, [&](const Occurrence& at) {
      return only_chooses_by_time(finding, at, interfaces);
    });
  }
  // No build may define a width or an architecture on both sides, so that is no proof of a fault.
  return with_doubts(std::move(findings),
                     [](const Occurrence& at) { return has_kind(at.reading, Choice::Kind::Side); });
}

}  // namespace abiparity
