// Judges the constants and ioctls that both versions have, and lists one that changes with a
// record or with another constant under that.

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>

#include "drift/rules.hpp"
#include "drift/value_verdicts.hpp"
#include "lex/tokens.hpp"
#include "model/ioctl_number.hpp"

namespace abiparity {
namespace {

using Does = fact::Consequence::What;
using ConstantPair = Matches<const Constant*>::Pair;

bool is_valid(const Constant& constant) { return constant.validity == Validity::Valid; }

bool same_definition(const ConstantPair& pair) {
  return same_definition(*pair.before, *pair.after);
}

Both<ConstantPtr> copies_of(const ConstantPair& pair) {
  return {std::make_shared<Constant>(*pair.before), std::make_shared<Constant>(*pair.after)};
}

class ConstantChanges {
 public:
  ConstantChanges(const Interface& before, const Matching& matching, RecordChanges& records)
      : matching_(matching), records_(records), values_(before, matching) {
    for (const ConstantPair& pair : matching.constants.kept) {
      if (is_valid(*pair.before) && is_valid(*pair.after) &&
          pair.before->value != pair.after->value) {
        changed_.try_emplace(pair.after->name, &pair);
      }
    }
    for (const Constant* constant : matching.constants.added) added_.insert(constant->name);
  }

  std::vector<Finding> run() {
    std::vector<const ConstantPair*> changed;
    for (const ConstantPair& pair : matching_.constants.kept) {
      if (!is_valid(*pair.before) || !is_valid(*pair.after)) {
        judge_without_value(pair);
      } else if (pair.before->value != pair.after->value) {
        changed.push_back(&pair);
      } else if (pair.after->is_ioctl) {
        judge_argument(pair);
      }
    }
    // In the order that enumerators count in, or judge() would recurse through a whole enum.
    std::ranges::stable_sort(changed, {}, [](const auto* pair) { return pair->after->value; });
    for (const ConstantPair* pair : changed) judge(*pair);
    return {std::make_move_iterator(findings_.begin()), std::make_move_iterator(findings_.end())};
  }

 private:
  Finding& report(const ConstantPair& pair, Verdict verdict) {
    Finding& finding = findings_.emplace_back(
        finding_about(pair.after->name, pair.after->location, std::move(verdict)));
    finding.only_occurrence().constants = copies_of(pair);
    return finding;
  }

  /// Returns the findings that the change was reported as, or under.
  Roots judge(const ConstantPair& pair) {
    if (const auto [known, is_new] = judged_.try_emplace(&pair); !is_new) return known->second;
    const Constant& after = *pair.after;
    const Affected affected{after.name, Affected::How::HasOtherValue, {}, copies_of(pair)};
    Verdict verdict = values_.judge(*pair.before, after);

    Roots roots = resized_records(pair);
    const bool follows_size = !roots.empty();
    if (!follows_size && verdict.level == kBreaking) roots = breaking_inputs(pair);
    if (follows_size) {
      blame(roots, affected, after.is_ioctl ? kBreaking : kReview,
            {after.is_ioctl ? Does::IoctlNumber : Does::ConstantValue, after.name});
    } else if (!roots.empty()) {
      blame(roots, affected);
    } else {
      std::get<fact::ValueChanged>(verdict.facts).added_before = added_before(after);
      roots.insert(&report(pair, std::move(verdict)));
    }
    return judged_[&pair] = roots;
  }

  /// The changes of size that wholly explain a change of value.
  Roots resized_records(const ConstantPair& pair) {
    const Constant& before = *pair.before;
    const Constant& after = *pair.after;
    const bool only_size_differs =
        after.is_ioctl ? without_ioctl_size(before.value) == without_ioctl_size(after.value)
                       : same_definition(pair);
    Roots roots;
    if (!only_size_differs) return roots;
    for (const auto& [was, is] : llvm::zip(before.measures, after.measures)) {
      if (!was.record || !is.record || was.record->name != is.record->name) continue;
      const Roots& found = records_.compare(was.record, is.record);
      if (was.record->size != is.record->size || !after.is_ioctl) {
        roots.insert(found.begin(), found.end());
      }
    }
    return roots;
  }

  /// For a constant whose own text did not change: the breaking changes that it is computed from.
  Roots breaking_inputs(const ConstantPair& pair) {
    Roots roots;
    if (!same_definition(pair)) return roots;
    for (const llvm::StringRef name : identifiers_in(pair.after->definition)) {
      const ConstantPair* input = changed_.lookup(name);
      if (!input) continue;
      for (Finding* root : judge(*input)) {
        if (root->level == kBreaking) roots.insert(root);
      }
    }
    return roots;
  }

  std::string added_before(const Constant& constant) const {
    llvm::StringRef previous = constant.definition;
    const bool counts_on = constant.is_enumerator && previous.consume_back(" + 1");
    return counts_on && added_.contains(previous) ? previous.str() : "";
  }

  /// The number is the same, but what it passes may not be.
  void judge_argument(const ConstantPair& pair) {
    if (pair.before->measures.empty() || pair.after->measures.empty()) return;
    const Type& was = pair.before->measures.front();
    const Type& is = pair.after->measures.front();
    if (was.record && is.record && was.record->name == is.record->name) {
      blame(records_.compare(was.record, is.record),
            {pair.after->name, Affected::How::KeepsNumber});
    } else if ((was.record || is.record) &&
               !(was.record && is.record && records_.alike(*was.record, *is.record))) {
      report(pair, {RuleId::IoctlRetyped, kReview, fact::IoctlRetyped{}});
      // Where the old record is gone, the new one is its next version under another name.
      const auto is_old = [&](const RecordPtr& gone) { return gone->name == was.record->name; };
      if (was.record && is.record && llvm::any_of(matching_.records.removed, is_old)) {
        blame(records_.compare(was.record, is.record),
              {pair.after->name, Affected::How::KeepsNumber});
      }
    }
  }

  void judge_without_value(const ConstantPair& pair) {
    const Constant& before = *pair.before;
    const Constant& after = *pair.after;
    if (!same_definition(pair) || is_valid(before)) {
      report(pair, {RuleId::ValueUnknown, kReview, fact::ValueUnknown{}});
    }
    if (after.validity != Validity::Unresolved || !after.is_ioctl) return;
    // The argument is incomplete in this header, but another header may define it.
    const auto names = identifiers_in(after.definition);
    for (const auto& [was, is] : matching_.records.kept) {
      if (was->size == is->size || names.empty()) continue;
      if (!llvm::is_contained(identifiers_in(is->name), names.back())) continue;
      blame(records_.compare(was, is), {after.name, Affected::How::FollowsArgumentSize}, kBreaking,
            {Does::IoctlNumber, after.name});
    }
  }

  const Matching& matching_;
  RecordChanges& records_;
  const ValueVerdicts values_;
  llvm::StringMap<const ConstantPair*> changed_;
  llvm::StringSet<> added_;
  llvm::DenseMap<const ConstantPair*, Roots> judged_;
  std::deque<Finding> findings_;
};

}  // namespace

std::vector<Finding> constant_changes(const Interface& before, const Matching& matching,
                                      RecordChanges& records) {
  return ConstantChanges(before, matching, records).run();
}

}  // namespace abiparity
