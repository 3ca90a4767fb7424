#include "kernel_audit/verdict/table_auditor.hpp"

#include "kernel_audit/verdict/call_facts.hpp"
#include "model/ioctl_number.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Decision;

/// A handler may serve a call itself for one kind of device, and hand every number on for another.
/// The verdict is on the first, since the hand-over is reported once for the whole handler.
Route without_hand_overs(Route route, const Dispatch& dispatch) {
  route.request.declines = [&dispatch, others = route.request.declines](code::FieldRef member,
                                                                        const code::Node& call) {
    return dispatch.hand_overs.contains(&call) || others(member, call);
  };
  return route;
}

bool enters(llvm::ArrayRef<symbolic::Frame> frames, code::SymbolRef function) {
  return llvm::any_of(frames, [&](const symbolic::Frame& frame) {
    return frame.function && frame.function.name() == function.name();
  });
}

/// The 32-bit call is taken to the case of another ioctl.
bool find_other_call(Proof& proof, const Ioctl& ioctl, const IoctlList& list) {
  const auto was_taken = [&](const Ioctl& it) {
    return llvm::any_of(proof.decisions, [&](const Decision& decision) {
      return decision.matches && decision.where.is_at(it.where);
    });
  };
  // A line that looks numbers up in a table is the place of many.
  const auto other = llvm::find_if(list.ioctls, [&](const Ioctl& it) {
    return was_taken(it) && llvm::none_of(list.ioctls, [&](const Ioctl& next) {
             return next.where.is_at(it.where) && (next.number ^ it.number) & identity_bits;
           });
  });
  if (was_taken(ioctl) || other == list.ioctls.end() ||
      !((other->number ^ ioctl.number) & identity_bits))
    return false;
  const auto first = llvm::find_if(proof.decisions, std::mem_fn(&Decision::matches));
  proof.diagnosis = {{.cause = CallCause::WrongNumber,
                      .other = other->name,
                      .other_number = other->number,
                      .witness = proof.diagnosis.facts.witness,
                      .runs = proof.diagnosis.facts.runs},
                     first->where};
  return true;
}

/// Says why a number finds no taker.
void explain_refusal(Proof& proof, const Ioctl& ioctl, const UserCall& call, const IoctlList& list,
                     ProgramView& programs, const std::vector<AbiPair>& pairs) {
  CallFacts& facts = proof.diagnosis.facts;
  facts = {.cause = call.number == ioctl.number ? CallCause::MissingCase : CallCause::NumberDiffers,
           .witness = facts.witness,
           .runs = facts.runs};
  // The last switch that did not know the number is where a case is missing.
  for (const Decision& decision : proof.decisions) {
    if (!proof.diagnosis.where.file || (decision.switch_line && !decision.matches) ||
        decision.matches || decision.where.is_at(ioctl.where))
      proof.diagnosis.where = decision.where;
  }
  if (call.declared && facts.cause != CallCause::MissingCase) {
    facts.user_record = call.declared->user.type.record;
    facts.kernel_record = call.declared->kernel.type.record;
    if (facts.kernel_record) facts.type = facts.kernel_record->name;
  }

  // A case that no program's number matches was meant for this one. The nearest is the likeliest.
  const auto is_sent = [&](std::uint32_t number) {
    return llvm::any_of(list.ioctls, [&](const Ioctl& it) {
      if ((it.number ^ number) & identity_bits) return false;
      return it.number == number || llvm::any_of(pairs, [&](AbiPair pair) {
               return user_call(programs, it, {pair, false}).number == number ||
                      user_call(programs, it, {pair, true}).number == number;
             });
    });
  };
  const symbolic::Comparison* nearest = nullptr;
  const auto distance = [&](const symbolic::Comparison* it) {
    const auto other = static_cast<std::uint32_t>(it->constant->value);
    return (ioctl_size(other) ^ ioctl_size(call.number)) * 8 + ((other ^ call.number) >> 29);
  };
  for (const symbolic::Comparison& it : list.dispatch.compat_cases) {
    const auto number = static_cast<std::uint32_t>(it.constant->value);
    if (!((number ^ call.number) & identity_bits) && !is_sent(number) &&
        (!nearest || distance(&it) < distance(nearest)))
      nearest = &it;
  }
  if (!nearest || (facts.cause == CallCause::MissingCase && distance(nearest) >= 8)) return;
  const code::ConstantRef constant = nearest->constant;
  facts.cause = CallCause::WrongNumber;
  facts.other = constant.name();
  facts.other_number = constant->value;
  const bool is_spelled_out =
      llvm::StringRef(facts.other).starts_with("_IO") || constant->takes_arguments;
  proof.diagnosis.where = is_spelled_out
                              ? symbolic::Where{nearest->where.file, nearest->where.place}
                              : symbolic::Where{constant.file, constant->definition};
  const code::TypeRef twin = constant.type(constant->measured);
  facts.kernel_record =
      distance(nearest) >= 8 && twin ? programs.as_in_kernel(twin).type.record : nullptr;
  if (facts.kernel_record) facts.twin = facts.kernel_record->name;
  if (!facts.kernel_record) facts.user_record = nullptr;
}

}  // namespace

TableAuditor::TableAuditor(Linker& linker, Locator& locator, const std::vector<AbiPair>& pairs,
                           std::vector<std::string> user_flags, std::string shown)
    : linker_(linker),
      locator_(locator),
      pairs_(pairs),
      programs_(pairs, std::move(user_flags), locator),
      shown_(std::move(shown)) {}

CallFacts TableAuditor::facts_from(Proof proof, const Table& table,
                                   const symbolic::Where& fallback) {
  CallFacts facts = located_facts(std::move(proof), locator_, fallback);
  facts.table = table.owner.name();
  facts.slot = table.kind->compat;
  facts.pass_through = table.kind->pass_through;
  return facts;
}

std::optional<CallFacts> TableAuditor::judge(Proofs& proofs, const Table& table, const Ioctl& ioctl,
                                             const IoctlList& list, Program program,
                                             bool declines) {
  const UserCall call = user_call(programs_, ioctl, program);
  Route way = route(linker_, table, program.pair.user->name, call.number);
  if (declines) way = without_hand_overs(std::move(way), list.dispatch);
  const bool counts_bytes = ioctl.constant && ioctl.constant->takes_arguments && !call.declared;
  Proof proof = proofs.prove({way, program, call.declared, counts_bytes, ioctl.name == shown_});
  if (proof.is_retired) return std::nullopt;

  CallCause& cause = proof.diagnosis.facts.cause;
  const bool differs = verdict_of(cause) == CallVerdict::Rejected ||
                       verdict_of(cause) == CallVerdict::Misread ||
                       cause == CallCause::UnfollowedDifference;
  symbolic::Where fallback = ioctl.where;
  if (way.is_taken) {
    cause = CallCause::NumberTaken;
  } else if (proof.is_turned_away && !table.compat && !enters(proof.frames, table.native) &&
             !table.kind->falls_back) {
    cause = CallCause::NoHandler;
    proof.diagnosis.where = fallback = {table.file, table.native_place};
  } else if (differs && !find_other_call(proof, ioctl, list) && proof.is_turned_away) {
    explain_refusal(proof, ioctl, call, list, programs_, pairs_);
  } else if (cause == CallCause::Agrees && call.number != ioctl.number) {
    cause = CallCause::Converted;
  }
  CallFacts facts = facts_from(std::move(proof), table, fallback);
  facts.name = ioctl.name;
  facts.user_number = call.number;
  facts.kernel_number = ioctl.number;
  return facts;
}

bool TableAuditor::reaches_handler(const Table& table, const Ioctl& ioctl,
                                   const Dispatch& dispatch) {
  symbolic::World world(pairs_.front().kernel->big_endian);
  for (const AbiPair pair : pairs_) {
    for (const bool has_wide_time : {false, true}) {
      Route way = route(linker_, table, pair.user->name,
                        user_call(programs_, ioctl, {pair, has_wide_time}).number);
      way.request.arguments = {world.terms.constant(way.command, 32), nullptr};
      way.request.effort = {.appetite = symbolic::Appetite::Dispatch, .steps = 2000};
      way.request.followed = &dispatch.functions;
      if (!enters(symbolic::run(world, linker_, way.request).frames, table.native)) return false;
    }
  }
  return true;
}

void TableVerdicts::drop_claimed(CoreShare share) {
  std::erase_if(calls, [&](const AuditedCall& call) {
    return !core.empty() && share.claims->is_claimed_before(core + call.facts.name, share.rank);
  });
}

TableVerdicts TableAuditor::audit(const Table& table, CoreShare share,
                                  const std::set<std::string>& skipped) {
  TableVerdicts verdicts;
  const code::SymbolRef handler = linker_.definition(table.native, Reach::Tree);
  const bool is_cores =
      handler && handler.file != table.file && !linker_.share_module(*handler.file, *table.file);
  if (is_cores && share.claims)
    verdicts.core = text("{0} {1} ", table.native.name(), table.compat ? table.compat.name() : "");
  const auto is_known = [&](const std::string& name) {
    return skipped.contains(name) ||
           (!verdicts.core.empty() &&
            share.claims->is_claimed_before(verdicts.core + name, share.rank));
  };
  const auto is_in_core = [&](const Ioctl& ioctl) {
    return is_cores && !linker_.share_module(*ioctl.where.file, *table.file) &&
           linker_.share_module(*ioctl.where.file, *handler.file);
  };
  const auto claim = [&](const Ioctl& ioctl) {
    if (!verdicts.core.empty()) share.claims->claim(verdicts.core + ioctl.name, share.rank);
  };

  const IoctlList list = list_ioctls(linker_, programs_, table, pairs_, is_known);
  // A table that a 32-bit call does not get through is at fault itself.
  for (const Ioctl& ioctl : list.ioctls) {
    if (is_in_core(ioctl) && (table.compat || reaches_handler(table, ioctl, list.dispatch)))
      claim(ioctl);
  }
  llvm::append_range(verdicts.reached, list.dispatch.reached);
  if (list.gap || list.has_nameless) {
    Proof doubt{list.gap ? diagnose(*list.gap, linker_)
                         : Diagnosis{{.cause = CallCause::NoNumbers}}};
    verdicts.unlisted = facts_from(std::move(doubt), table, {table.file, table.native_place});
    verdicts.unlisted->name = table.native.name() + "()";
  }
  for (const Ioctl& ioctl : list.ioctls) {
    if (is_known(ioctl.name)) continue;
    bool is_shared = is_in_core(ioctl);
    const std::size_t first = verdicts.calls.size();
    // If only a hand-over can serve it, that is what the verdict is on.
    for (const bool declines : {true, false}) {
      if (verdicts.calls.size() > first || (!declines && list.dispatch.hand_overs.empty()))
        continue;
      Route native = route(linker_, table, "", ioctl.number);
      if (!native.missing_core.empty()) native.request.handlers = {table.native};
      if (declines) native = without_hand_overs(std::move(native), list.dispatch);
      Proofs proofs(linker_, programs_, locator_, native, &list.dispatch);
      for (const AbiPair pair : pairs_) {
        std::optional<CallFacts> facts = for_either_time(programs_, pair, [&](Program program) {
          return judge(proofs, table, ioctl, list, program, declines);
        });
        if (!facts) continue;
        is_shared &= facts->cause != CallCause::NoHandler;
        verdicts.calls.push_back(
            {pair.name(), table.native.name(), locator_.brief(*ioctl.where.file, ioctl.where.place),
             locator_.name_of(is_shared ? handler.file->path : table.file->path),
             std::move(*facts)});
      }
    }
    if (is_shared) claim(ioctl);
  }
  return verdicts;
}

std::vector<AuditedCall> TableAuditor::audit(const Stream& stream) {
  const Table& table = stream.table;
  const code::SymbolRef handler = linker_.definition(table.native, Reach::Module);
  if (!handler) return {};
  Proofs proofs(linker_, programs_, locator_, route(linker_, stream, ""), nullptr);
  if (!proofs.prover(*pairs_.front().kernel).moves_record()) return {};
  std::vector<AuditedCall> calls;
  for (const AbiPair pair : pairs_) {
    std::optional<CallFacts> facts =
        for_either_time(programs_, pair, [&](Program program) -> std::optional<CallFacts> {
          Proof proof = proofs.prove({.route = route(linker_, stream, pair.user->name),
                                      .program = program,
                                      .shows_runs = stream.kind->name == shown_});
          if (proof.is_retired) return std::nullopt;
          return facts_from(std::move(proof), table, {handler.file, handler->place});
        });
    if (!facts) continue;
    facts->name = stream.kind->name;
    facts->kind = CallKind::Stream;
    calls.push_back({pair.name(), handler.name(), locator_.brief(*handler.file, handler->place),
                     locator_.name_of(table.file->path), std::move(*facts)});
  }
  return calls;
}

}  // namespace abiparity::audit
