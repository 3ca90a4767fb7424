#include "fix/mend.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "compare/member_match.hpp"
#include "fix/branches.hpp"
#include "fix/changes.hpp"
#include "fix/kept_side.hpp"
#include "fix/propose.hpp"
#include "model/rule_ids.hpp"
#include "read/read.hpp"
#include "report/words/words.hpp"

namespace abiparity {
namespace {

/// One fix can uncover the next: dropping an #if, then aligning what is left; a record, then its
/// holder.
constexpr int most_rounds = 6;

/// The headers as they would be with some edits.
struct Outcome {
  std::vector<Interface> interfaces;
  std::vector<Finding> findings;
};

/// Something that the edits made worse.
struct Harm {
  /// A file's name and no other, if it no longer parses.
  Subject subject;
  /// A header that shows it; empty if none is known to.
  std::string header;
  std::string words;
};

using Fault = std::tuple<Subject, std::string, RuleId, std::string>;

Fault fault_of(const Finding& finding, const std::string& scope) {
  return {subject_of(finding), finding.member, finding.rule, scope};
}

/// These say that something is not known, not that it differs.
bool is_doubt(const Finding& finding) {
  return llvm::is_contained(
             {RuleId::IoctlUnresolved, RuleId::ConstantUnresolved, RuleId::UndefinedCondition,
              RuleId::CompilerBranch, RuleId::DoubtfulPadding},
             finding.rule) ||
         (finding.rule == RuleId::ArchConstant && finding.level == Level::Warning);
}

bool is_in_main_reading(const Finding& finding) {
  return !std::ranges::all_of(finding.occurrences, &Occurrence::is_in_other_reading);
}

Harm harm_of(const Change& change) {
  const std::string& name = change.subject.name.empty() ? change.header : change.subject.name;
  return {change.subject, change.header,
          text("'{0}' {1} on {2}{3}", name, change.words, change.side->label,
               change.reading.empty() ? "" : " with " + describe(change.reading))};
}

FileSystemPtr files_of(const std::vector<SidePair>& pairs) {
  return std::get<HeaderFiles>(pairs.front().user->source).files;
}

/// An array in `file` whose words are still of two widths.
std::string uneven_array_in(const std::string& file, const Outcome& outcome,
                            const DeclarationIndex& index, const SidePair& pair) {
  for (const Unit& unit : interface_of(outcome.interfaces, pair.user).units) {
    for (const RecordPtr& user : unit.records) {
      const RecordPtr kernel = index.record(pair.kernel, {user->name, file});
      if (!kernel || user->location.file() != file) continue;
      for (const FieldPair& field : MemberMatch(*user, *kernel)) {
        if (!field.both() || field.left->is_padding) continue;
        const Type& type = field.left->member->type;
        if (type.is_array() && type.kind == TypeKind::Integer && field.differs().element_size) {
          return text("'{0}' in '{1}'", field.left->path, user->name);
        }
      }
    }
  }
  return "";
}

class Mender {
 public:
  Mender(const std::vector<SidePair>& pairs, const std::vector<Interface>& interfaces,
         const MendOptions& options)
      : pairs_(pairs),
        options_(options),
        start_{interfaces, check_every_reading(interfaces, pairs, options.check)},
        proposer_(pairs, options) {
    for (const Finding& finding : start_.findings) {
      for (const std::string& scope : finding.scopes()) {
        Level& level = old_faults_[fault_of(finding, scope)];
        level = std::max(level, finding.level);
      }
    }
  }

  Expected<Mending> mend(const Report& report) {
    if (has_unread_code()) {
      if (Error error = outcome_of(PendingEdits(files_of(pairs_))).moveInto(start_)) return error;
    }
    choose_targets(report);
    // Each pass refuses at least one more subject, or is the last.
    for (;;) {
      fixes_.clear();
      Expected<Outcome> outcome = propose_all();
      if (!outcome) return outcome.takeError();
      if (fixes_.empty()) break;
      Expected<bool> is_proven = prove(*outcome);
      if (!is_proven) return is_proven.takeError();
      if (!*is_proven) continue;
      describe_effects(*outcome);
      forget_what_went_away(*outcome);
      break;
    }
    Mending mending{.pending = edits_of(fixes_)};
    for (auto& [subject, target] : targets_) {
      if (fix_of(subject) || !refusals_.contains(subject)) continue;
      mending.left.push_back({subject, target.location, target.level, refusals_.at(subject)});
    }
    mending.fixes = std::move(fixes_);
    return mending;
  }

 private:
  struct Target {
    Location location;
    Level level = Level::Note;
    /// A spec can make a note of these rules fail.
    std::set<RuleId> rules;
  };

  bool has_unread_code() const {
    return llvm::any_of(start_.interfaces, [](const Interface& interface) {
      return llvm::any_of(interface.units,
                          [](const Unit& unit) { return unit.has_code && unit.code.empty(); });
    });
  }

  void choose_targets(const Report& report) {
    for (const Finding& finding : report.findings) {
      if (finding.level == Level::Note || is_doubt(finding)) continue;
      // The spec's own findings are not among the old faults.
      if (!old_faults_.contains(fault_of(finding, finding.occurrences.front().scope))) {
        continue;
      }
      Target& target = targets_[subject_of(finding)];
      target.location = finding.subject_location;
      target.level = std::max(target.level, finding.level);
      target.rules.insert(finding.rule);
    }
    refuse_what_cannot_be_proven(report);
    for (const Suppressed& accepted : report.suppressed) {
      refusals_[subject_of(accepted.finding)] =
          text("a {0} accepts one of its findings, so its layout may be fixed", accepted.by);
    }
  }

  void refuse_what_cannot_be_proven(const Report& report) {
    std::set<Subject> in_main;
    for (const Finding& finding : report.findings) {
      if (finding.level != Level::Note && is_in_main_reading(finding))
        in_main.insert(subject_of(finding));
    }
    for (const Finding& finding : report.findings) {
      if (finding.level == Level::Note || in_main.contains(subject_of(finding))) continue;
      refusals_[subject_of(finding)] =
          text("it is at fault only with {0}; give the flags of that build",
               describe(finding.occurrences.front().reading));
    }
  }

  bool is_new(const Finding& finding) const {
    return finding.level != Level::Note && finding.rule != RuleId::ArchConstant &&
           llvm::any_of(finding.scopes(), [&](const auto& scope) {
             const auto old = old_faults_.find(fault_of(finding, scope));
             return old == old_faults_.end() || old->second < finding.level;
           });
  }

  bool needs_mending(const Finding& finding) const {
    const auto target = targets_.find(subject_of(finding));
    if (target == targets_.end()) return is_new(finding);
    return (finding.level != Level::Note && !is_doubt(finding)) ||
           target->second.rules.contains(finding.rule);
  }

  Fix* fix_of(const Subject& subject) {
    const auto fix = std::ranges::find(fixes_, subject, &Fix::subject);
    return fix == fixes_.end() ? nullptr : &*fix;
  }

  PendingEdits edits_of(llvm::ArrayRef<Fix> fixes) const {
    PendingEdits pending(files_of(pairs_));
    for (const Fix& fix : fixes) pending.add(fix.edits);
    return pending;
  }

  /// Of one header, or of all for "".
  Expected<Outcome> outcome_of(const PendingEdits& pending, const std::string& only = "") const {
    ReadOptions reading = options_.read;
    reading.files = pending.files();
    reading.with_code = true;
    if (!only.empty()) {
      reading.only_headers = std::set{only};
      reading.progress = nullptr;
    }
    auto interfaces = read_sides(sides_of(pairs_), reading);
    if (!interfaces) return interfaces.takeError();
    if (options_.after_reading) options_.after_reading(*interfaces);
    std::vector<Finding> findings = check_every_reading(*interfaces, pairs_, options_.check);
    return Outcome{std::move(*interfaces), std::move(findings)};
  }

  Expected<Outcome> propose_all() {
    PendingEdits pending(files_of(pairs_));
    std::optional<Outcome> outcome;
    for (int round = 0; round < most_rounds; ++round) {
      if (!propose_round(outcome ? *outcome : start_, pending)) break;
      Expected<Outcome> next = outcome_of(pending);
      if (!next) return next;
      outcome = std::move(*next);
    }
    return std::move(outcome).value_or(Outcome{});
  }

  /// Whether it added an edit.
  bool propose_round(const Outcome& outcome, PendingEdits& pending) {
    // One finding a subject, with the scopes and affected names of all.
    llvm::MapVector<Subject, Finding, std::map<Subject, unsigned>> open;
    for (const Finding& finding : outcome.findings) {
      if (!needs_mending(finding) || refusals_.contains(subject_of(finding))) continue;
      if (!is_in_main_reading(finding)) continue;
      const auto [entry, is_first] = open.insert({subject_of(finding), finding});
      if (!is_first) llvm::append_range(entry->second.occurrences, finding.occurrences);
    }
    if (open.empty()) return false;

    const DeclarationIndex index(outcome.interfaces);

    // Offsets in `outcome` are those of the pending as it was.
    const PendingEdits parsed = pending;
    std::set<Subject> mended;
    for (const Fix& fix : fixes_) mended.insert(fix.subject);
    bool has_added = false;
    for (const auto& [subject, finding] : open) {
      Fix* earlier = mended.contains(subject) ? fix_of(subject) : nullptr;
      if (std::string gap = earlier ? "" : branches_.gap_for(subject); !gap.empty()) {
        refusals_[subject] = std::move(gap);
        continue;
      }
      Fix fix = earlier ? *earlier : Fix{.subject = subject, .location = finding.subject_location};
      for (const std::string& name : finding.affected_names()) fix.affects.insert(name);
      if (Error error = proposer_.propose(finding, index, parsed, fix)) {
        refusals_[subject] = toString(std::move(error));
        continue;
      }
      const std::size_t edits_before = pending.size();
      if (!pending.add(fix.edits)) {
        refusals_[subject] = "its edit overlaps that of another finding";
        continue;
      }
      has_added |= pending.size() != edits_before;
      (earlier ? *earlier : fixes_.emplace_back()) = std::move(fix);
    }
    return has_added;
  }

  std::vector<Harm> harms_in(const Outcome& outcome) const {
    std::vector<Harm> harms;
    for (const auto& [before, after] : llvm::zip(start_.interfaces, outcome.interfaces)) {
      for (const Unchecked& entry : after.unchecked) {
        if (std::ranges::count(before.unchecked, entry.file, &Unchecked::file) > 0) continue;
        harms.push_back({{"", entry.file},
                         entry.file,
                         text("{0} fails on {1}: {2}", entry.file, entry.abi, entry.reason)});
      }
    }
    for (const Change& change : changes_between(start_.interfaces, outcome.interfaces)) {
      const auto keeps = [&](const SidePair& pair) { return kept_side(pair) == change.side; };
      if (llvm::none_of(pairs_, keeps) || may_renumber(change.subject)) continue;
      harms.push_back(harm_of(change));
    }
    for (const Change& change : code_changes_between(start_.interfaces, outcome.interfaces)) {
      harms.push_back(harm_of(change));
    }
    for (const Finding& finding : outcome.findings) {
      if (!is_new(finding)) continue;
      const Subject subject = subject_of(finding);
      const auto& units = outcome.interfaces.front().units;
      const bool is_header = std::ranges::count(units, subject.file, &Unit::header) > 0;
      harms.push_back({subject, is_header ? subject.file : "", words_for(finding).message});
    }
    return harms;
  }

  bool may_renumber(const Subject& subject) const {
    if (!options_.name_pointee) return false;
    return llvm::any_of(start_.findings, [&](const Finding& finding) {
      return finding.rule == RuleId::IoctlPointer &&
             (subject_of(finding) == subject ||
              llvm::is_contained(finding.affected_names(), subject.name));
    });
  }

  /// If the fixes do not hold together, refuses those that are to blame.
  Expected<bool> prove(const Outcome& outcome) {
    const std::size_t proposed = fixes_.size();
    const auto refuse = [&](const Subject& subject, const std::string& reason) {
      if (!fix_of(subject)) return;
      refusals_.try_emplace(subject, reason);
      std::erase_if(fixes_, [subject](const Fix& fix) { return fix.subject == subject; });
    };
    for (const Finding& finding : outcome.findings) {
      if (needs_mending(finding))
        refuse(subject_of(finding), "after the edit, " + words_for(finding).message);
    }
    const std::vector<Harm> harms = harms_in(outcome);
    for (const Harm& harm : harms) refuse(harm.subject, "after the edit, " + harm.words);
    for (const auto& [subject, array] : stranded_arrays(outcome)) {
      refuse(subject, text("the macros that index it also serve {0}, which stays as it is", array));
    }

    std::set<Subject> traced;
    for (const Harm& harm : harms) {
      if (!traced.insert(harm.subject).second) continue;
      Expected<const Fix*> culprit = culprit_of(harm);
      if (!culprit) return culprit.takeError();
      if (*culprit) refuse(Subject((*culprit)->subject), "after the edit, " + harm.words);
    }
    // A harm that no one header shows again cannot be traced, and no fix is safe.
    if (!harms.empty() && fixes_.size() == proposed) {
      for (const Fix& fix : std::exchange(fixes_, {})) {
        refusals_[fix.subject] = "after all the edits, " + harms.front().words;
      }
    }
    return fixes_.size() == proposed;
  }

  std::map<Subject, std::string> stranded_arrays(const Outcome& outcome) const {
    std::map<Subject, std::string> stranded;
    if (llvm::none_of(fixes_, std::mem_fn(&Fix::widens_macros))) return stranded;
    const DeclarationIndex index(outcome.interfaces);
    for (const Fix& fix : llvm::make_filter_range(fixes_, std::mem_fn(&Fix::widens_macros))) {
      for (const SidePair& pair : pairs_) {
        const std::string array = uneven_array_in(fix.subject.file, outcome, index, pair);
        if (!array.empty()) stranded.try_emplace(fix.subject, array);
      }
    }
    return stranded;
  }

  /// Bisects the fixes, parsing only the header that shows the harm. Null if they no longer cause
  /// it.
  Expected<const Fix*> culprit_of(const Harm& harm) const {
    std::size_t harmless = 0;
    std::size_t harmful = fixes_.size() + 1;
    for (std::size_t count = fixes_.size(); count > harmless; count = (harmless + harmful) / 2) {
      auto outcome = outcome_of(edits_of(llvm::ArrayRef(fixes_).take_front(count)), harm.header);
      if (!outcome) return outcome.takeError();
      const bool shows = std::ranges::count(harms_in(*outcome), harm.subject, &Harm::subject) > 0;
      (shows ? harmful : harmless) = count;
    }
    return harmful > fixes_.size() ? nullptr : &fixes_[harmful - 1];
  }

  void describe_effects(const Outcome& outcome) {
    using Lines = llvm::MapVector<std::string, std::vector<std::string>, llvm::StringMap<unsigned>>;
    std::map<std::string, std::vector<Change>> by_name;
    for (Change& change : changes_between(start_.interfaces, outcome.interfaces)) {
      if (change.reading.empty()) by_name[change.subject.name].push_back(std::move(change));
    }
    for (Fix& fix : fixes_) {
      Lines lines;
      const auto add = [&](const Change& change) {
        auto& abis = lines[text("'{0}' {1}", change.subject.name, change.words)];
        if (!llvm::is_contained(abis, change.side->label)) abis.push_back(change.side->label);
      };
      for (const Change& change : by_name[fix.subject.name]) {
        if (change.subject == fix.subject) add(change);
      }
      for (const std::string& name : fix.affects) llvm::for_each(by_name[name], add);
      for (const auto& [words, abis] : lines) {
        fix.effects.push_back(words + " on " + llvm::join(abis, ", "));
      }
    }
  }

  /// A subject that has no fix of its own can be mended by those of others.
  void forget_what_went_away(const Outcome& outcome) {
    std::set<Subject> remaining;
    for (const Finding& finding : outcome.findings) {
      if (needs_mending(finding)) remaining.insert(subject_of(finding));
    }
    std::erase_if(refusals_, [&](const auto& entry) { return !remaining.contains(entry.first); });
  }

  const std::vector<SidePair>& pairs_;
  const MendOptions& options_;
  Outcome start_;
  Branches branches_{start_.interfaces};
  Proposer proposer_;
  std::map<Fault, Level> old_faults_;
  llvm::MapVector<Subject, Target, std::map<Subject, unsigned>> targets_;
  std::map<Subject, std::string> refusals_;
  std::vector<Fix> fixes_;
};

}  // namespace

Expected<Mending> mend(const std::vector<SidePair>& pairs, const std::vector<Interface>& interfaces,
                       const Report& report, const MendOptions& options) {
  const auto is_note = [](const Finding& finding) { return finding.level == Level::Note; };
  if (llvm::all_of(report.findings, is_note))
    return Mending{.pending = PendingEdits(files_of(pairs))};
  return Mender(pairs, interfaces, options).mend(report);
}

}  // namespace abiparity
