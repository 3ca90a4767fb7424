#include "kernel_audit/verdict/diagnosis.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Model;
using symbolic::Move;
using symbolic::Object;
using symbolic::ObjectId;
using symbolic::Origin;
using symbolic::Step;
using symbolic::Term;
using symbolic::Trace;
using symbolic::Where;
using Is = Difference::Kind;

/// The errors with which Linux says "not such a call": EINVAL, ENOTTY, ENOSYS, EOPNOTSUPP, and its
/// own two.
constexpr std::int32_t refusals[] = {-22, -25, -38, -95, -515, -524};

/// What a call that was not followed has left in memory, as against what it has returned.
bool is_left_by_call(Term read) {
  const Term key = read->a->a;
  return read->a->origin() == Origin::Unfollowed && key && key->kind == Kind::Pair &&
         (key->a->kind == Kind::Pair || key->a->a);
}

/// The member of a twin that has this path, and its offset in bytes.
std::pair<code::FieldRef, std::int64_t> member_in(code::TypeRef type, llvm::StringRef path) {
  const auto [head, rest] = path.split('.');
  const auto [name, index] = head.split('[');
  for (const code::Field& field : type.file->fields_of(*type)) {
    code::TypeRef own = type.type(field.type);
    auto offset = static_cast<std::int64_t>(field.bit_offset / 8);
    if (field.name && type.string(field.name) != name) continue;
    if (std::int64_t position = 0; own->kind == code::Type::Kind::Array &&
                                   !index.split(']').first.getAsInteger(10, position)) {
      own = own.type(own->element);
      offset += position * own->size;
    }
    if (field.name && rest.empty()) return {{type.file, &field}, offset};
    if (const auto [inner, within] = member_in(own, field.name ? rest : path); inner)
      return {inner, offset + within};
  }
  return {};
}

void describe(const RegionLayout& region, const Cell* cell, CallFacts& facts) {
  facts.user_record = region.shape.user.type.record;
  facts.kernel_record = region.shape.kernel.type.record;
  facts.type = cell ? cell->type : region.cells.empty() ? "" : region.cells.front().type;
  facts.user_bytes = cell ? cell->compat : ByteSpan{0, region.ends.front().second};
  facts.kernel_bytes = cell ? cell->native : ByteSpan{0, region.ends.front().first};
  if (!cell) return;
  facts.member = cell->name;
  facts.is_signed = cell->is_signed;
}

class Doctor {
 public:
  Doctor(const Replay& replay, const Difference& difference)
      : replay_(replay),
        world_(replay.world),
        model_(replay.model),
        layout_(replay.reading.layout),
        difference_(difference),
        native_uses_(region_uses(world_, replay.native)),
        compat_uses_(region_uses(world_, replay.compat)),
        facts_(result_.facts),
        native_(difference.native),
        compat_(difference.compat) {}

  Diagnosis diagnose() {
    facts_.witness = witness_of(replay_, difference_);
    if (difference_.event) result_.callee = difference_.event->name;
    if (difference_.kind == Is::Address && difference_.reference->is_kernels)
      return conclude(CallCause::KernelAddress, difference_.reference->where);
    if (difference_.kind == Is::Address || difference_.kind == Is::Overrun) find_pointer();
    has_parted_ = difference_.kind != Is::Overrun && find_parting();
    if (is_artefact()) return conclude(CallCause::Unconfirmed, {});
    find_culprit(has_parted_);
    Diagnosis found = explain();
    const std::string callee = difference_.event ? difference_.event->name : "";
    const bool is_of_layout = facts_.cause == CallCause::Unconverted ||
                              facts_.cause == CallCause::WrongTwin ||
                              facts_.cause == CallCause::RecordRefused;
    if (is_of_layout && layout_.has_chosen_twin)
      return conclude(CallCause::ChosenLayout, found.where);
    if (is_idle()) {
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
    return found;
  }

 private:
  Diagnosis conclude(CallCause cause, Where where) {
    facts_.cause = cause;
    result_.where = where;
    return result_;
  }

  Diagnosis doubt(const std::string& callee, Where where) {
    facts_.other = callee;
    facts_.witness.reset();
    return conclude(CallCause::UnfollowedDifference, where);
  }

  /// The kernel may note which kind of program called, or serve it by other steps. That is a fault
  /// only where it can be traced to something that the program passes or gets.
  bool comes_from_program() {
    if (culprit_ || cell_ || is_stray_ || difference_.kind == Is::Overrun ||
        difference_.kind == Is::Output || facts_.cause == CallCause::UnextendedArgument ||
        is_ignored(replay_.native, replay_.compat))
      return true;
    if (difference_.kind == Is::MissingCall)
      return is_given_input(*difference_.event) && !has_parted_ && replay_.compat.events.empty();
    if (difference_.kind != Is::Error && difference_.kind != Is::Result)
      return llvm::any_of(compat_reads_,
                          [](Term it) { return it->taints & symbolic::FromProgram; });
    return replay_.reading.fixes_lengths || difference_.kind == Is::Result ||
           llvm::any_of(replay_.compat.replayed, [&](const Step& it) {
             return it.kind == Step::Kind::Branch && it.term->all_taints & symbolic::FromProgram &&
                    (has_parted_ || !is_natives(it));
           });
  }

  bool is_natives(const Step& step) const {
    return std::ranges::count(replay_.native.replayed, step.node, &Step::node) > 0;
  }

  /// Whether nothing shows that the bytes at fault matter. They lie in no member, in a pointer that
  /// the native run only keeps or moves on, or in a part of a union that it only hands back.
  bool is_idle() {
    if (!facts_.user_record || is_stray_) return false;
    const bool is_lost = facts_.cause == CallCause::LostMember;
    if (!cell_) {
      const bool is_seen_in_data = difference_.kind == Is::State || difference_.kind == Is::Output;
      return (is_lost && (culprit_ || has_parted_)) ||
             (is_seen_in_data && !culprit_ &&
              (is_lost || facts_.cause == CallCause::ChangedMember));
    }
    // The runs part over a member that both have whole, so they hold it to different limits.
    if (has_parted_)
      return facts_.cause == CallCause::ChangedMember && !facts_.is_outward &&
             facts_.twin.empty() && store_site().is_at(copy_site());
    if (difference_.kind == Is::State) return is_lost && cell_->is_pointer;
    if (difference_.kind != Is::Output || cell_ != difference_.cell) return false;
    if (cell_->is_pointer) return culprit_ && facts_.cause == CallCause::ChangedMember;
    return !layout_.forks.empty() && ((is_lost && is_missing_) ||
                                      (facts_.cause == CallCause::WrongTwin && !cell_->is_number));
  }

  /// A call that only the native run makes, and whose answer on the input it tests. Had it been
  /// followed, it might have refused the input too.
  const symbolic::Event* native_check() {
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
  const Step* own_test_of_state() {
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

  /// Where an address is at fault, the values to explain are the two pointers.
  void find_pointer() {
    const bool is_stray =
        difference_.kind == Is::Address || !native_uses_.contains(*difference_.object);
    if (!is_stray) return;
    facts_.witness->shows = Witness::Shows::Address;
    compat_ = native_ = world_[*difference_.object].key;
    for (const symbolic::Reference& it : replay_.native.references) {
      if (compat_uses_.contains(it.region)) continue;
      native_ = world_[it.region].key;
      break;
    }
    is_stray_ = true;
  }

  /// Where the two runs first go different ways at one branch, that is what needs explaining.
  bool find_parting() {
    std::map<const code::Node*, std::deque<const Step*>> branches;
    for (const Step& step : replay_.compat.replayed) {
      if (step.kind == Step::Kind::Branch) branches[step.node].push_back(&step);
    }
    for (const Step& step : replay_.native.replayed) {
      std::deque<const Step*>& others = branches[step.node];
      if (step.kind != Step::Kind::Branch || others.empty()) continue;
      const Step& other = *others.front();
      others.pop_front();
      if (!((step.term->all_taints | other.term->all_taints) & symbolic::FromProgram) ||
          model_.holds(step.term) == model_.holds(other.term))
        continue;
      native_ = step.term;
      compat_ = other.term;
      return true;
    }
    return false;
  }

  /// Memory behind a pointer that each run fetches from an element of the program's choosing.
  bool is_placed_by_program(ObjectId id) {
    const Term key = world_[id].key;
    return world_[id].kind == Object::Kind::Program && key->kind == Kind::Read && key->a->a &&
           key->a->a->kind == Kind::Add && native_uses_.contains(id) != compat_uses_.contains(id);
  }

  /// Each run holds a value against its own size of a record, so the two programs mean different
  /// things by it.
  bool are_tests_of_room(Term native, Term compat) {
    if (native->kind != compat->kind) return false;
    if (native->kind == Kind::Not) return are_tests_of_room(native->a, compat->a);
    if (native->kind != Kind::Less && native->kind != Kind::SignedLess) return false;
    return native->b->is_constant() && compat->b->is_constant() && !replay_.reading.fixes_lengths &&
           llvm::is_contained(replay_.reading.equivalents,
                              std::pair(native->b->value, compat->b->value));
  }

  /// The executor takes two places apart if their addresses are other terms, and two results of
  /// an unmodelled function to differ if its operands are. They may still be equal.
  bool is_artefact() {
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
    return llvm::any_of(only_native_, [&](Term read) {
      return llvm::any_of(compat_reads_, [&](Term other) {
        const bool is_alike = other->a != read->a && other->a->value == read->a->value &&
                              other->value == read->value && read->a->a && other->a->a;
        if (!is_alike || is_input(read)) return false;
        return read->a->origin() == Origin::Computed
                   ? !llvm::any_of(only_native_, is_input)
                   : model_.value_of(read->a->a) == model_.value_of(other->a->a);
      });
    });
  }

  std::pair<ObjectId, const Cell*> cell_in(Term read) {
    return cell_of(world_, layout_, read->a, read->offset());
  }

  /// The smallest parts of the two values that still differ.
  std::pair<Term, Term> narrowest(Term one, Term other) {
    const auto taken = [&](Term term) {
      while (term->kind == Kind::Choice) term = model_.holds(term->a) ? term->b : term->c;
      return term;
    };
    one = taken(one);
    other = taken(other);
    if (one->kind != other->kind || one->kind <= Kind::Read || one->a->width != other->a->width)
      return {one, other};
    const bool is_crossed = one->b && (one->a == other->b || one->b == other->a);
    for (const auto& [own, theirs] : {std::pair(one->a, is_crossed ? other->b : other->a),
                                      std::pair(one->b, is_crossed ? other->a : other->b)}) {
      if (own && own->width == theirs->width && model_.value_of(own) != model_.value_of(theirs) &&
          own->taints & symbolic::FromProgram)
        return narrowest(own, theirs);
    }
    return {one, other};
  }

  void find_culprit(bool has_parted) {
    const auto take = [&](const auto& reads) {
      for (const Term read : reads) {
        if (culprit_ || !is_input(read)) continue;
        culprit_ = read;
        std::tie(region_, cell_) = cell_in(read);
      }
    };
    if (difference_.kind != Is::Overrun || is_stray_) take(only_native_);
    is_missing_ = culprit_ && llvm::none_of(compat_reads_, [&](Term it) {
                    return it->a == culprit_->a && is_input(it) && cell_in(it).second == cell_;
                  });
    if (!culprit_ && native_ && compat_ && difference_.kind != Is::Overrun) {
      std::tie(native_, compat_) = narrowest(native_, compat_);
      take(reads_in(native_, &model_));
    }
    const bool is_echo = difference_.cell && cell_ == difference_.cell;
    if (difference_.cell && !has_parted &&
        (!culprit_ || is_echo || is_untouched(*difference_.cell))) {
      cell_ = difference_.cell;
      region_ = *difference_.object;
      facts_.is_outward = !is_echo || !is_missing_ || is_untouched(*cell_);
    }
    if (!cell_ && !is_stray_ && difference_.object && layout_.regions.contains(*difference_.object))
      region_ = *difference_.object;
    if (difference_.move)
      facts_.is_outward =
          difference_.move->to && difference_.move->to->object == difference_.object;
    if (!layout_.regions.contains(region_) || (!cell_ && region_ != difference_.object)) {
      const auto differing =
          llvm::find_if(layout_.regions, [](const auto& it) { return !it.second.is_alike; });
      region_ = differing == layout_.regions.end() ? replay_.registers.region : differing->first;
    }
  }

  /// The 32-bit run leaves an output as the program passed it.
  bool is_untouched(const Cell& cell) {
    const Reads reads = reads_in(difference_.compat, &model_);
    return reads.size() == 1 && is_input(reads.front()) && cell_in(reads.front()).second == &cell &&
           !is_missing_ == !culprit_ &&
           !reads_in(difference_.native, &model_).contains(reads.front());
  }

  /// The copy that a converter begins or ends with, or else the first use of the bytes.
  Where copy_site() {
    const RegionUse& use = compat_uses_[region_];
    const auto touch = llvm::find_if(
        use.touches, [&](const RegionUse::Touch& it) { return it.is_write == facts_.is_outward; });
    Where where = touch != use.touches.end() ? touch->move->where
                  : use.touches.empty()      ? Where{}
                                             : use.touches.front().move->where;
    // A core copies for all its drivers, so the line to edit is where the driver uses the copy.
    const auto own = llvm::find_if(use.sightings, [&](const Sighting& it) {
      return it.view->is_accessed && !it.view->where.file->is_built_in;
    });
    if (where.file && where.file->is_built_in && own != use.sightings.end())
      where = own->view->where;
    return where;
  }

  Where store_site() {
    for (const Step& step : llvm::reverse(replay_.compat.replayed)) {
      const bool is_converters = !is_natives(step);
      if (step.kind == Step::Kind::Store && cell_ && step.name == cell_->member && is_converters &&
          (facts_.is_outward || step.term->all_taints & symbolic::FromProgram))
        return step.where;
    }
    return copy_site();
  }

  Where last_branch() {
    for (const Step& step : llvm::reverse(replay_.compat.replayed)) {
      if (step.kind == Step::Kind::Branch && step.term->all_taints & symbolic::FromProgram)
        return step.where;
    }
    return copy_site();
  }

  /// The further register that the culprit is read from, if any.
  const Register* culprits_register() {
    const std::vector<Register>& others = replay_.registers.others;
    const auto found = llvm::find_if(others, [&](const Register& it) {
      return culprit_ && !culprit_->a->a && it.name == world_.terms.name_of(culprit_->a);
    });
    return found == others.end() ? nullptr : &*found;
  }

  Diagnosis explain() {
    if (const Register* place = culprits_register()) {
      facts_.member = place->name;
      const Term passed = replay_.reading.native.others[place - replay_.registers.others.data()];
      if (place->bytes == 4 && model_.value_of(passed) > UINT32_MAX)
        return conclude(CallCause::UnextendedArgument,
                        replay_.reading.signed_argument.value_or(Where{}));
      return conclude(is_missing_ ? CallCause::LostMember : CallCause::ChangedMember, {});
    }
    const bool is_refusal =
        difference_.kind == Is::Error && llvm::is_contained(refusals, facts_.witness->compat);
    const bool is_argument = culprit_ && culprit_->taints & symbolic::FromArgument;
    if ((is_argument || !culprit_) && model_.value_of(replay_.reading.native.argument) !=
                                          model_.value_of(replay_.reading.compat.argument))
      return conclude(CallCause::UnextendedArgument, *replay_.reading.signed_argument);
    const auto region = layout_.regions.find(region_);
    if (region != layout_.regions.end() && !is_argument) describe(region->second, cell_, facts_);
    if (difference_.kind == Is::Handle) return conclude(CallCause::WideHandle, store_site());
    const bool differs =
        region != layout_.regions.end() && !region->second.is_alike && !is_argument;
    if (difference_.kind == Is::Overrun && !is_stray_) {
      facts_.user_bytes = {0, facts_.witness->native};
      facts_.kernel_bytes = {0, facts_.witness->compat};
    }
    // An input that the 32-bit run has written over was not lost on the way in.
    facts_.is_outward |=
        llvm::all_of(compat_uses_[region_].touches, std::mem_fn(&RegionUse::Touch::is_write)) &&
        differs;
    if (differs &&
        unconverted_copy(
            native_uses_[region_], compat_uses_[region_],
            difference_.kind == Is::Error ? std::nullopt : std::optional(facts_.is_outward)))
      return conclude(is_refusal ? CallCause::RecordRefused : CallCause::Unconverted, copy_site());

    if (const Sighting* twin =
            is_argument ? nullptr
                        : record_at_start(compat_uses_[region_], &native_uses_[region_])) {
      const code::TypeRef type = twin->view->type;
      facts_.twin = type.string(type->record_name);
      if (const RecordPtr record = replay_.programs.as_in_kernel(type).type.record;
          record && facts_.user_record)
        facts_.kernel_record = record;
      const auto [field, offset] =
          cell_ ? member_in(type, cell_->name) : std::pair<code::FieldRef, std::int64_t>();
      code::TypeRef own = field ? field.type(field->type) : code::TypeRef{};
      if (own && own->kind == code::Type::Kind::Array && cell_->is_number)
        own = own.type(own->element);
      if (own && !field->bit_width && ByteSpan{offset, own->size} != cell_->compat) {
        facts_.kernel_bytes = {offset, own->size};
        return conclude(CallCause::WrongTwin, {type.file, field->place});
      }
      if (difference_.kind == Is::Overrun && !is_stray_ &&
          type->size > region->second.ends.front().second)
        return conclude(CallCause::WrongTwin, {type.file, type->place});
      if (own && cell_->is_number && own->is_signed != cell_->is_signed && has_wrong_sign())
        return conclude(CallCause::WrongSign, {type.file, field->place});
    } else if (differs && is_stray_ && !is_missing_) {
      return conclude(CallCause::Unconverted, copy_site());
    }
    if (difference_.kind == Is::Overrun && !is_stray_)
      return conclude(CallCause::Unconverted, difference_.move->where);
    if (is_refusal && !has_parted_) {
      const bool has_length = replay_.reading.fixes_lengths && facts_.twin.empty();
      if (!has_length) facts_.member.clear();
      return conclude(has_length ? CallCause::RecordRefused : CallCause::ValueRefused,
                      last_branch());
    }

    if (has_wrong_sign()) return conclude(CallCause::WrongSign, store_site());
    const auto* crossed = llvm::find_if(compat_reads_, [&](Term it) {
      return is_input(it) && !native_reads_.contains(it) && cell_in(it).second &&
             cell_in(it).second != cell_;
    });
    if (is_missing_ && crossed != compat_reads_.end() && !facts_.is_outward) {
      facts_.other = cell_in(*crossed).second->name;
      return conclude(CallCause::CrossedMember, store_site());
    }
    const bool is_lost = facts_.is_outward
                             ? !compat_ || compat_reads_.empty() || (cell_ && is_untouched(*cell_))
                             : is_missing_ || !culprit_;
    return is_lost ? conclude(CallCause::LostMember, copy_site())
                   : conclude(CallCause::ChangedMember, store_site());
  }

  bool has_wrong_sign() {
    if (!cell_ || facts_.is_outward || is_missing_ || cell_->native.size == cell_->compat.size ||
        !cell_->is_number)
      return false;
    const Term narrow = meant(world_, region_, *cell_);
    const Term wrong = world_.terms.resize(narrow, cell_->native.size * 8, !cell_->is_signed);
    return model_.value_of(narrow) >> (narrow->width - 1) &&
           llvm::any_of(replay_.compat.replayed, [&](const Step& it) {
             return it.kind == Step::Kind::Store && it.term == wrong;
           });
  }

  const Replay& replay_;
  symbolic::World& world_;
  Model& model_;
  const Layout& layout_;
  const Difference& difference_;
  RegionUses native_uses_;
  RegionUses compat_uses_;
  Diagnosis result_;
  CallFacts& facts_;
  /// The two values that differ, and what they are made of.
  Term native_;
  Term compat_;
  Reads native_reads_;
  Reads compat_reads_;
  llvm::SmallVector<Term> only_native_;
  bool is_stray_ = false;
  bool has_parted_ = false;
  /// The input that arrives wrongly, and whether it arrives at all.
  Term culprit_ = nullptr;
  bool is_missing_ = false;
  ObjectId region_{UINT32_MAX};
  const Cell* cell_ = nullptr;
};

}  // namespace

bool is_ignored(const Trace& native, const Trace& compat) {
  const auto does_nothing = [](const Trace& trace) {
    return trace.events.empty() && trace.state.empty() && trace.program.empty();
  };
  return does_nothing(compat) && !does_nothing(native) && compat.result->is_constant() &&
         compat.references.empty();
}

bool is_given_input(const symbolic::Event& event) {
  const auto is_programs = [](Term term) { return (term->taints & symbolic::FromProgram) != 0; };
  return llvm::any_of(event.arguments, is_programs) ||
         llvm::any_of(event.blocks, [&](const symbolic::Block& block) {
           return llvm::any_of(
               block.pieces, [&](const symbolic::Piece& piece) { return is_programs(piece.term); });
         });
}

Diagnosis diagnose(const Replay& replay, const Difference& difference) {
  return Doctor(replay, difference).diagnose();
}

Diagnosis diagnose(const symbolic::Gap& gap, const Linker& linker) {
  constexpr CallCause causes[] = {CallCause::NoSource, CallCause::UnknownPointer,
                                  CallCause::TooDeep, CallCause::TooLong,
                                  CallCause::UnknownComparison};
  return {{.cause = causes[static_cast<int>(gap.kind)],
           .other = gap.name,
           .compile_error = linker.obstacle(gap.name)},
          gap.where};
}

std::optional<Diagnosis> slack_in(symbolic::World& world, const Reading& reading,
                                  const Trace& compat) {
  RegionUses uses = region_uses(world, compat);
  for (const auto& [id, region] : reading.layout.regions) {
    for (const Cell& cell : region.cells) {
      if (!cell.has_slack ||
          !compat.loaded.contains(world.terms.resize(meant(world, id, cell), 64)))
        continue;
      Diagnosis result{{.cause = CallCause::AgreesIfZeroed}, uses[id].touches.front().move->where};
      describe(region, &cell, result.facts);
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace abiparity::audit
