#include "drift/record_changes.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "drift/member_verdicts.hpp"
#include "drift/name_words.hpp"
#include "model/layout.hpp"
#include "model/padding.hpp"

namespace abiparity {

using Broke = fact::MemberBroke::How;
using Changed = fact::MemberChanged::How;
using Does = fact::Consequence::What;

void blame(const Roots& roots, const Affected& affected) {
  for (Finding* root : roots) {
    std::vector<Affected>& affects = root->only_occurrence().affects;
    if (std::ranges::count(affects, affected.name, &Affected::name) == 0)
      affects.push_back(affected);
  }
}

void blame(const Roots& roots, const Affected& affected, Level level,
           const fact::Consequence& consequence) {
  blame(roots, affected);
  for (Finding* root : roots) {
    if (root->level >= level) continue;
    // Only growth is a root without being breaking.
    root->level = level;
    root->rule = RuleId::TailGrowth;
    amend<fact::RecordGrew>(*root, [&](auto& growth) { growth.consequence = consequence; });
  }
}

/// One old record against one new one.
class RecordChanges::Comparison {
 public:
  Comparison(RecordChanges& all, const RecordPtr& before, const RecordPtr& after)
      : all_(all),
        before_(before),
        after_(after),
        match_(*before, *after, {MatchOptions::Depth::Edited}),
        members_{
            all.abi_, *before, *after, match_, all.both_have_symbols_, all.in_calls_(*before)} {}

  Roots run() {
    judge_old_members();
    for (Shift& shift : find_shifts(match_)) {
      excuse_end_marker(shift);
      if (!shift.moved.empty()) judge_shift(shift);
    }
    if (!broken_) judge_size();
    if (!broken_) judge_harmless_changes();
    blame(inherited_, as_affected());
    roots_.insert(inherited_.begin(), inherited_.end());
    return roots_;
  }

 private:
  bool resized() const { return before_->size != after_->size; }

  Affected as_affected() const { return {after_->name, Affected::How::Holds, {before_, after_}}; }

  Finding& report(Verdict verdict, const MatchedField* field = nullptr) {
    if (auto* broke = std::get_if<fact::MemberBroke>(&verdict.facts)) {
      broke->resizes_record = roots_.empty() && resized();
    }
    Finding& finding = all_.findings_.emplace_back(
        finding_about(after_->name, after_->location, std::move(verdict)));
    Occurrence& occurrence = finding.only_occurrence();
    occurrence.records = {before_, after_};
    if (field) finding.member = field->path;
    for (const MatchedField* side : {field, field ? field->partner : nullptr}) {
      if (side) (side->is_right ? occurrence.fields.right : occurrence.fields.left) = *side;
    }
    if (const auto& now = occurrence.fields.right; now && now->shown_at->location.line != 0) {
      finding.location = now->shown_at->location;
    }
    if (finding.level == kBreaking) {
      if (roots_.empty()) roots_.insert(&finding);
      broken_ = true;
    }
    return finding;
  }

  void judge_old_members() {
    for (const MatchedField& field : match_.left) {
      if (keeps_named_type(field)) follow_named_type(field);
      auto verdict = field.partner ? members_.kept(field) : members_.removed(field);
      if (!verdict) continue;
      if (verdict->level == kCompatible) {
        harmless_.emplace_back(std::move(*verdict), &field);
      } else {
        reported_[&field] = &report(std::move(*verdict), &field);
      }
    }
  }

  void follow_named_type(const MatchedField& field) {
    const Type& was = field.member->type;
    const Type& is = field.partner->member->type;
    const Roots& inner = all_.compare(was.record, is.record);
    inherited_.insert(inner.begin(), inner.end());
    if (was.record->size == is.record->size) return;
    resized_types_[&field] = &inner;
    // A closing `[1]` stands for any number of elements.
    if (is.is_array()) {
      blame(inner, as_affected(), kBreaking, {Does::Stride, after_->name, field.path});
      broken_ = true;
    }
  }

  /// A closing `char end[]` holds nothing: it tells how far the members reach.
  void excuse_end_marker(Shift& shift) {
    const MatchedField& last = *shift.moved.back();
    const Member& member = *last.member;
    if (resized() || &last != &match_.left.back() || member.purpose == Purpose::StatedData) return;
    const std::vector<std::string> words = words_in_name(member.name);
    if (!member.type.is_flexible() || member.type.element_bits != 8 || words.back() != "end")
      return;
    shift.moved.pop_back();
    if (words.size() > 1)
      report({RuleId::NameAssumed, kReview, fact::MemberChanged{Changed::DoubtfulEnd}}, &last);
  }

  void judge_shift(const Shift& shift) {
    const MatchedField& culprit = *shift.culprit;
    const std::vector<fact::MovedRun> moves = runs_of(shift);
    const MatchedField& first = *shift.moved.front();
    if (const Roots* inner = resized_types_.lookup(&culprit)) {
      blame(*inner, as_affected(), kBreaking, {Does::MovesMember, after_->name, first.path});
      broken_ = true;
      return;
    }
    Finding* finding = shift.cause == Shift::Cause::Changed ? reported_.lookup(&culprit) : nullptr;
    if (finding &&
        std::holds_alternative<fact::MemberBroke>(change_in(finding->only_occurrence()))) {
      amend<fact::MemberBroke>(*finding,
                               [&](auto& broke) { llvm::append_range(broke.moves, moves); });
    } else if (shift.cause == Shift::Cause::Inserted) {
      report({RuleId::MemberInserted, kBreaking,
              fact::MemberBroke{Broke::Inserted, first.path, moves}},
             &culprit);
    } else {
      const std::string pusher = shift.cause == Shift::Cause::Changed ? culprit.path : "";
      report({RuleId::MemberMoved, kBreaking, fact::MemberBroke{Broke::Moved, pusher, moves}},
             &first);
    }
  }

  void judge_size() {
    if (!resized()) return;
    const MatchedField* appended = first_appended();
    const OwnSize own_size = own_size_of(*before_);
    const Member* size_member = own_size.is_doubtful ? nullptr : own_size.member;
    if (!appended && resized_by_inner_record()) {
      if (size_member) return;
      blame(inherited_, as_affected(), kReview, {Does::GrowsHolder, after_->name});
    } else if (after_->size < before_->size) {
      report({RuleId::RecordShrunk, kBreaking, fact::RecordShrank{}});
    } else if (size_member) {
      roots_.insert(&report({RuleId::SizedGrowth, kCompatible, fact::RecordGrew{size_member->name}},
                            appended));
    } else {
      const fact::RecordGrew growth{.doubtful_size_member =
                                        own_size.member ? own_size.member->name : ""};
      roots_.insert(&report({RuleId::TailGrowth, kReview, growth}, appended));
    }
  }

  /// Whether the first new member fits the old tail padding depends on the ABI. Taking it either
  /// way makes the growth one finding on all of them.
  const MatchedField* first_appended() const {
    std::uint64_t old_end = 0;
    for (const MatchedField& field : match_.left) {
      if (!field.is_open) old_end = std::max(old_end, field.end());
    }
    const MatchedField* first = nullptr;
    for (const MatchedField& field : match_.right) {
      if (field.partner || !field.holds_data() || field.end() <= old_end) continue;
      if (!first) first = &field;
      if (field.end() > before_->size * 8) return first;
    }
    return nullptr;
  }

  bool resized_by_inner_record() const {
    return llvm::any_of(resized_types_, [&](const auto& entry) {
      const MatchedField& field = *entry.first;
      return after_->size > before_->size ? field.partner->end() > before_->size * 8
                                          : field.end() > after_->size * 8;
    });
  }

  void judge_harmless_changes() {
    bool gained_members = false;
    for (const MatchedField& field : match_.right) {
      if (field.partner) continue;
      gained_members |= field.holds_data();
      if (auto verdict = members_.added(field)) report(std::move(*verdict), &field);
    }
    for (const MatchedField& field : match_.left) {
      if (field.member->purpose != Purpose::DoubtfulPadding) continue;
      const auto is_same = [&](const Field& now) {
        return now.path == field.path && now.range() == field.range();
      };
      if (llvm::any_of(match_.right, is_same)) continue;
      report({RuleId::NameAssumed, kReview, fact::MemberChanged{Changed::DoubtfulPadding}}, &field);
    }
    for (auto& [verdict, field] : harmless_) report(std::move(verdict), field);
    if (before_->align != after_->align && !resized() && (!gained_members || members_.types) &&
        !realigned_by_inner_record()) {
      report({RuleId::RecordRealigned, kReview, fact::RecordRealigned{}});
    }
  }

  bool realigned_by_inner_record() const {
    return llvm::any_of(match_.left, [](const MatchedField& field) {
      return keeps_named_type(field) &&
             field.member->type.record->align != field.partner->member->type.record->align;
    });
  }

  RecordChanges& all_;
  const RecordPtr& before_;
  const RecordPtr& after_;
  const MemberMatch match_;
  const MemberVerdicts members_;
  llvm::DenseMap<const MatchedField*, Finding*> reported_;
  llvm::DenseMap<const MatchedField*, const Roots*> resized_types_;
  /// Held back, since they are not worth reading in a record that breaks.
  std::vector<std::pair<Verdict, const MatchedField*>> harmless_;
  Roots roots_;
  Roots inherited_;
  bool broken_ = false;
};

const Roots& RecordChanges::compare(const RecordPtr& before, const RecordPtr& after) {
  if (alike(*before, *after)) return none_;
  const auto [entry, is_new] = compared_.try_emplace(Key{
      after->name, after->location.file(), fingerprints_.of(*before), fingerprints_.of(*after)});
  if (is_new) entry->second = Comparison(*this, before, after).run();
  return entry->second;
}

std::vector<Finding> RecordChanges::take_findings() {
  return {std::make_move_iterator(findings_.begin()), std::make_move_iterator(findings_.end())};
}

}  // namespace abiparity
