#include "compare/readings.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>

#include "compare/unit_differences.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// One fault on one scope. The name is bare, since one reading may be C and another C++.
using Fault = std::tuple<std::string, std::string, RuleId, std::string, std::string>;

Fault fault_of(const Finding& finding, const Occurrence& at) {
  return {bare_name(finding.subject), finding.member, finding.rule, finding.location.file(),
          at.scope};
}

/// The same by its place, since an option may only give a record another name.
Fault fault_by_place(const Finding& finding, const Occurrence& at) {
  Fault fault = fault_of(finding, at);
  if (at.records.left && finding.subject_location.offset != 0)
    std::get<0>(fault) = std::to_string(finding.subject_location.offset);
  return fault;
}

class Faults {
 public:
  explicit Faults(const std::vector<Finding>& findings) { add(findings); }

  void add(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      for (const Occurrence& at : finding.occurrences) {
        for (const Fault& fault : {fault_of(finding, at), fault_by_place(finding, at)})
          levels_[fault] = std::max(levels_[fault], finding.level);
      }
    }
  }

  bool has(const Finding& finding, const Occurrence& at) const {
    return llvm::any_of(std::array{fault_of(finding, at), fault_by_place(finding, at)},
                        [&](const Fault& fault) {
                          const auto known = levels_.find(fault);
                          return known != levels_.end() && known->second >= finding.level;
                        });
  }

  void remove_from(std::vector<Finding>& findings) const {
    for (Finding& finding : findings)
      std::erase_if(finding.occurrences, [&](const Occurrence& at) { return has(finding, at); });
    std::erase_if(findings, [](const Finding& it) { return it.occurrences.empty(); });
  }

 private:
  std::map<Fault, Level> levels_;
};

/// What the main reading has in place of this one, where that is worth saying.
Choices main_counterpart(const Choices& reading) {
  if (reading == Choices{Choice::time("64")}) return {Choice::time("32")};
  if (reading == Choices{Choice::compiler(Choice::clang)}) return {Choice::compiler(Choice::gcc)};
  return {};
}

/// Those that some side has in that reading. With them go those that some side lacks, since the
/// rules may pair them across names.
std::set<llvm::StringRef> headers_to_compare(const std::vector<Interface>& interfaces,
                                             const Choices& reading) {
  std::set<llvm::StringRef> headers;
  llvm::StringMap<std::size_t> sides_with;
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) {
      ++sides_with[unit.header];
      if (find_variant(unit, reading)) headers.insert(unit.header);
    }
  }
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) {
      if (sides_with[unit.header] < interfaces.size()) headers.insert(unit.header);
    }
  }
  return headers;
}

/// The sides as they are in that reading. A header that has none is listed as unchecked, so that
/// the rules leave it out.
std::vector<Interface> view(const std::vector<Interface>& interfaces, const Choices& reading,
                            const std::set<llvm::StringRef>* headers) {
  std::vector<Interface> views;
  for (const Interface& interface : interfaces) {
    Interface& made = views.emplace_back(
        Interface{interface.side, {}, interface.unchecked, interface.has_symbols});
    bool has_stand_in = false;
    for (const Unit& unit : interface.units) {
      if (headers && !headers->contains(unit.header)) {
        // One empty header stands for the rest, or the side could pass for unread or for one
        // header.
        if (!std::exchange(has_stand_in, true)) made.units.push_back({unit.header});
        continue;
      }
      if (const Unit* chosen = unit_in(unit, reading)) {
        made.units.emplace_back(*chosen).variants.clear();
      } else {
        made.unchecked.push_back({unit.header, interface.abi().name});
      }
    }
  }
  return views;
}

/// An ioctl that only an option declares may pass a record that is at fault in every reading.
void add_affected(const std::vector<Finding>& others, std::map<Fault, Occurrence*>& main) {
  for (const Finding& finding : others) {
    for (const Occurrence& at : finding.occurrences) {
      const auto known = main.find(fault_of(finding, at));
      if (known == main.end()) continue;
      std::vector<Affected>& affects = known->second->affects;
      for (const Affected& more : at.affects) {
        const auto is_same = [&](const Affected& it) {
          return bare_name(it.name) == bare_name(more.name);
        };
        if (llvm::none_of(affects, is_same)) affects.emplace_back(more).is_in_other_reading = true;
      }
    }
  }
}

/// Every reading that some header has, the simplest first.
std::vector<Choices> readings_of(const std::vector<Interface>& interfaces) {
  std::set<Choices> distinct;
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) {
      for (const Variant& variant : unit.variants) distinct.insert(variant.reading);
    }
  }
  std::vector<Choices> readings(distinct.begin(), distinct.end());
  std::ranges::stable_sort(readings, {}, &Choices::size);
  return readings;
}

/// The records and ioctls that only `other` has.
std::vector<std::string> new_names(const Unit& unit, const Unit& other) {
  std::vector<std::string> names;
  for (const RecordPtr& record : other.records) {
    if (std::ranges::count(unit.records, record->name, &Record::name) == 0)
      names.push_back(record->name);
  }
  for (const Constant& constant : other.constants) {
    if (constant.is_ioctl &&
        std::ranges::count(unit.constants, constant.name, &Constant::name) == 0)
      names.push_back(constant.name);
  }
  return names;
}

}  // namespace

Choices part_that_matters(const Unit& unit, const Choices& reading) {
  Choices part;
  llvm::copy_if(reading, std::back_inserter(part), [&](const Choice& choice) {
    return llvm::any_of(unit.variants, [&](const Variant& variant) {
      return std::ranges::count(variant.reading, choice.name, &Choice::name) > 0;
    });
  });
  return part;
}

const Variant* find_variant(const Unit& unit, const Choices& reading) {
  const auto found = std::ranges::find(unit.variants, reading, &Variant::reading);
  return found == unit.variants.end() ? nullptr : &*found;
}

const Unit* unit_in(const Unit& unit, const Choices& reading) {
  const Choices own = part_that_matters(unit, reading);
  if (own.empty()) return &unit;
  const Variant* variant = find_variant(unit, own);
  return variant && variant->unit ? &*variant->unit : nullptr;
}

std::vector<Finding> in_every_reading(const std::vector<Interface>& interfaces,
                                      const ReadingRules& rules) {
  std::vector<Finding> findings = rules.run(interfaces);
  std::vector<Choices> readings = readings_of(interfaces);
  std::erase_if(readings, [&](const Choices& it) { return rules.wants && !rules.wants(it); });
  if (readings.empty()) return findings;

  std::map<Fault, Occurrence*> main;
  for (Finding& finding : findings) {
    for (Occurrence& at : finding.occurrences) main[fault_of(finding, at)] = &at;
  }
  Faults known(findings);
  std::vector<Finding> more;
  for (const Choices& reading : readings) {
    const std::set<llvm::StringRef> headers = headers_to_compare(interfaces, reading);
    std::vector<Finding> found = rules.run(view(interfaces, reading, &headers));
    add_affected(found, main);
    const Faults in_this(found);
    known.remove_from(found);
    const Choices counterpart = main_counterpart(reading);
    if (found.empty() && counterpart.empty()) continue;

    // Leaving headers out can make findings of its own, which this shows too.
    std::vector<Finding> in_main = rules.run(view(interfaces, {}, &headers));
    Faults(in_main).remove_from(found);
    in_this.remove_from(in_main);
    for (const Finding& finding : in_main) {
      for (const Occurrence& at : finding.occurrences) {
        const auto whole = main.find(fault_of(finding, at));
        if (whole == main.end()) continue;
        whole->second->reading = joined(whole->second->reading, counterpart);
      }
    }
    if (rules.spans_headers && !found.empty()) {
      const Faults suspected(found);
      found = rules.run(view(interfaces, reading, nullptr));
      for (Finding& finding : found) {
        std::erase_if(finding.occurrences,
                      [&](const Occurrence& at) { return !suspected.has(finding, at); });
      }
      known.remove_from(found);
    }
    known.add(found);
    for (Finding& finding : found) {
      for (Occurrence& at : finding.occurrences) {
        at.reading = reading;
        at.is_in_other_reading = true;
      }
      more.push_back(std::move(finding));
    }
  }
  std::ranges::move(more, std::back_inserter(findings));
  return merge_scopes(std::move(findings));
}

std::vector<OpenCondition> open_conditions(const Unit& unit, bool with_new) {
  std::vector<OpenCondition> open;
  for (const Variant& variant : unit.variants) {
    OpenCondition condition{&variant, choice_to_blame(variant.reading), variant.at_stake};
    const auto is_same = [&](const OpenCondition& it) {
      return it.choice.name == condition.choice.name &&
             it.variant->failure.empty() == variant.failure.empty();
    };
    if (llvm::any_of(open, is_same)) continue;
    if (variant.unit) {
      Choices rest = variant.reading;
      std::erase(rest, condition.choice);
      const Variant* parent = find_variant(unit, rest);
      const Unit& before = parent && parent->unit ? *parent->unit : unit;
      condition.subjects =
          names_laid_out_otherwise(before, *variant.unit, condition.choice.may_part_sides());
      if (with_new) llvm::append_range(condition.subjects, new_names(before, *variant.unit));
    }
    if (!condition.subjects.empty()) open.push_back(std::move(condition));
  }
  return open;
}

std::string what_was_left_out(const Choice& choice, const std::string& failure) {
  if (!failure.empty())
    return text("with {0} it does not compile ({1}), which leaves out", describe({choice}),
                failure);
  if (choice.kind == Choice::Kind::Option || choice.may_part_sides())
    return text("the other branch of its #if on {0}, for", choice.name);
  return text("what it is with {0}, for", describe({choice}));
}

Unchecked as_unchecked(const OpenCondition& condition, const Abi& abi) {
  return {condition.variant->location.file(), abi.name,
          what_was_left_out(condition.choice, condition.variant->failure) + " " +
              llvm::join(condition.subjects, ", "),
          /*is_partial=*/true};
}

}  // namespace abiparity
