#include "kernel_audit/verdict/prover.hpp"

#include "kernel_audit/verdict/printed_runs.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Answer;
using symbolic::Appetite;
using symbolic::Effort;
using symbolic::Gap;
using symbolic::Model;
using symbolic::Term;
using symbolic::Trace;

constexpr unsigned max_readings = 48;
/// How often the runs are made again, to follow the functions in which they may differ.
constexpr unsigned max_refinements = 6;
/// The bounds on loops that are tried in turn, while the runs stay cheap.
constexpr unsigned turn_bounds[] = {3, 17, 130};
constexpr Effort full_effort{Appetite::Records, turn_bounds[0], 120'000, 400'000};
constexpr std::size_t cheap_steps = 20'000;
constexpr std::uint32_t cheap_terms = 30'000;
/// No further round is begun for a call that has made so many terms.
constexpr std::size_t max_terms = 300'000;
/// Beyond so many terms, the solver is not asked whether a working call can ever succeed.
constexpr std::size_t few_terms = 20'000;

/// The records of the program's that a run uses, and that may have another layout on each side.
std::set<std::string> wide_records_in(const RegionUses& uses) {
  std::set<std::string> names;
  for (const RegionUse& use : llvm::make_second_range(uses)) {
    for (const Sighting& it : use.sightings) {
      const code::TypeRef type = it.view->type;
      if (it.view->is_accessed && type->is_public && type->is_wide) names.insert(type_name(type));
    }
  }
  return names;
}

}  // namespace

Proof proof_of(CallCause cause, const Trace& trace, symbolic::Where where, std::string other) {
  return {{{.cause = cause, .other = std::move(other)}, where},
          false,
          false,
          trace.decisions,
          trace.frames};
}

Prover::Prover(Linker& linker, ProgramView& programs, Locator& locator, Route native,
               const Dispatch* dispatch, bool is_big_endian)
    : linker_(linker),
      programs_(programs),
      locator_(locator),
      native_(std::move(native)),
      dispatch_(dispatch),
      world_(is_big_endian),
      terms_(world_.terms),
      solver_(terms_) {
  pin(world_, native_.pins);
  registers_.argument = value_in(terms_, argument_register);
  registers_.others = native_.registers;
  if (llvm::is_contained(native_.roles, Role::Length))
    registers_.length = value_in(terms_, {"count"});
  registers_.region = world_.object_behind(registers_.argument, symbolic::Object::Kind::Program);
  if (dispatch) followed_ = dispatch->functions;
}

Reading::Side Prover::plain_input() {
  Reading::Side side{terms_.resize(registers_.argument, 64),
                     registers_.length ? terms_.resize(registers_.length, 64) : nullptr};
  for (const Register& other : registers_.others)
    side.others.push_back(wide_value_in(terms_, other));
  return side;
}

symbolic::Request Prover::request_for(const Route& route, const Reading::Side& side,
                                      Effort effort) {
  symbolic::Request request = route.request;
  for (const Role role : route.roles) {
    const Term values[] = {nullptr, terms_.constant(route.command, 32), side.argument, side.length};
    request.arguments.push_back(values[static_cast<int>(role)]);
  }
  for (const auto [index, part] : route.operands)
    request.arguments.push_back(part_of(terms_, side.others[index], part));
  if (dispatch_) request.commands = {native_.command, route.command};
  const auto is_behind_argument = [&](const auto& it) { return it.region == registers_.region; };
  if (!request.caller.empty() && survey_ && llvm::none_of(survey_->references, is_behind_argument))
    request.number_argument = side.argument;
  request.program = side.memory;
  request.effort = effort;
  request.followed = &followed_;
  request.self_lookups = &self_lookups_;
  request.watched = dispatch_ ? &dispatch_->tests : nullptr;
  return request;
}

Trace Prover::run(const symbolic::Request& request) {
  Trace trace = symbolic::run(world_, linker_, request);
  asks_abi_ |= trace.asks_abi;
  return trace;
}

const Trace& Prover::survey() {
  if (survey_) return *survey_;
  survey_ = run(request_for(native_, plain_input(), first_effort_));
  if (!survey_->is_exhausted) return *survey_;
  first_effort_ = {.appetite = Appetite::Least, .loop_steps = 2000, .steps = 600'000};
  return *(survey_ = run(request_for(native_, plain_input(), first_effort_)));
}

bool Prover::is_worn() const {
  return terms_.size() > max_terms / 3 || terms_.is_full() || solver_.is_worn();
}

bool Prover::moves_record() {
  const RegionUses uses = region_uses(world_, survey());
  return llvm::any_of(llvm::make_second_range(uses), [](const RegionUse& use) {
    return llvm::any_of(use.sightings, [](const Sighting& it) {
      const code::TypeRef type = it.view->type;
      return it.copied && (type->is_record() || type->is_wide) && it.copied->high >= type->size;
    });
  });
}

Reading Prover::reading_of(const CompatCall& call, const Trace& survey, const RegionUses& uses,
                           const Trace* compat, unsigned elements, bool fixes_lengths,
                           Choices& choices) {
  const code::File& home = *native_.request.home;
  const auto is_used = [&](const std::string& arm, const std::string& record,
                           const std::string& member) {
    for (const Trace* trace : {&survey, compat}) {
      if (trace && llvm::any_of(trace->views, [&](const symbolic::View& it) {
            return it.arm && arm_name(it.arm) == arm;
          }))
        return true;
    }
    return linker_.is_in_tree(home) ? is_read_in(home, record, member)
                                    : linker_.reads_member(home, record, member);
  };
  Layout layout = lay_out({programs_, call.program, uses, registers_.region, call.declared,
                           call.counts_bytes, elements, is_used},
                          choices);
  for (const code::TypeRef type : layout.types) {
    if (std::ranges::count(types_, type.entry, &code::TypeRef::entry) == 0) types_.push_back(type);
  }
  Reading reading =
      read_as(world_, std::move(layout), registers_, survey, uses, fixes_lengths, choices);
  if (native_.command != call.route.command)
    reading.equivalents.emplace_back(native_.command, call.route.command);
  return reading;
}

bool Prover::is_unread(const Cell& cell, const RegionUses& uses) {
  if (cell.member.empty()) return false;
  // Where the kernel has a record of its own for the program's, the names say nothing.
  const bool is_kernels_too =
      llvm::any_of(llvm::make_second_range(uses), [&](const RegionUse& use) {
        return llvm::any_of(use.sightings, [&](const Sighting& it) {
          return type_name(it.view->type) == cell.type;
        });
      });
  return (is_kernels_too || cell.is_padding) &&
         !linker_.reads_member(*native_.request.home, cell.holder, cell.member);
}

Proof Prover::doubt(const Gap& gap, const Trace& trace) {
  return {diagnose(gap, linker_), false, false, trace.decisions, trace.frames};
}

/// For a 32-bit call that cannot succeed. `compat` is null if it reaches no handler.
Proof Prover::turned_away(const CompatCall& call, const Trace* compat) {
  const Trace& native = survey();
  Proof proof = proof_of(CallCause::MissingCase, compat ? *compat : Trace());
  proof.is_turned_away = true;
  Answer answer = solver_.ask(terms_.both(native.succeeds, native.assumed));
  proof.is_retired = answer.is_impossible() && !native.is_exhausted && native.is_cut->is(0);
  Model model = answer.model.value_or(Model(terms_.is_big_endian()));
  Witness& witness = proof.diagnosis.facts.witness.emplace(Witness{.compat = symbolic::declined});
  if (compat) {
    symbolic::Request request = request_for(call.route, plain_input(), first_effort_);
    request.model = &model;
    request.original = compat;
    witness.compat = static_cast<std::int32_t>(model.value_of(run(request).result));
  }
  if (answer.model) {
    Choices choices;
    const Reading reading = reading_of(call, native, region_uses(world_, native), compat,
                                       first_effort_.turns, true, choices);
    simplify_input(terms_.both(native.succeeds, native.assumed), model);
    witness.whole_input = input_of(world_, registers_, reading, native, model);
  }
  if (call.shows_runs && compat)
    proof.diagnosis.facts.runs = printed_runs(world_, locator_, {}, native, *compat, {}, nullptr);
  return proof;
}

/// Compat code may first offer every number to a callback, as the native code does with those that
/// it does not know. If the native code serves this one itself, the callback is taken to decline.
std::optional<CompatCall> Prover::without_hand_overs(const CompatCall& call, const Trace& compat) {
  const auto offers = [](const Gap& it) {
    return it.kind == Gap::Kind::Pointer && it.takes_command;
  };
  if (!dispatch_ || dispatch_->hand_overs.empty() || llvm::any_of(survey().gaps, offers) ||
      llvm::none_of(compat.gaps, offers))
    return std::nullopt;
  Route stranger = call.route;
  stranger.command = ~stranger.command;
  llvm::DenseSet<const code::Node*> sites;
  for (const Gap& gap : run(request_for(stranger, plain_input(), {Appetite::Dispatch})).gaps) {
    if (offers(gap)) sites.insert(gap.call);
  }
  if (llvm::none_of(compat.gaps, [&](const Gap& it) { return sites.contains(it.call); }))
    return std::nullopt;
  CompatCall result = call;
  result.route.request.declines = [sites, others = call.route.request.declines](
                                      code::FieldRef member, const code::Node& site) {
    return sites.contains(&site) || others(member, site);
  };
  return result;
}

Proof Prover::prove(const CompatCall& call) {
  Proof proof = decide(call);
  if (terms_.is_full() && !proof.is_sure) proof = proof_of(CallCause::TooLong, Trace());
  if (!proof.is_retired && verdict_of(proof.diagnosis.facts.cause) <= CallVerdict::Translated) {
    doubt_flattened_records(call, proof);
    doubt_kept_addresses(call, proof);
  }
  proof.types = types_;
  proof.asks_abi = asks_abi_;
  return proof;
}

/// Most compat handlers only pass the call on, and then the survey is their run too.
Trace Prover::plain_run(const Route& route) {
  const Trace& native = survey();
  symbolic::Request request = request_for(route, plain_input(), first_effort_);
  if (!native.asks_width && native_.request.handlers.size() == 1 &&
      route.command == native_.command)
    request.known_start = &native.start;
  Trace own = run(request);
  if (!own.known_result) return own;
  if (own.result == terms_.resize(own.known_result, 32) && own.returns->is(1) &&
      own.events.empty() && own.state.empty() && own.references.empty() && own.gaps.empty()) {
    Trace same = native;
    same.asks_width = own.asks_width;
    return same;
  }
  request.known_start = nullptr;
  return run(request);
}

Proof Prover::decide(const CompatCall& call) {
  const Trace& native = survey();
  if (native.fails_for_any_argument() && !native.is_exhausted) return {.is_retired = true};
  if (!call.route.missing_core.empty())
    return proof_of(CallCause::NoSource, Trace(), {}, call.route.missing_core);
  if (call.route.request.handlers.empty()) return turned_away(call, nullptr);

  const auto [entry, is_new] = plain_runs_.try_emplace(call.route.command);
  if (is_new || entry->second.asks_width) entry->second = plain_run(call.route);
  const Trace& compat = entry->second;
  if (const std::optional<CompatCall> served = without_hand_overs(call, compat)) {
    plain_runs_.erase(entry);
    Proof proof = decide(*served);
    plain_runs_.erase(call.route.command);
    return proof;
  }
  if (compat.succeeds->is(0) && !compat.is_exhausted && compat.is_cut->is(0) &&
      compat.gaps.empty() && !native.succeeds->is(0))
    return turned_away(call, &compat);
  for (const Trace* trace : {&native, &compat}) {
    if (trace->is_exhausted) return doubt(trace->gaps.back(), *trace);
  }

  const RegionUses uses = region_uses(world_, native);
  Choices choices;
  const Reading reading =
      reading_of(call, native, uses, &compat, first_effort_.turns, true, choices);
  const bool is_plain = reading.is_alike() && !choices.advance() && !reading.layout.unplaced &&
                        !reading.layout.is_too_large && native.taken_as_handles.empty() &&
                        !native.succeeds->is(0) && native.unreached.empty();
  const Reading plain{.equivalents = reading.equivalents};
  if (!is_plain || !differences(world_, {plain, native, compat, [](const Cell&) { return false; },
                                         /*wants_any=*/true})
                        .empty())
    return prove_in_full(call);

  Proof proof = proof_of(CallCause::Agrees, compat);
  if (!native.is_cut->is(0)) proof.diagnosis.facts.turns = first_effort_.turns;
  const Term succeeds = terms_.both(native.succeeds, native.assumed);
  if (terms_.size() < few_terms && solver_.ask(succeeds).is_impossible()) {
    if (!native.is_cut->is(0)) return prove_in_full(call);
    proof.is_retired = true;
  }
  for (const Gap& gap : compat.gaps) {
    if (proof.is_retired || (terms_.size() < few_terms &&
                             solver_.ask(terms_.both(succeeds, gap.guard)).is_impossible()))
      continue;
    proof = doubt(gap, compat);
    break;
  }
  if (call.shows_runs)
    proof.diagnosis.facts.runs =
        printed_runs(world_, locator_, reading.layout, native, compat, {}, nullptr);
  return proof;
}

Proof Prover::prove_in_full(const CompatCall& call) {
  const llvm::StringSet<> followed_before = followed_;
  Effort effort = full_effort;
  bool fixes_lengths = true;
  bool is_sure = false;
  std::optional<Outcome> best;
  for (unsigned refinements = 0, bound = 0;;) {
    const std::size_t terms_before = terms_.size();
    Outcome outcome = judge(call, effort, fixes_lengths);
    if (outcome.is_exhausted && !best && effort.appetite > Appetite::Least) {
      effort.appetite = static_cast<Appetite>(static_cast<int>(effort.appetite) - 1);
      effort.loop_steps /= 4;
      continue;
    }
    const bool is_undecided =
        outcome.doubt && outcome.doubt->diagnosis.facts.cause == CallCause::TooHard;
    const bool has_outgrown_layout =
        bound > 0 && outcome.doubt &&
        outcome.doubt->diagnosis.facts.cause == CallCause::UnknownLayout;
    // A bound that was proven stands, although a higher one is out of reach.
    if (best && !best->fault &&
        (outcome.is_exhausted || ((is_undecided || has_outgrown_layout || terms_.is_full()) &&
                                  !best->doubt && best->can_succeed)) &&
        !(outcome.fault && outcome.fault->is_sure)) {
      effort.turns = turn_bounds[bound -= bound > 0];
      break;
    }
    if (best && best->fault &&
        (terms_.is_full() || ((outcome.is_exhausted || is_undecided) && !outcome.fault))) {
      // What the functions that were passed over make of the input is still open.
      if (best->fault->diagnosis.facts.member.empty() &&
          best->fault->diagnosis.facts.cause == CallCause::LostMember)
        best->fault = proof_of(CallCause::TooHard, plain_runs_.at(call.route.command));
      break;
    }
    best = std::move(outcome);
    is_sure = !terms_.is_full();
    if (best->is_exhausted || terms_.size() > max_terms || (is_undecided && !best->fault)) break;
    if (best->fault) {
      // A function that was not followed may turn the witness away.
      if (effort.appetite != Appetite::Records || !best->has_unfollowed_input ||
          best->fault->is_turned_away)
        break;
      effort.appetite = Appetite::All;
    } else if ((!best->can_succeed || !best->unreached.empty()) && best->fixes_lengths) {
      fixes_lengths = false;
    } else if (!best->can_succeed && best->is_bounded && !effort.lets_state_change) {
      effort.lets_state_change = true;
    } else if (!best->to_follow.empty() && ++refinements <= max_refinements) {
      for (const std::string& name : best->to_follow) followed_.insert(name);
    } else if (!best->doubt && best->is_bounded && best->needs_turns && best->steps < cheap_steps &&
               terms_.size() - terms_before < cheap_terms / 4 &&
               bound + 1 < std::size(turn_bounds)) {
      effort.turns = turn_bounds[++bound];
      terms_.allow_only(cheap_terms);
    } else {
      break;
    }
  }
  followed_ = followed_before;
  terms_.allow_all();

  const Trace& native = survey();
  Proof proof = proof_of(best->is_converted ? CallCause::Converted : CallCause::Agrees,
                         plain_runs_.at(call.route.command));
  if (!best->doubt) best->doubt = std::move(best->doubt_beyond_bound);
  if (best->fault || best->doubt) {
    proof = std::move(best->fault ? *best->fault : *best->doubt);
  } else if (!best->can_succeed && !native.taken_as_handles.empty()) {
    const symbolic::Comparison& use = native.taken_as_handles.front();
    proof = proof_of(CallCause::WideHandle, native, use.where);
    const auto address = static_cast<std::int64_t>(use.number->high);
    proof.diagnosis.facts.witness = {
        {}, Witness::Shows::Argument, "", address, address & UINT32_MAX};
  } else if (!best->can_succeed) {
    proof = proof_of(best->is_bounded ? CallCause::TooManyTurns : CallCause::UnknownLayout, native);
    proof.is_retired = !best->is_bounded &&
                       solver_.ask(terms_.both(native.succeeds, native.assumed)).is_impossible();
  } else if (best->missing_state_test) {
    proof = std::move(*best->missing_state_test);
  } else if (best->slack && !best->is_converted) {
    proof.diagnosis = std::move(*best->slack);
  }
  proof.is_sure |= is_sure && best->can_succeed;
  if (best->is_bounded && !best->fault) proof.diagnosis.facts.turns = effort.turns;
  proof.diagnosis.facts.may_accept_more = best->may_accept_more && !best->fault && !best->doubt;
  if (proof.diagnosis.facts.runs.empty()) proof.diagnosis.facts.runs = std::move(best->runs);
  return proof;
}

Prover::Outcome Prover::judge(const CompatCall& call, Effort effort, bool fixes_lengths) {
  Outcome outcome;
  const auto is_exhausted = [&](const Trace& trace) {
    outcome.steps = std::max(outcome.steps, trace.steps);
    if (trace.is_exhausted) outcome.doubt = doubt(trace.gaps.back(), trace);
    return outcome.is_exhausted = trace.is_exhausted;
  };
  const Trace survey = run(request_for(native_, plain_input(), effort));
  if (is_exhausted(survey)) return outcome;
  const RegionUses uses = region_uses(world_, survey);
  outcome.unreached = wide_records_in(uses);
  Choices choices;
  unsigned count = 0;
  do {
    const Reading reading = reading_of(call, survey, uses, &plain_runs_.at(call.route.command),
                                       effort.turns + 1, fixes_lengths, choices);
    const symbolic::View* unplaced = reading.layout.unplaced;
    if (reading.layout.is_too_large || ++count > max_readings) {
      outcome.doubt = proof_of(CallCause::UnknownLayout, survey);
      break;
    }
    if (unplaced && !outcome.doubt) {
      outcome.doubt = proof_of(CallCause::UnknownLayout, survey, unplaced->where);
      outcome.doubt->diagnosis.facts.type = type_name(unplaced->type);
    }
    const Trace native = run(request_for(native_, reading.native, effort));
    if (is_exhausted(native)) break;
    Trace compat = run(request_for(call.route, reading.compat, effort));
    const std::size_t known_lookups = self_lookups_.size();
    for (const auto& [pointer, key] : compat.lookups) {
      if (!native.lookups.contains(pointer)) self_lookups_.insert(pointer);
    }
    if (self_lookups_.size() > known_lookups)
      compat = run(request_for(call.route, reading.compat, effort));
    if (is_exhausted(compat)) break;
    outcome.fixes_lengths |= reading.fixes_lengths;
    const RegionUses native_uses = region_uses(world_, native);
    for (const std::string& name : wide_records_in(native_uses)) outcome.unreached.erase(name);
    std::optional<Proof> earlier = std::exchange(outcome.fault, std::nullopt);
    judge({call, reading, effort, native, compat, uses, native_uses}, outcome);
    // The sub-commands of all broken readings are named together.
    if (earlier && outcome.fault) {
      std::string& when = earlier->diagnosis.facts.when;
      const std::string& more = outcome.fault->diagnosis.facts.when;
      if (when.find(more) == std::string::npos) when += " || " + more;
      if (more.empty()) when.clear();
    }
    if (earlier) outcome.fault = std::move(earlier);
    if (!outcome.fault && outcome.doubt &&
        outcome.doubt->diagnosis.facts.cause == CallCause::TooHard)
      break;
  } while (choices.advance() && (!outcome.fault || (!outcome.fault->diagnosis.facts.when.empty() &&
                                                    terms_.size() <= max_terms)));
  return outcome;
}

}  // namespace abiparity::audit
