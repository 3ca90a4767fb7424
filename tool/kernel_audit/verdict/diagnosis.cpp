#include "kernel_audit/verdict/diagnosis.hpp"

#include "kernel_audit/verdict/doctor.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Step;
using symbolic::Term;
using symbolic::Trace;
using symbolic::Where;
using Is = Difference::Kind;

/// The errors with which Linux says "not such a call": EINVAL, ENOTTY, ENOSYS, EOPNOTSUPP, and its
/// own two.
constexpr std::int32_t refusals[] = {-22, -25, -38, -95, -515, -524};

/// EPERM, EBADF and EACCES.
constexpr std::int32_t denials[] = {-1, -9, -13};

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

}  // namespace

Diagnosis Doctor::diagnose() {
  facts_.witness = witness_of(replay_, difference_);
  if (difference_.event) result_.callee = difference_.event->name;
  if (difference_.kind == Is::Address && difference_.reference->is_kernels)
    return conclude(CallCause::KernelAddress, difference_.reference->where);
  if (difference_.kind == Is::Address || difference_.kind == Is::Overrun) find_pointer();
  has_parted_ = difference_.kind != Is::Overrun && find_parting();
  if (is_artefact()) {
    facts_.witness.reset();
    return conclude(CallCause::Unconfirmed, {});
  }
  if (difference_.kind == Is::Acceptance && !has_parted_) return explain_acceptance();
  find_culprit(has_parted_);
  Diagnosis found = unless_in_doubt(explain());
  const bool is_members =
      facts_.cause == CallCause::LostMember || facts_.cause == CallCause::ChangedMember;
  return is_members && arrives_whole() ? conclude(CallCause::OtherWork, last_own_step()) : found;
}

/// The converter has put the program's value into a member of the same name.
bool Doctor::arrives_whole() {
  if (!cell_ || !cell_->is_number || facts_.is_outward || is_stray_) return false;
  const Term passed = replay_.reading.native.memory.at(region_)->load(
      world_.terms, cell_->native.offset, cell_->native.size);
  bool is_whole = false;
  for (const Step& step : replay_.compat.replayed) {
    if (step.kind == Step::Kind::Store && step.name == cell_->member && !is_natives(step))
      is_whole = step.term == passed;
  }
  return is_whole;
}

/// Where an address is at fault, the values to explain are the two pointers.
void Doctor::find_pointer() {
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
bool Doctor::find_parting() {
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

/// The smallest parts of the two values that still differ.
std::pair<Term, Term> Doctor::narrowest(Term one, Term other) {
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

void Doctor::find_culprit(bool has_parted) {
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
    // A witness has zeros for all that does not matter.
    const Reads reads = reads_in(native_, &model_);
    take(llvm::make_filter_range(reads, [&](Term it) { return model_.value_of(it) != 0; }));
    take(reads);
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
    facts_.is_outward = difference_.move->to && difference_.move->to->object == difference_.object;
  if (!layout_.regions.contains(region_) || (!cell_ && region_ != difference_.object)) {
    const auto differing =
        llvm::find_if(layout_.regions, [](const auto& it) { return !it.second.is_alike; });
    region_ = differing == layout_.regions.end() ? replay_.registers.region : differing->first;
  }
}

/// A stray address may be worked out from a pointer and from members that lie alike on both sides.
/// Unless a converter spoils those, the pointer is at fault.
void Doctor::prefer_displaced_pointer() {
  if (!cell_ || cell_->native != cell_->compat ||
      record_at_start(compat_uses_[region_], &native_uses_[region_]))
    return;
  for (const Term read : llvm::make_filter_range(native_reads_, is_input)) {
    const auto [region, cell] = cell_in(read);
    if (region != region_ || !cell || !cell->is_pointer || cell->native == cell->compat) continue;
    cell_ = cell;
    return;
  }
}

/// The 32-bit run leaves an output as the program passed it.
bool Doctor::is_untouched(const Cell& cell) {
  const Reads reads = reads_in(difference_.compat, &model_);
  return reads.size() == 1 && is_input(reads.front()) && cell_in(reads.front()).second == &cell &&
         !is_missing_ == !culprit_ &&
         !reads_in(difference_.native, &model_).contains(reads.front());
}

/// The last place that only the 32-bit run passes.
Where Doctor::last_own_step() {
  const auto steps = llvm::reverse(replay_.compat.replayed);
  const auto own = llvm::find_if(steps, [&](const Step& it) { return !is_natives(it); });
  return own == steps.end() ? Where{} : own->where;
}

/// The copy that a converter begins or ends with, or else the first use of the bytes.
Where Doctor::copy_site() {
  const RegionUse& use = compat_uses_[region_];
  if (use.touches.empty()) return difference_.kind == Is::Error ? last_branch() : last_own_step();
  const auto goes_that_way = [&](const RegionUse::Touch& it) {
    return it.is_write == facts_.is_outward;
  };
  // Where a record is copied in parts, the part that holds the member.
  auto touch = llvm::find_if(use.touches, [&](const RegionUse::Touch& it) {
    return goes_that_way(it) && cell_ && cell_->compat.offset >= it.offset &&
           std::cmp_less(cell_->compat.offset - it.offset, model_.value_of(it.move->size));
  });
  if (touch == use.touches.end()) touch = llvm::find_if(use.touches, goes_that_way);
  Where where = (touch != use.touches.end() ? *touch : use.touches.front()).move->where;
  // A core copies for all its drivers, so the line to edit is where the driver uses the copy.
  const auto own = llvm::find_if(use.sightings, [&](const Sighting& it) {
    return it.view->is_accessed && !it.view->where.file->is_built_in;
  });
  if (where.file && where.file->is_built_in && own != use.sightings.end()) where = own->view->where;
  return where;
}

Where Doctor::store_site() {
  for (const Step& step : llvm::reverse(replay_.compat.replayed)) {
    const bool is_converters = !is_natives(step);
    if (step.kind == Step::Kind::Store && cell_ && step.name == cell_->member && is_converters &&
        (facts_.is_outward || step.term->all_taints & symbolic::FromProgram))
      return step.where;
  }
  return copy_site();
}

Where Doctor::last_branch() {
  for (const Step& step : llvm::reverse(replay_.compat.replayed)) {
    if (step.kind == Step::Kind::Branch && step.term->all_taints & symbolic::FromProgram)
      return step.where;
  }
  return compat_uses_[region_].touches.empty() ? Where{} : copy_site();
}

/// The further register that the culprit is read from, if any.
const Register* Doctor::culprits_register() {
  const std::vector<Register>& others = replay_.registers.others;
  const auto found = llvm::find_if(others, [&](const Register& it) {
    return culprit_ && !culprit_->a->a && it.name == world_.terms.name_of(culprit_->a);
  });
  return found == others.end() ? nullptr : &*found;
}

Diagnosis Doctor::explain() {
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
  if (is_stray_) prefer_displaced_pointer();
  const auto region = layout_.regions.find(region_);
  if (region != layout_.regions.end() && !is_argument) describe(region->second, cell_, facts_);
  if (difference_.kind == Is::Handle) return conclude(CallCause::WideHandle, store_site());
  const bool differs = region != layout_.regions.end() && !region->second.is_alike && !is_argument;
  if (difference_.kind == Is::Overrun && !is_stray_) {
    facts_.user_bytes = {0, facts_.witness->native};
    facts_.kernel_bytes = {0, facts_.witness->compat};
  }
  // An input that the 32-bit run has written over was not lost on the way in.
  facts_.is_outward |=
      !compat_uses_[region_].touches.empty() &&
      llvm::all_of(compat_uses_[region_].touches, std::mem_fn(&RegionUse::Touch::is_write)) &&
      differs;
  if (differs && unconverted_copy(region->second, native_uses_[region_], compat_uses_[region_],
                                  difference_.kind == Is::Error ? std::nullopt
                                                                : std::optional(facts_.is_outward)))
    return conclude(is_refusal ? CallCause::RecordRefused : CallCause::Unconverted, copy_site());

  if (const Sighting* twin =
          is_argument ? nullptr : record_at_start(compat_uses_[region_], &native_uses_[region_])) {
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
    if (difference_.kind == Is::Overrun && !is_stray_ && region != layout_.regions.end() &&
        type->size > region->second.ends.front().second)
      return conclude(CallCause::WrongTwin, {type.file, type->place});
    if (own && cell_->is_number && own->is_signed != cell_->is_signed && has_wrong_sign())
      return conclude(CallCause::WrongSign, {type.file, field->place});
  } else if (differs && is_stray_ && !is_missing_) {
    return conclude(CallCause::Unconverted, copy_site());
  }
  if (difference_.kind == Is::Overrun && !is_stray_)
    return conclude(CallCause::Unconverted, difference_.move->where);
  if (!has_parted_ && (is_refusal || (difference_.kind == Is::Error && compat_->constants))) {
    const bool has_length =
        replay_.reading.fixes_lengths && !replay_.reading.is_shortened && facts_.twin.empty();
    if (!has_length) facts_.member.clear();
    return conclude(has_length ? CallCause::RecordRefused : CallCause::ValueRefused, last_branch());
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
  // A mask can settle a test, which then shows nothing of the member.
  const bool is_masked = difference_.kind == Is::Acceptance && !store_site().is_at(copy_site());
  return is_lost && !is_masked ? conclude(CallCause::LostMember, copy_site())
                               : conclude(CallCause::ChangedMember, store_site());
}

/// The runs agree at every branch that they share.
Diagnosis Doctor::explain_acceptance() {
  const Step* test = replay_.refusal;
  if (!test) return doubt("", {});
  facts_.other = replay_.native.frames[test->where.frame].function.name();
  facts_.other_number = test->where.place.line;
  region_ = replay_.registers.region;
  if (std::ranges::count(replay_.compat.replayed, test->node, &Step::node) > 0)
    return conclude(CallCause::DroppedError, last_own_step());
  for (const Term read : reads_in(test->term, &model_)) {
    if (read->a->origin() == symbolic::Origin::Unfollowed) return doubt("", {});
  }
  if (test->term->all_taints & symbolic::FromProgram ||
      llvm::is_contained(denials, facts_.witness->native))
    return conclude(CallCause::MissingTest, copy_site());
  result_.state_test = test->term;
  // A core may make its test on the way to the compat handler too.
  const Where site = copy_site();
  return site.file == test->where.file ? conclude(CallCause::ConvertedWithoutTest, site)
                                       : doubt("", site);
}

bool Doctor::has_wrong_sign() {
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
