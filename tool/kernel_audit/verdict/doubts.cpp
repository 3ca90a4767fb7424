// Why a difference that a replay shows may still be no fault: it can rest on code that was not
// followed, or on the executor's own simplifications. The verdict is then `unknown`.

#include "kernel_audit/verdict/arms.hpp"
#include "kernel_audit/verdict/doctor.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Object;
using symbolic::ObjectId;
using symbolic::Origin;
using symbolic::Step;
using symbolic::Term;
using symbolic::Trace;
using symbolic::Where;
using Is = Difference::Kind;

bool overlap(Term one, Term other) {
  return one->a == other->a && one->offset() < other->offset() + other->width / 8 &&
         other->offset() < one->offset() + one->width / 8;
}

}  // namespace

bool is_left_by_call(Term read) {
  if (read->kind != Kind::Read) return false;
  const Term key = read->a->a;
  return read->a->origin() == Origin::Unfollowed && key && key->kind == Kind::Pair &&
         (key->a->kind == Kind::Pair || key->a->a);
}

Diagnosis Doctor::unless_in_doubt(Diagnosis found) {
  const std::string callee = difference_.event ? difference_.event->name : "";
  const bool is_of_layout = facts_.cause == CallCause::Unconverted ||
                            facts_.cause == CallCause::WrongTwin ||
                            facts_.cause == CallCause::RecordRefused;
  // What a refused input means, byte by byte, is not known.
  if (difference_.kind == Is::Acceptance && (is_of_layout || !cell_)) return doubt("", found.where);
  if (is_of_layout && layout_.has_chosen_twin)
    return conclude(CallCause::ChosenLayout, found.where);
  if (is_idle() || is_in_unfilled_arm() || is_taken_as_raw() || is_by_design()) {
    facts_.witness.reset();
    return conclude(CallCause::Unconfirmed, found.where);
  }
  const bool is_one_sided =
      difference_.kind == Is::MissingCall || difference_.kind == Is::ExtraCall;
  if (difference_.kind == Is::ExtraCall && !has_parted_)
    return doubt(callee, difference_.event->where);
  if (!comes_from_program())
    return doubt(callee,
                 difference_.event && !is_one_sided ? difference_.event->where : found.where);
  // That a callback takes a long does not show that it looks at the sign.
  if (facts_.cause == CallCause::UnextendedArgument && callee.starts_with(".") &&
      found.where.is_at(difference_.event->where))
    return doubt(callee, found.where);
  if (is_of_layout || facts_.cause == CallCause::UnextendedArgument) return found;
  // A status that only one side passes on may well be always 0.
  if (difference_.kind == Is::Result && !culprit_ && only_native_.size() == 1 &&
      only_native_.front()->a->origin() == Origin::Unfollowed) {
    result_.callee = world_.terms.name_of(only_native_.front()->a);
    return doubt(result_.callee, found.where);
  }
  if (const auto* left = llvm::find_if(only_native_, is_left_by_call);
      left != only_native_.end() && llvm::none_of(compat_reads_, is_left_by_call)) {
    result_.callee = world_.terms.name_of((*left)->a);
    return doubt(result_.callee, found.where);
  }
  if (difference_.kind == Is::Memory && facts_.cause == CallCause::LostMember)
    return doubt(callee, difference_.event->where);
  if (const symbolic::Event* check = difference_.kind == Is::Error ? native_check() : nullptr) {
    result_.callee = check->name;
    return doubt(check->name, check->where);
  }
  if (const Step* own = own_test_of_state()) return doubt(callee, own->where);
  if (const Step* own = own_reckoning()) return doubt(callee, own->where);
  return found;
}

Diagnosis Doctor::doubt(const std::string& callee, Where where) {
  facts_.other = callee;
  facts_.witness.reset();
  return conclude(CallCause::UnfollowedDifference, where);
}

/// The kernel may note which kind of program called, or serve it by other steps. That is a fault
/// only where it can be traced to something that the program passes or gets.
bool Doctor::comes_from_program() {
  if (culprit_ || cell_ || is_stray_ || difference_.kind == Is::Overrun ||
      difference_.kind == Is::Output || facts_.cause == CallCause::UnextendedArgument ||
      is_ignored(replay_.native, replay_.compat))
    return true;
  if (difference_.kind == Is::MissingCall)
    return is_given_input(*difference_.event) && !has_parted_ && replay_.compat.events.empty();
  if (difference_.kind != Is::Error && difference_.kind != Is::Result)
    return llvm::any_of(compat_reads_, [](Term it) { return it->taints & symbolic::FromProgram; });
  return replay_.reading.fixes_lengths || difference_.kind == Is::Result ||
         llvm::any_of(replay_.compat.replayed, [&](const Step& it) {
           return it.kind == Step::Kind::Branch && it.term->all_taints & symbolic::FromProgram &&
                  (has_parted_ || !is_natives(it));
         });
}

/// Whether nothing shows that the bytes at fault matter. They lie in no member, in a pointer that
/// the native run only keeps or moves on, or in a part of a union that it only hands back.
bool Doctor::is_idle() {
  if (!facts_.user_record) return false;
  const bool is_lost = facts_.cause == CallCause::LostMember;
  // Another sub-command may be the one that has this record behind the pointer.
  if (difference_.kind == Is::Overrun && !is_stray_ && region_ != replay_.registers.region &&
      world_[region_].key->kind == Kind::Read && world_[region_].key->a->a &&
      llvm::none_of(native_uses_[region_].sightings,
                    [](const Sighting& it) { return it.view->type->is_wide; }))
    return true;
  if (is_stray_) {
    return (is_lost && !cell_) ||
           (facts_.cause == CallCause::CrossedMember &&
            llvm::any_of(native_uses_[region_].sightings,
                         [](const Sighting& it) { return it.view->type.file->is_built_in; }));
  }
  if (!cell_) {
    const bool is_seen_in_data = difference_.kind == Is::State || difference_.kind == Is::Output;
    return (is_lost && (culprit_ || has_parted_)) ||
           (is_seen_in_data && !culprit_ && (is_lost || facts_.cause == CallCause::ChangedMember));
  }
  // The runs part over a member that both have whole, so they hold it to different limits.
  if (has_parted_)
    return facts_.cause == CallCause::ChangedMember && !facts_.is_outward && facts_.twin.empty() &&
           store_site().is_at(copy_site());
  if (difference_.kind == Is::State) return is_lost && cell_->is_pointer;
  if (difference_.kind != Is::Output || cell_ != difference_.cell) return false;
  if (cell_->is_pointer) return culprit_ && facts_.cause == CallCause::ChangedMember;
  return !layout_.forks.empty() && ((is_lost && is_missing_) ||
                                    (facts_.cause == CallCause::ChangedMember &&
                                     llvm::any_of(native_reads_, is_left_by_call)) ||
                                    (facts_.cause == CallCause::WrongTwin && !cell_->is_number));
}

/// One function gets the same registers from both callers, so nothing has changed on the way.
bool Doctor::is_by_design() {
  return (facts_.cause == CallCause::ChangedMember || facts_.cause == CallCause::LostMember) &&
         !facts_.is_outward && culprits_register() && replay_.compat.start == replay_.native.start;
}

/// A record from the kernel's memory is handed out whole, and is read with an arm that the code
/// only ever takes in.
bool Doctor::is_in_unfilled_arm() {
  const std::vector<RegionUse::Touch>& touches = native_uses_[region_].touches;
  if (difference_.kind != Is::Output || !difference_.cell || !difference_.cell->is_in_union ||
      touches.empty() || !llvm::all_of(touches, std::mem_fn(&RegionUse::Touch::is_write)))
    return false;
  llvm::StringSet<> filled = filled_arms(*touches.front().move->where.file);
  for (const symbolic::View& view : replay_.native.views) {
    if (view.arm) filled.insert(arm_name(view.arm));
  }
  const auto is_filled = [&](const std::string& arm) { return filled.contains(arm); };
  return llvm::any_of(layout_.forks, [&](const Fork& fork) {
    return llvm::none_of(fork.chosen, is_filled) && llvm::any_of(fork.others, is_filled);
  });
}

/// The native run takes a union by an array that fills it, which the program may mean too.
bool Doctor::is_taken_as_raw() {
  if (!cell_ || !cell_->is_in_union || !culprit_ || difference_.kind == Is::Output) return false;
  const auto takes = [&](const auto& test) {
    return llvm::any_of(replay_.native.views,
                        [&](const symbolic::View& it) { return it.arm && test(it); });
  };
  return takes([](const symbolic::View& it) {
           return it.type->kind == code::Type::Kind::Array &&
                  it.type->size == it.arm.type(it.arm->record)->size;
         }) &&
         llvm::any_of(layout_.forks, [&](const Fork& fork) {
           return !fork.region && !takes([&](const symbolic::View& it) {
             return llvm::is_contained(fork.chosen, arm_name(it.arm));
           });
         });
}

/// The converter puts a value of its own in the member's place, by a test of the kernel's state.
/// Only the code that keeps that state could say whether the two values mean the same.
const Step* Doctor::own_reckoning() {
  if (!cell_ || (!culprit_ && native_reads_.size() != 1)) return nullptr;
  const Term given = culprit_ ? culprit_ : native_reads_.front();
  const auto is_given = [&](Term read) { return overlap(read, given); };
  const auto is_state = [](Term read) { return read->a->origin() == Origin::State; };
  const auto is_other_state = [&](Term read) {
    const bool is_source = culprit_ || llvm::none_of(compat_reads_, is_state) ||
                           llvm::any_of(compat_reads_, [&](Term it) { return overlap(it, read); });
    return is_state(read) && is_source && !is_given(read) &&
           !replay_.compat.tested_pointers.contains(read);
  };
  const auto writes_member = [&](const Trace& trace) {
    return llvm::any_of(trace.moves, [&](const symbolic::Move& it) {
      return it.to && it.to->object == region_ && it.to->offset == cell_->compat.offset;
    });
  };
  const bool is_replaced = culprit_ || facts_.cause == CallCause::ChangedMember ||
                           (writes_member(replay_.whole_compat) && !writes_member(replay_.compat));
  if (!is_replaced || llvm::any_of(compat_reads_, is_given)) return nullptr;
  const auto own = llvm::find_if(replay_.compat.replayed, [&](const Step& step) {
    if (step.kind != Step::Kind::Branch || is_natives(step)) return false;
    const Reads reads = reads_in(step.term, nullptr);
    return llvm::any_of(reads, is_other_state) && (!culprit_ || llvm::any_of(reads, is_given));
  });
  return own == replay_.compat.replayed.end() ? nullptr : &*own;
}

/// A call that only the native run makes, and whose answer on the input it tests. Had it been
/// followed, it might have refused the input too.
const symbolic::Event* Doctor::native_check() {
  for (const Step& step : replay_.native.replayed) {
    if (step.kind != Step::Kind::Branch) continue;
    for (const Term read : reads_in(step.term, &model_)) {
      if (read->a->origin() != Origin::Unfollowed) continue;
      const std::string name(world_.terms.name_of(read->a));
      const auto call = std::ranges::find(replay_.native.events, name, &symbolic::Event::name);
      if (call != replay_.native.events.end() && is_given_input(*call) &&
          std::ranges::count(replay_.compat.events, name, &symbolic::Event::name) == 0)
        return &*call;
    }
  }
  return nullptr;
}

/// A branch of the 32-bit run on state that the native run does not read. The two may be tied in
/// a way that is not known here, as when one looks up what the other is handed.
const Step* Doctor::own_test_of_state() {
  llvm::DenseSet<Term> known;
  for (const Step& step : replay_.native.replayed) {
    for (const Term read : reads_in(step.term, &model_)) known.insert(read->a);
  }
  for (const Term read : native_reads_) known.insert(read->a);
  const auto own = llvm::find_if(replay_.compat.replayed, [&](const Step& step) {
    return step.kind == Step::Kind::Branch &&
           llvm::any_of(reads_in(step.term, &model_), [&](Term read) {
             if (difference_.kind == Is::Error && is_left_by_call(read)) return !is_natives(step);
             return read->a->origin() == Origin::State && !known.contains(read->a) &&
                    !replay_.compat.tested_pointers.contains(read) &&
                    !llvm::is_contained(llvm::make_second_range(replay_.compat.lookups), read);
           });
  });
  return own == replay_.compat.replayed.end() ? nullptr : &*own;
}

/// Memory behind a pointer that each run fetches from an element of the program's choosing.
bool Doctor::is_placed_by_program(ObjectId id) {
  const Term key = world_[id].key;
  return world_[id].kind == Object::Kind::Program && key->kind == Kind::Read && key->a->a &&
         key->a->a->kind == Kind::Add && native_uses_.contains(id) != compat_uses_.contains(id);
}

/// Each run picks an element of the program's by its own stride, and nothing ties the two.
bool Doctor::picks_own_elements() {
  const auto picks = [&](Term value, const Reads& reads, const RegionUses& others) {
    const auto is_own = [&](Term key) {
      return key && key->kind == Kind::Add && !key->b->is_constant() &&
             llvm::none_of(others, [&](const auto& it) { return world_[it.first].key == key; });
    };
    return is_stray_
               ? is_own(value)
               : llvm::any_of(reads, [&](Term it) { return is_input(it) && is_own(it->a->a); });
  };
  return picks(native_, native_reads_, compat_uses_) && picks(compat_, compat_reads_, native_uses_);
}

/// Each run holds a value against its own size of a record, so the two programs mean different
/// things by it.
bool Doctor::are_tests_of_room(Term native, Term compat) {
  if (native->kind != compat->kind) return false;
  if (native->kind == Kind::Not) return are_tests_of_room(native->a, compat->a);
  if (native->kind != Kind::Less && native->kind != Kind::SignedLess) return false;
  return native->b->is_constant() && compat->b->is_constant() && !replay_.reading.fixes_lengths &&
         llvm::is_contained(replay_.reading.equivalents,
                            std::pair(native->b->value, compat->b->value));
}

/// The executor takes two places apart if their addresses are other terms, and two results of
/// an unmodelled function to differ if its operands are. They may still be equal.
bool Doctor::is_artefact() {
  if (difference_.object && world_[*difference_.object].kind == Object::Kind::State) {
    const std::uint64_t address = model_.value_of(world_[*difference_.object].key);
    const auto has = [&](const Trace& trace, ObjectId id) {
      return std::ranges::count(trace.state, id, &symbolic::Written::object) > 0;
    };
    for (const auto& [own, other] : {std::pair(&replay_.native, &replay_.compat),
                                     std::pair(&replay_.compat, &replay_.native)}) {
      if (has(*own, *difference_.object)) continue;
      for (const symbolic::Written& it : own->state) {
        const Term key = world_[it.object].key;
        if (!has(*other, it.object) && !key->is_array() &&
            key->kind == world_[*difference_.object].key->kind && model_.value_of(key) == address)
          return true;
      }
    }
  }
  if (difference_.object && is_placed_by_program(*difference_.object)) return true;
  if (has_parted_ && are_tests_of_room(native_, compat_)) return true;
  native_reads_ = reads_in(native_, &model_);
  compat_reads_ = reads_in(compat_, &model_);
  for (const Term read : native_reads_) {
    if (!compat_reads_.contains(read)) only_native_.push_back(read);
  }
  if (picks_own_elements()) return true;
  return llvm::any_of(only_native_, [&](Term read) {
    return llvm::any_of(compat_reads_, [&](Term other) {
      const bool is_alike = other->a != read->a && other->a->value == read->a->value &&
                            other->value == read->value && read->a->a && other->a->a;
      if (!is_alike || is_input(read) || model_.value_of(read) == model_.value_of(other))
        return false;
      return read->a->origin() == Origin::Computed
                 ? !llvm::any_of(only_native_, is_input)
                 : model_.value_of(read->a->a) == model_.value_of(other->a->a);
    });
  });
}

}  // namespace abiparity::audit
