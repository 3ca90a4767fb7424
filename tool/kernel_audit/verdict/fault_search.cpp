// The Prover's questions about the two runs of one reading, and the replay of the answers.

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "kernel_audit/verdict/premises.hpp"
#include "kernel_audit/verdict/printed_runs.hpp"
#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Answer;
using symbolic::Gap;
using symbolic::Model;
using symbolic::Term;
using symbolic::Trace;
using Is = Difference::Kind;

/// How many witnesses of one kind are replayed.
constexpr unsigned max_replays = 6;
constexpr unsigned max_sub_commands = 8;
/// A higher limit on a count only guards against overflow.
constexpr std::uint64_t max_own_limit = 0xffff;
/// After these a program looks at what came back: EINTR, E2BIG, EAGAIN, EINVAL, ENOSPC, ERANGE,
/// ENAMETOOLONG, ETIME, EOVERFLOW, EMSGSIZE, ENOBUFS, ETIMEDOUT and ERESTARTSYS.
constexpr std::int32_t telling_errors[] = {4, 7, 11, 22, 28, 34, 36, 62, 75, 90, 105, 110, 512};
/// Runs of so many steps make a question costly, so few differences are first tried one by one.
constexpr std::size_t long_run = 20'000;
constexpr std::size_t few_differences = 64;

/// Whether the compat code copies a size to or from the program that the native code never does.
bool copies_other_size(symbolic::World& world, const Trace& native, const Trace& compat) {
  RegionUses own = region_uses(world, native);
  return llvm::any_of(region_uses(world, compat), [&](const auto& use) {
    return llvm::any_of(use.second.touches, [&](const RegionUse::Touch& touch) {
      return own.contains(use.first) &&
             llvm::none_of(own[use.first].touches, [&](const RegionUse::Touch& it) {
               return it.move->size == touch.move->size;
             });
    });
  });
}

/// Gives the Reads that only a replay makes the values of those that they stand for.
void extend_to_replay(symbolic::Terms& terms, Term fault, Model& model) {
  const symbolic::Reads reads = reads_in(fault, nullptr);
  Model found = model;
  for (const auto& [read, replayed] :
       llvm::zip(reads, as_replayed(terms, reads.getArrayRef(), found))) {
    if (replayed->kind == symbolic::Kind::Read && !reads.contains(replayed))
      model.set(replayed, found.value_of(read));
  }
}

/// A converter that holds a 32-bit long to a limit of its own may saturate what a long of that
/// size could not hold, as a 32-bit kernel would.
std::vector<Difference> without_saturation(symbolic::Terms& terms, std::vector<Difference> found,
                                           const Trace& native, const Trace& compat) {
  const bool has_limit = llvm::any_of(compat.comparisons, [&](const symbolic::Comparison& it) {
    return !it.is_equality && it.number->value > UINT16_MAX && it.number->value < UINT32_MAX &&
           it.term->high <= UINT32_MAX &&
           llvm::none_of(
               native.comparisons,
               [&](const symbolic::Comparison& other) {
                 return other.number->value == it.number->value;
               });
  });
  for (Difference& it : found) {
    if (has_limit && it.kind == Is::State && it.native->width == 64)
      it.condition = terms.both(it.condition, terms.is_zero(terms.extract(it.native, 32, 32)));
    // On the way out, the limit may be that of a signed one.
    if (it.kind != Is::Output || !it.cell || it.cell->native.size != 8 || it.cell->compat.size != 4)
      continue;
    const Term is_saturated =
        terms.map_choices(it.compat, [&](Term part) { return terms.truth(part->is(INT32_MAX)); });
    if (!it.cell->is_signed)
      it.condition = terms.both(
          it.condition, terms.negation(terms.both(is_saturated, terms.is_negative(it.native))));
  }
  return found;
}

}  // namespace

void Prover::judge(const Pair& pair, Outcome& outcome) {
  const auto& [call, reading, effort, native, compat, survey_uses, uses] = pair;
  // A function must be followed in both runs, or in neither.
  for (const auto& [own, other] : {std::pair(&native, &compat), std::pair(&compat, &native)}) {
    llvm::StringSet<> called;
    for (const symbolic::Event& event : other->events) called.insert(event.name);
    for (const symbolic::Event& event : own->events) called.erase(event.name);
    for (const symbolic::Frame& frame : llvm::drop_begin(own->frames)) {
      if (called.erase(frame.function.name()) && !followed_.contains(frame.function.name()))
        outcome.to_follow.push_back(frame.function.name());
    }
  }
  if (!outcome.to_follow.empty() && !outcome.doubt) {
    outcome.doubt =
        proof_of(CallCause::UnfollowedDifference, compat, {}, outcome.to_follow.front());
    outcome.can_succeed = true;
    return;
  }
  Term is_cut = terms_.either(native.is_cut, compat.is_cut);
  const Term valid = terms_.both(premises(world_, linker_, reading, native, compat),
                                 takes_forks(world_, reading.layout, native, uses, compat));
  for (const auto& [id, region] : reading.layout.regions) {
    for (const RegionUse::Touch& touch : region.is_open_array&& uses.contains(id)
                                             ? uses.at(id).touches
                                             : std::vector<RegionUse::Touch>()) {
      const Term is_longer = terms_.less(terms_.constant(region.native_size()),
                                         terms_.add(touch.move->size, touch.offset));
      is_cut = terms_.either(is_cut, terms_.both(touch.move->guard, is_longer));
    }
  }
  outcome.is_bounded =
      outcome.is_bounded || !solver_.ask(terms_.both(valid, is_cut)).is_impossible();
  const Term base = terms_.both(terms_.both(valid, terms_.negation(is_cut)),
                                terms_.both(native.succeeds, compat.returns));
  std::vector<Difference> all = differences(
      world_,
      {reading, native, compat, [&](const Cell& cell) { return is_unread(cell, pair.survey_uses); },
       /*wants_any=*/false,
       [&](Term condition) { return !solver_.ask(terms_.both(base, condition)).is_impossible(); }});
  if (native.steps > long_run && all.size() <= few_differences) {
    all.erase(all.begin(), llvm::find_if_not(all, [&](const Difference& it) {
                // A call that fails may have output too.
                return solver_.is_refuted_in_outline(
                    it.cell && it.cell->is_number ? it.condition
                                                  : terms_.both(native.succeeds, it.condition));
              }));
  }
  if (call.shows_runs)
    outcome.runs += printed_runs(world_, locator_, reading.layout, native, compat, all, nullptr);
  const bool can_succeed = !solver_.ask(base).is_impossible();
  const Conversion conversion = conversion_in(world_, reading, native, compat);
  outcome.needs_turns |= !can_succeed || !all.empty() || conversion != Conversion::Needless ||
                         !native.unreached.empty() || !compat.unreached.empty();
  if (!can_succeed) return;
  outcome.can_succeed = true;
  outcome.has_unfollowed_input |= llvm::any_of(native.events, [](const symbolic::Event& it) {
    return it.function && !it.function->is_library && (is_given_input(it) || !it.blocks.empty());
  });
  outcome.is_converted |= conversion == Conversion::Own;
  if (!outcome.slack && conversion != Conversion::Own)
    outcome.slack = slack_in(world_, reading, compat);

  const auto of = [&](std::initializer_list<Is> kinds) {
    std::vector<Difference> chosen;
    llvm::copy_if(all, std::back_inserter(chosen),
                  [&](const Difference& it) { return llvm::is_contained(kinds, it.kind); });
    return chosen;
  };
  const auto without = [&](Term assumed, std::initializer_list<Is> kinds) {
    for (const Difference& it : of(kinds))
      assumed = terms_.both(assumed, terms_.negation(it.condition));
    return assumed;
  };
  // What a call that is not followed does is known to be the same only if it is given the same.
  const Term no_extra = without(base, {Is::ExtraCall});
  const Term same_calls = without(no_extra, {Is::Argument, Is::Memory});
  const Term works = terms_.both(compat.succeeds, without(no_extra, {Is::Address}));
  const Term alike = without(terms_.both(works, same_calls), {Is::MissingCall});
  const auto fitting = [&](bool as_signed) {
    const Term fit = all.empty() ? terms_.truth(true)
                                 : outputs_fit(terms_, pair.reading.layout, pair.native, as_signed);
    return fit->is(1) || solver_.ask(terms_.both(base, fit)).is_impossible() ? terms_.truth(true)
                                                                             : fit;
  };
  const Term fits = fitting(false);
  const Term is_no_error = fitting(true);
  if (find_fault(pair, same_calls, of({Is::Address}), outcome) ||
      find_fault(pair, terms_.both(alike, fits),
                 without_saturation(terms_, of({Is::Output, Is::State}), native, compat),
                 outcome) ||
      find_fault(pair, terms_.both(alike, is_no_error), of({Is::Result}), outcome) ||
      find_fault(pair, alike, of({Is::Handle}), outcome) ||
      find_fault(pair, works, of({Is::Argument, Is::Memory, Is::MissingCall}), outcome) ||
      find_fault(pair, terms_.both(same_calls, is_no_error), of({Is::Error}), outcome) ||
      find_fault(pair, no_extra, of({Is::Overrun}), outcome) ||
      find_fault(pair, base, of({Is::ExtraCall, Is::Argument, Is::Memory}), outcome)) {
    const bool has_no_address = !compat.references.empty() &&
                                llvm::all_of(compat.references, [](const symbolic::Reference& it) {
                                  return it.is_wild->is(1) && !it.is_kernels;
                                });
    const bool lacks_sign = outcome.fault->diagnosis.facts.cause == CallCause::UnextendedArgument &&
                            !compat.fails_for_any_argument();
    if (has_no_address || (is_ignored(native, compat) && !lacks_sign))
      outcome.fault->is_turned_away = true;
    if (outcome.fault->is_turned_away && !compat.succeeds->is(0))
      outcome.fault->diagnosis.facts.witness = {
          .shows = Witness::Shows::Nothing,
          .whole_input = outcome.fault->diagnosis.facts.witness.value_or(Witness()).whole_input};
    return;
  }
  const Term within_bound = terms_.both(valid, terms_.negation(is_cut));
  judge_failure(pair, terms_.both(within_bound, fits), all, outcome);
  if (!outcome.fault && !outcome.doubt) judge_refusal(pair, within_bound, all, outcome);
  if (outcome.fault) return;
  if (outcome.is_bounded && !outcome.doubt_beyond_bound)
    outcome.doubt_beyond_bound = limit_beyond_bound(pair, valid, base);
  // No state of the kernel's lets the 32-bit call through, so it does not matter which was tested.
  if (outcome.doubt && compat.succeeds->is(0) && compat.gaps.empty() && solver_.ask(base).model) {
    outcome.fault = turned_away(call, &plain_runs_.at(call.route.command));
    return;
  }
  for (const Trace* trace : {&compat, &native}) {
    for (const Gap& gap : trace->gaps) {
      if (!outcome.doubt && !solver_.ask(terms_.both(base, gap.guard)).is_impossible())
        outcome.doubt = doubt(gap, *trace);
    }
  }
}

/// A limit that only the converter has, and that only a path with more turns gets past.
std::optional<Proof> Prover::limit_beyond_bound(const Pair& pair, Term valid, Term base) {
  llvm::DenseSet<std::uint64_t> tried;
  for (const symbolic::Comparison& it : pair.native.comparisons)
    tried.insert(it.number->value & UINT32_MAX);
  for (const symbolic::Comparison& it : pair.compat.comparisons) {
    const std::uint64_t limit = it.number->value;
    if (it.is_equality || limit <= pair.effort.turns + 1 || limit > max_own_limit ||
        !tried.insert(limit).second)
      continue;
    const Term is_past = terms_.less(it.number, it.term);
    if (solver_.ask(terms_.both(base, is_past)).is_impossible() &&
        solver_.ask(terms_.both(terms_.both(valid, pair.native.is_cut), is_past)).model)
      return proof_of(CallCause::TooManyTurns, pair.compat, it.where, std::to_string(limit));
  }
  return std::nullopt;
}

/// A call may fail and still tell the program something, such as how much room it needs.
void Prover::judge_failure(const Pair& pair, Term valid, llvm::ArrayRef<Difference> all,
                           Outcome& outcome) {
  const Trace& native = pair.native;
  Term assumed = terms_.both(valid, terms_.both(native.returns, pair.compat.returns));
  std::vector<Difference> told;
  for (Difference it : all) {
    if (it.kind == Is::ExtraCall || it.kind == Is::Argument || it.kind == Is::Memory)
      assumed = terms_.both(assumed, terms_.negation(it.condition));
    if (it.kind == Is::Overrun && it.move->to && it.move->to->object == it.object)
      told.push_back(it);
    if (it.kind != Is::Output || !it.cell || !it.cell->is_number) continue;
    const Term passed = meant(world_, *it.object, *it.cell);
    const Term is_told = terms_.map_choices(it.native, [&](Term part) {
      const bool is_leftover = part->taints & symbolic::FromUndefined || is_left_by_call(part);
      return is_leftover ? terms_.truth(false) : terms_.unequal(part, passed);
    });
    it.condition = terms_.both(it.condition, is_told);
    if (!it.condition->is(0)) told.push_back(it);
  }
  if (told.empty()) return;
  const Term is_telling = terms_.map_choices(native.result, [&](Term part) {
    return terms_.truth(
        part->is_constant() &&
        llvm::is_contained(telling_errors, -static_cast<std::int32_t>(part->value)));
  });
  find_fault(pair,
             terms_.both(assumed,
                         terms_.both(is_telling, terms_.equal(native.result, pair.compat.result))),
             std::move(told), outcome);
}

/// The compat code may let in what the native code refuses.
void Prover::judge_refusal(const Pair& pair, Term valid, llvm::ArrayRef<Difference> all,
                           Outcome& outcome) {
  if (pair.native.succeeds == pair.compat.succeeds) return;
  Term assumed =
      terms_.both(valid, refusal_matters(world_, pair.reading, pair.native, pair.compat));
  for (const Difference& it : all) {
    if (it.kind == Is::Argument || it.kind == Is::Memory)
      assumed = terms_.both(assumed, terms_.negation(it.condition));
  }
  // The calls that succeed are proven, whatever stays in doubt here.
  Outcome own;
  find_fault(pair, assumed, {acceptance(terms_, pair.native, pair.compat)}, own);
  outcome.fault = std::move(own.fault);
  outcome.may_accept_more |= own.doubt.has_value();
  if (!outcome.missing_state_test) outcome.missing_state_test = std::move(own.missing_state_test);
}

bool Prover::asks_to_follow(const std::string& name, const Pair& pair, Outcome& outcome,
                            bool is_of_member) {
  if (followed_.contains(name)) return false;
  for (const Trace* trace : {&pair.native, &pair.compat}) {
    const auto event = std::ranges::find(trace->events, name, &symbolic::Event::name);
    if (event == trace->events.end()) continue;
    const bool is_member = name.starts_with(".");
    // Whether a member that is not converted matters is worth another file of the tree.
    const Reach reach = is_of_member ? Reach::Tree : Reach::Module;
    if (!is_member && !(event->function && linker_.definition(event->function, reach)))
      return false;
    outcome.to_follow.push_back(name);
    return true;
  }
  return false;
}

/// Sets the outcome's fault if one of the candidates is one, or else its doubt if one may be.
bool Prover::find_fault(const Pair& pair, Term assumed, std::vector<Difference> candidates,
                        Outcome& outcome) {
  const auto note_doubt = [&](Proof proof) {
    if (!outcome.doubt) outcome.doubt = std::move(proof);
  };
  for (unsigned tries = 0; !candidates.empty(); ++tries) {
    Term any = terms_.truth(false);
    for (const Difference& it : candidates) any = terms_.either(any, it.condition);
    const Term fault = terms_.both(assumed, any);
    Answer answer = solver_.ask(fault);
    if (answer.is_impossible()) return false;
    if (!answer.model || tries == max_replays) {
      note_doubt(proof_of(CallCause::TooHard, pair.compat));
      return false;
    }
    Model& model = *answer.model;
    simplify_input(fault, model);
    extend_to_replay(terms_, fault, model);
    std::optional<Proof> proof = replay(pair, model, candidates);
    if (!proof) proof = proof_of(CallCause::Unconfirmed, pair.compat);
    CallFacts& facts = proof->diagnosis.facts;
    if (pair.call.shows_runs && facts.runs.empty())
      facts.runs = printed_runs(world_, locator_, pair.reading.layout, pair.native, pair.compat,
                                candidates, &model);
    if (const Term test = proof->diagnosis.state_test) {
      assumed = terms_.both(assumed, model.holds(test) ? terms_.negation(test) : test);
      if (facts.cause == CallCause::ConvertedWithoutTest) {
        if (!outcome.missing_state_test) outcome.missing_state_test = std::move(proof);
      } else {
        note_doubt(std::move(*proof));
      }
      continue;
    }
    // Where the number names no type, the compat code may know of longs that the native hides.
    if (verdict_of(facts.cause) == CallVerdict::Misread &&
        facts.cause != CallCause::KernelAddress && !pair.call.declared && pair.reading.is_alike() &&
        copies_other_size(world_, pair.native, pair.compat))
      *proof = proof_of(CallCause::UnknownLayout, pair.compat, proof->diagnosis.where);
    const bool is_sure = verdict_of(facts.cause) != CallVerdict::Unknown;
    // A function that is given other values may still make the same of them.
    const std::string& callee = proof->diagnosis.callee;
    const bool follows =
        !callee.empty() && asks_to_follow(callee, pair, outcome, !is_sure && !facts.member.empty());
    if (is_sure && (!follows || facts.cause == CallCause::Unconverted)) {
      facts.when = sub_commands(pair, fault, model);
      proof->is_sure = !terms_.is_full();
      outcome.fault = std::move(proof);
      return true;
    }
    if (const Term missed = is_sure ? terms_.truth(true) : congruence(terms_, fault, model);
        !missed->is(1) && tries + 2 < max_replays) {
      assumed = terms_.both(assumed, missed);
      continue;
    }
    if (is_sure)
      *proof =
          proof_of(CallCause::UnfollowedDifference, pair.compat, proof->diagnosis.where, callee);
    note_doubt(std::move(*proof));
    for (const Difference& it : candidates) {
      if (it.event && model.holds(it.condition)) asks_to_follow(it.event->name, pair, outcome);
    }
    std::erase_if(candidates, [&](const Difference& it) { return model.holds(it.condition); });
  }
  return false;
}

std::optional<Proof> Prover::replay(const Pair& pair, Model& model,
                                    llvm::ArrayRef<Difference> candidates) {
  const auto again = [&](const Route& route, const Reading::Side& side, const Trace& original) {
    symbolic::Request request = request_for(route, side, pair.effort);
    request.model = &model;
    request.original = &original;
    return run(request);
  };
  const Trace native = again(native_, pair.reading.native, pair.native);
  const Trace compat = again(pair.call.route, pair.reading.compat, pair.compat);
  if (!model.holds(native.returns) || !model.holds(compat.returns) ||
      model.holds(native.succeeds) != model.holds(pair.native.succeeds))
    return std::nullopt;
  const auto is_skipped = [&](const Cell& cell) { return is_unread(cell, pair.survey_uses); };
  const std::vector<Difference> seen =
      candidates.front().kind == Is::Acceptance
          ? std::vector{acceptance(terms_, native, compat)}
          : differences(world_, {pair.reading, native, compat, is_skipped});
  std::optional<Proof> proof;
  for (const Difference& difference : seen) {
    if (std::ranges::count(candidates, difference.kind, &Difference::kind) == 0 ||
        !model.holds(difference.condition))
      continue;
    Diagnosis diagnosis =
        diagnose({world_, programs_, registers_, pair.reading, native, compat, model, pair.compat,
                  difference.kind == Is::Acceptance ? refusal_in(native, pair, model) : nullptr},
                 difference);
    // Of several signs of one fault, that which names a member says most.
    const auto worth = [](const CallFacts& facts) {
      return (verdict_of(facts.cause) != CallVerdict::Unknown) * 2 + !facts.member.empty();
    };
    if (!proof || worth(diagnosis.facts) > worth(proof->diagnosis.facts))
      proof = {std::move(diagnosis), false, false, compat.decisions, compat.frames};
    if (worth(proof->diagnosis.facts) == 3) break;
  }
  if (proof && pair.call.shows_runs)
    proof->diagnosis.facts.runs =
        printed_runs(world_, locator_, pair.reading.layout, native, compat, seen, &model);
  return proof;
}

/// The first branch of a failed replay after which the native call cannot succeed.
const symbolic::Step* Prover::refusal_in(const Trace& replayed, const Pair& pair, Model& model) {
  std::vector<std::pair<const symbolic::Step*, Term>> branches;
  Term path = terms_.both(pair.native.succeeds, pair.native.assumed);
  for (const symbolic::Step& step : replayed.replayed) {
    if (step.kind != symbolic::Step::Kind::Branch || step.term->is_constant()) continue;
    path = terms_.both(path, model.holds(step.term) ? step.term : terms_.negation(step.term));
    branches.emplace_back(&step, path);
  }
  const auto first = llvm::partition_point(
      branches, [&](const auto& it) { return !solver_.ask(it.second).is_impossible(); });
  return first == branches.end() ? nullptr : first->first;
}

/// Looks for one value of the program's that is compared with constants, and has only some of
/// those wherever the fault shows.
std::string Prover::sub_commands(const Pair& pair, Term fault, Model& model) {
  llvm::MapVector<Term, std::map<std::uint64_t, std::string>> selectors;
  for (const Trace* trace : {&pair.native, &pair.compat}) {
    for (const symbolic::Comparison& it : trace->comparisons) {
      if (!it.is_equality) continue;
      std::string& name = selectors[it.term][it.number->value];
      if (it.constant && it.constant->name) name = it.constant.name();
    }
  }
  for (auto& [selector, names] : selectors) {
    const std::string input = name_of_input(world_, pair.reading.layout, selector);
    if (input.empty() || !names.contains(model.value_of(selector)) ||
        (names.size() == 1 && names.begin()->second.empty() && names.begin()->first == 0))
      continue;
    std::map<std::uint64_t, std::string> broken;
    Term is_other = terms_.truth(true);
    Answer answer{Answer::Is::Possible, model};
    while (answer.model && broken.size() < max_sub_commands) {
      const auto found = names.find(answer.model->value_of(selector));
      if (found == names.end()) break;
      broken[found->first] =
          text("{0} == {1}", input,
               found->second.empty() ? std::to_string(found->first) : found->second);
      is_other = terms_.both(
          is_other, terms_.unequal(selector, terms_.constant(found->first, selector->width)));
      answer = solver_.ask(terms_.both(fault, is_other));
    }
    if (answer.is_impossible() && solver_.ask(terms_.both(pair.native.succeeds, is_other)).model)
      return llvm::join(llvm::make_second_range(broken), " || ");
  }
  return "";
}

}  // namespace abiparity::audit
