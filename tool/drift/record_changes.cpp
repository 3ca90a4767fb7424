#include "drift/record_changes.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "drift/member_verdicts.hpp"
#include "drift/name_words.hpp"
#include "model/layout.hpp"
#include "support/error.hpp"

namespace abiparity {

void blame(const Roots& roots, const Affected& affected, Level level, const std::string& why) {
  for (Finding* root : roots) {
    const auto same = [&](const Affected& other) { return other.name == affected.name; };
    if (llvm::none_of(root->affects, same)) root->affects.push_back(affected);
    if (root->level >= level) continue;
    // Only growth is a root without being breaking. Its reason stands after a semicolon.
    root->level = level;
    root->rule = "tail-growth";
    root->message = root->message.substr(0, root->message.find(';')) + "; " + why;
  }
}

/// One old record against one new one.
class RecordChanges::Comparison {
 public:
  Comparison(RecordChanges& all, const RecordPtr& before, const RecordPtr& after)
      : all_(all),
        before_(before),
        after_(after),
        slots_(*before, *after),
        members_{all.abi_, *before, *after, slots_} {}

  Roots run() {
    judge_old_members();
    for (const Shift& shift : find_shifts(slots_)) judge_shift(shift);
    if (!broken_) judge_size();
    if (!broken_) judge_harmless_changes();
    blame(inherited_, as_affected());
    roots_.insert(inherited_.begin(), inherited_.end());
    return roots_;
  }

 private:
  bool resized() const { return before_->size != after_->size; }

  std::string sizes() const { return text("from {0} to {1} bytes", before_->size, after_->size); }

  Affected as_affected() const { return {after_->name, resized() ? "goes " + sizes() : ""}; }

  Finding& report(Verdict verdict, const Slot* slot = nullptr) {
    Finding finding = finding_about(after_->name, after_->location, std::move(verdict));
    if (slot) finding.member = slot->path;
    if (const Slot* shown = on_new_side(slot); shown && shown->shown_at->location.line != 0) {
      finding.location = shown->shown_at->location;
    }
    const std::string& abi = all_.abi_.name;
    finding.layouts.push_back({"old " + abi, "new " + abi, before_, after_});
    Finding& stored = all_.findings_.emplace_back(std::move(finding));
    if (stored.level == kBreaking) {
      if (roots_.empty()) {
        roots_.insert(&stored);
        if (slot && resized()) stored.message += "; the record goes " + sizes();
      }
      broken_ = true;
    }
    return stored;
  }

  const Slot* on_new_side(const Slot* slot) const {
    if (!slot) return nullptr;
    return slot->is_new ? slot : slot->partner;
  }

  void judge_old_members() {
    for (const Slot& slot : slots_.before) {
      if (keeps_named_type(slot)) follow_named_type(slot);
      auto verdict = slot.partner ? members_.kept(slot) : members_.removed(slot);
      if (!verdict) continue;
      if (verdict->level == kCompatible) {
        harmless_.emplace_back(std::move(*verdict), &slot);
      } else {
        reported_[&slot] = &report(std::move(*verdict), &slot);
      }
    }
  }

  void follow_named_type(const Slot& slot) {
    const Type& was = slot.member->type;
    const Type& is = slot.partner->member->type;
    const Roots& inner = all_.compare(was.record, is.record);
    inherited_.insert(inner.begin(), inner.end());
    if (was.record->size == is.record->size) return;
    resized_types_[&slot] = &inner;
    if (is.is_array() && is.element_count() != 1) {
      blame(inner, as_affected(), kBreaking,
            text("that changes the stride of '{0}' in '{1}'", slot.path, after_->name));
      broken_ = true;
    }
  }

  void judge_shift(const Shift& shift) {
    const Slot& culprit = *shift.culprit;
    const std::string moves = describe_moves(shift);
    if (const Roots* inner = resized_types_.lookup(&culprit)) {
      blame(*inner, as_affected(), kBreaking,
            text("that moves '{0}' in '{1}'", shift.moved.front()->path, after_->name));
      broken_ = true;
      return;
    }
    Finding* finding = shift.cause == Shift::Cause::Changed ? reported_.lookup(&culprit) : nullptr;
    if (finding && finding->level == kBreaking) {
      finding->cause += (finding->cause.empty() ? "" : "; ") + moves;
    } else if (shift.cause == Shift::Cause::Inserted) {
      report({"member-inserted", kBreaking,
              text("'{0}' was inserted in '{1}' before '{2}'", culprit.path, after_->name,
                   shift.moved.front()->path)},
             &culprit)
          .cause = moves;
    } else {
      const Slot& first = *shift.moved.front();
      report({"member-moved", kBreaking,
              text("{0}'{1}' of '{2}' moved from {3} to {4}",
                   first.member->is_bit_field ? "bit-field " : "", first.path, after_->name,
                   describe_range({first.begin, first.end()}),
                   describe_range({first.partner->begin, first.partner->end()}))},
             &first)
          .cause = why_moved(shift) + moves;
    }
  }

  static std::string why_moved(const Shift& shift) {
    const Slot& culprit = *shift.culprit;
    if (shift.cause == Shift::Cause::Changed) {
      return text("'{0}' was resized or removed, so ", culprit.path);
    }
    const std::uint64_t was = culprit.member->align;
    const std::uint64_t is = culprit.partner->member->align;
    return was == is ? "" : text("its alignment went from {0} to {1}, so ", was, is);
  }

  void judge_size() {
    if (!resized()) return;
    const Slot* appended = first_appended();
    const Member* size_member = own_size_member(*before_);
    if (!appended && resized_by_inner_record()) {
      if (size_member) return;
      blame(inherited_, as_affected(), kReview,
            text("'{0}' grows with it and does not carry its size", after_->name));
    } else if (after_->size < before_->size) {
      report({"record-shrunk", kBreaking, text("'{0}' shrank {1}", after_->name, sizes())});
    } else {
      const std::string growth = text("'{0}' grew at its tail {1}", after_->name, sizes());
      Finding& finding =
          report(size_member
                     ? Verdict{"sized-growth", kCompatible,
                               text("{0}; it carries its size in '{1}'", growth, size_member->name)}
                     : Verdict{"tail-growth", kReview, growth + "; it does not carry its size"},
                 appended);
      finding.cause = appended ? text("'{0}' was appended", appended->path)
                               : "its padding or its alignment grew";
      roots_.insert(&finding);
    }
  }

  /// Whether the first new member fits the old tail padding depends on the ABI. Taking it either
  /// way makes the growth one finding on all of them.
  const Slot* first_appended() const {
    std::uint64_t old_end = 0;
    for (const Slot& slot : slots_.before) {
      if (!slot.is_open) old_end = std::max(old_end, slot.end());
    }
    const Slot* first = nullptr;
    for (const Slot& slot : slots_.after) {
      if (slot.partner || !slot.holds_data() || slot.end() <= old_end) continue;
      if (!first) first = &slot;
      if (slot.end() > before_->size * 8) return first;
    }
    return nullptr;
  }

  bool resized_by_inner_record() const {
    return llvm::any_of(resized_types_, [&](const auto& entry) {
      const Slot& slot = *entry.first;
      return after_->size > before_->size ? slot.partner->end() > before_->size * 8
                                          : slot.end() > after_->size * 8;
    });
  }

  void judge_harmless_changes() {
    bool gained_members = false;
    for (const Slot& slot : slots_.after) {
      if (slot.partner) continue;
      gained_members |= slot.holds_data();
      if (auto verdict = members_.added(slot)) report(std::move(*verdict), &slot);
    }
    for (auto& [verdict, slot] : harmless_) report(std::move(verdict), slot);
    if (before_->align != after_->align && !resized() && !gained_members &&
        !realigned_by_inner_record()) {
      report({"record-realigned", kReview,
              text("the alignment of '{0}' went from {1} to {2}, which can move it inside others",
                   after_->name, before_->align, after_->align)});
    }
  }

  bool realigned_by_inner_record() const {
    return llvm::any_of(slots_.before, [](const Slot& slot) {
      return keeps_named_type(slot) &&
             slot.member->type.record->align != slot.partner->member->type.record->align;
    });
  }

  RecordChanges& all_;
  const RecordPtr& before_;
  const RecordPtr& after_;
  const SlotPairs slots_;
  const MemberVerdicts members_;
  llvm::DenseMap<const Slot*, Finding*> reported_;
  llvm::DenseMap<const Slot*, const Roots*> resized_types_;
  /// Held back, since they are not worth reading in a record that breaks.
  std::vector<std::pair<Verdict, const Slot*>> harmless_;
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
