#include "policy/focus.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <set>

#include "lex/tokens.hpp"
#include "model/declaration_index.hpp"
#include "model/rule_ids.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

bool answers_to(const std::string& pattern, const Record& record) {
  return matches(pattern, record.name) || matches(pattern, bare_name(record.name));
}

/// The names that can be reached from some records and types, on any side.
class Reach {
 public:
  explicit Reach(const std::vector<Interface>& interfaces) {
    for (const Interface& interface : interfaces) {
      for (const Unit* unit : interface.all_units()) {
        for (const RecordPtr& record : unit->records)
          declared_[bare_name(record->name)].push_back(record.get());
      }
    }
  }

  void add(const Record& record, bool through_pointers) {
    pending_.push_back(&record);
    finish(through_pointers);
  }

  void add_ioctl(const Constant& ioctl) {
    names.insert(ioctl.name);
    for (const Type& type : ioctl.measures) visit(type, true);
    // Its argument may be incomplete here, and defined by another header.
    if (ioctl.validity != Validity::Valid) visit_named_in(ioctl.definition);
    finish(true);
  }

  llvm::StringSet<> names;

 private:
  void visit_named_in(llvm::StringRef source) {
    for (const llvm::StringRef name : identifiers_in(source)) {
      const auto found = declared_.find(name);
      if (found != declared_.end()) llvm::append_range(pending_, found->second);
    }
  }

  void visit(const Type& type, bool through_pointers) {
    if (type.record) pending_.push_back(type.record.get());
    if (type.kind == TypeKind::Enum) names.insert(type.canonical);
    if (type.kind == TypeKind::Pointer && through_pointers) visit_named_in(type.canonical);
  }

  void finish(bool through_pointers) {
    while (!pending_.empty()) {
      const Record& record = *pending_.pop_back_val();
      if (!visited_[through_pointers].insert(&record).second) continue;
      names.insert(record.name);
      for (const Field& field : flatten(record)) visit(field.member->type, through_pointers);
    }
  }

  llvm::StringMap<std::vector<const Record*>> declared_;
  llvm::SmallVector<const Record*> pending_;
  llvm::DenseSet<const Record*> visited_[2];
};

bool is_claimed(const Spec& spec, const Record& record) {
  return llvm::any_of(spec.roles,
                      [&](const RoleClaim& it) { return matches(it.record, record.name); }) ||
         llvm::any_of(spec.twins, [&](const Twin& it) {
           return it.record == record.name || it.equals == record.name;
         });
}

Expected<llvm::StringSet<>> names_in_focus(const Focus& focus, const Spec& spec,
                                           const std::vector<Interface>& interfaces,
                                           bool read_all) {
  Reach reach(interfaces);
  std::set<std::string> unmatched(focus.records.begin(), focus.records.end());
  for (const Interface& interface : interfaces) {
    for (const Unit* unit : interface.all_units()) {
      for (const RecordPtr& record : unit->records) {
        if (focus.crossing && is_claimed(spec, *record)) reach.add(*record, true);
        for (const std::string& pattern : focus.records) {
          if (!answers_to(pattern, *record)) continue;
          unmatched.erase(pattern);
          reach.add(*record, false);
        }
      }
      for (const Constant& constant : unit->constants) {
        if (focus.crossing && constant.is_ioctl) reach.add_ioctl(constant);
      }
    }
  }
  // What is missing may lie in a header that could not be read, and the report says so.
  if (read_all && !unmatched.empty()) return fail("no record matches '{0}'", *unmatched.begin());
  if (read_all && reach.names.empty()) {
    return fail(
        "--crossing finds no ioctl, role or twin to start from; name what crosses with --record");
  }
  for (const Interface& interface : interfaces) {
    for (const Unit* unit : interface.all_units()) {
      for (const Constant& constant : unit->constants) {
        if (reach.names.contains(constant.enumeration)) reach.names.insert(constant.name);
      }
    }
  }
  return std::move(reach.names);
}

bool is_about_a_claim(const Finding& finding) {
  return llvm::is_contained(
      {RuleId::UnmatchedRole, RuleId::UnmatchedTwin, RuleId::StaleWaiver, RuleId::InvalidWaiver},
      finding.rule);
}

}  // namespace

Error apply_focus(const Focus& focus, const Spec& spec, const std::vector<Interface>& interfaces,
                  Report& report) {
  if (!focus.is_narrow()) return Error::success();
  auto names = names_in_focus(focus, spec, interfaces, report.unchecked.empty());
  if (!names) return names.takeError();
  const auto is_inside = [&](const std::string& name) { return names->contains(name); };
  const auto is_outside = [&](const Finding& finding) {
    return !is_inside(finding.subject) && llvm::none_of(finding.affected_names(), is_inside) &&
           !is_about_a_claim(finding);
  };
  std::set<Subject> left_out;
  for (const Finding& finding : report.findings) {
    if (finding.level != Level::Note && is_outside(finding)) left_out.insert(subject_of(finding));
  }
  report.out_of_focus = left_out.size();
  std::erase_if(report.findings, is_outside);
  std::erase_if(report.suppressed, [&](const Suppressed& it) { return is_outside(it.finding); });
  for (Finding& finding : report.findings) {
    for (Occurrence& occurrence : finding.occurrences) {
      std::erase_if(occurrence.affects, [&](const Affected& it) { return !is_inside(it.name); });
    }
  }
  return Error::success();
}

}  // namespace abiparity
