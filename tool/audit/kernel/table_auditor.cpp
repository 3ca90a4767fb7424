#include "audit/kernel/table_auditor.hpp"

#include "audit/kernel/rejection.hpp"

namespace abiparity::audit {
namespace {

Caller caller_of(AbiPair pair) {
  if (pair.user->name == "i386") return Caller::I386;
  return pair.user->name == "x32" ? Caller::X32 : Caller::Arm;
}

bool copies_record(const Trace& trace) {
  return llvm::any_of(trace.transfers, [&](const Transfer& transfer) {
    const Region::Kind kind = trace.regions[transfer.span.region].kind;
    const auto is_struct = [](const View& view) { return view.type && view.type->is_record(); };
    return (kind == Region::Kind::Argument || kind == Region::Kind::Tail) &&
           (is_struct(transfer.span.copied) || is_struct(transfer.span.accessed));
  });
}

/// A handler may serve a call itself for one kind of device, and hand every number on for another.
/// The verdict is on the first, since the hand-over is reported once for the whole handler.
Trace without_hand_overs(Trace trace, const IoctlList& list) {
  if (!trace.last_match() || trace.transfers.empty()) return trace;
  std::erase_if(trace.gaps, [&](const Gap& gap) {
    return llvm::any_of(list.hand_overs, [&](const Where& place) {
      return place.file == gap.where.file && place.place.line == gap.where.place.line;
    });
  });
  return trace;
}

}  // namespace

TableAuditor::TableAuditor(Linker& linker, Locator& locator, const std::vector<AbiPair>& pairs)
    : linker_(linker),
      locator_(locator),
      pairs_(pairs),
      programs_(pairs, [&locator](const code::File& file, code::Place place) {
        return locator.brief(file, place);
      }) {}

CallFacts TableAuditor::facts_from(Judgement judgement, const Table& table, const Trace& native,
                                   const Trace& compat) {
  CallFacts facts = std::move(judgement.facts);
  if (facts.cause == CallCause::Agrees || facts.cause == CallCause::Converted) return facts;
  Where where = judgement.where;
  if (!where.file || !where.place.line) where = {table.file, table.native_place};
  facts.location = verdict_of(facts.cause) == CallVerdict::Unknown
                       ? locator_.brief(*where.file, where.place)
                       : locator_.quoted(*where.file, where.place);
  const Trace& trace = judgement.is_in_native_trace ? native : compat;
  for (Id call = where.call; call != 0; call = trace.calls[call].caller) {
    const code::SymbolRef function = trace.calls[call].function;
    facts.path.insert(facts.path.begin(),
                      {function.name(), locator_.brief(*function.file, function->place)});
  }
  facts.table = table.owner.name();
  facts.slot = table.kind->compat;
  facts.pass_through = table.kind->pass_through;
  if (facts.cause == CallCause::NoSource) facts.compile_error = linker_.obstacle(facts.other);
  return facts;
}

Trace TableAuditor::evaluate_once(const Table& table, const Question& question) {
  const auto [entry, is_new] = compat_traces_.try_emplace({question.aim, question.command});
  if (is_new || entry->second.asks_abi) entry->second = evaluate(linker_, table, question);
  return entry->second;
}

CallFacts TableAuditor::judge(const Table& table, const Ioctl& ioctl, const IoctlList& list,
                              AbiPair pair, std::optional<Trace>& native, TableVerdicts& verdicts) {
  const UserCall call = user_call(programs_, ioctl, pair);
  std::optional<Question> question = route(linker_, table, caller_of(pair), call.number);
  Trace compat;
  const auto finish = [&](Judgement judgement) {
    if (judgement.facts.cause == CallCause::Agrees && call.number != ioctl.number) {
      judgement.facts.cause = CallCause::Converted;
    }
    CallFacts facts = facts_from(std::move(judgement), table, native ? *native : compat, compat);
    facts.name = ioctl.name;
    facts.user_number = call.number;
    facts.kernel_number = ioctl.number;
    return facts;
  };
  const auto reject = [&] {
    if (ioctl.doubt) return finish(explain_gap(*ioctl.doubt));
    const bool reaches_driver = llvm::any_of(compat.calls, [&](const Call& step) {
      return step.function && step.function.name() == table.native.name();
    });
    if (!table.compat && !reaches_driver && !table.kind->falls_back)
      return finish({{.cause = CallCause::NoHandler}});
    Judgement judgement =
        explain_rejection(programs_, compat, call.number, ioctl.number, list.names);
    if (call.declared && judgement.facts.cause != CallCause::MissingCase) {
      const Shape& shape = *call.declared;
      if (shape.kernel.type.record) judgement.facts.type = shape.kernel.type.record->name;
      judgement.facts.user_record = shape.user.type.record;
      if (!judgement.facts.kernel_record) judgement.facts.kernel_record = shape.kernel.type.record;
    }
    return finish(std::move(judgement));
  };
  if (!question) return finish({{.cause = CallCause::NoSource, .other = table.kind->core.compat}});
  if (question->handlers.empty()) return reject();

  // Most rejections show without a look at the data.
  question->aim = Question::Aim::Dispatch;
  compat = evaluate_once(table, *question);
  const auto run_native = [&] {
    if (native) return;
    const Question asked = *route(linker_, table, Caller::Native, ioctl.number);
    native = without_hand_overs(evaluate(linker_, table, asked), list);
  };
  if (ioctl.succeeds && !compat.succeeds && compat.gaps.empty()) {
    // A number that is known and refused may be retired for everyone.
    if (compat.recognises_command()) run_native();
    return reject();
  }

  question->aim = Question::Aim::Ioctl;
  compat = without_hand_overs(evaluate_once(table, *question), list);
  run_native();
  if (is_rejected(*native, compat)) return reject();
  if (!compat.recognises_command() && !compat.gaps.empty())
    return finish(explain_gap(compat.gaps.front()));

  const bool counts_bytes = ioctl.constant && ioctl.constant->takes_arguments && !call.declared;
  CallFacts facts =
      finish(judge_data(programs_, pair, *native, compat, {call.declared, counts_bytes}));
  if (facts.cause == CallCause::Agrees) {
    for (const Decision& decision : compat.decisions) {
      if (!decision.matches || !decision.switch_line) continue;
      const Location entry = locator_.brief(*decision.where.file, decision.where.place);
      const std::pair key(entry.file(), decision.switch_line);
      if (!compat.transfers.empty() || !verdicts.passing_cases.contains(key))
        verdicts.passing_cases[key] = entry;
    }
  }
  return facts;
}

TableVerdicts TableAuditor::audit(const Table& table, bool skips_known) {
  TableVerdicts verdicts;
  const code::SymbolRef handler = linker_.definition(table.native, Reach::Tree);
  const bool is_cores =
      handler && handler.file != table.file && !linker_.share_module(*handler.file, *table.file);
  std::set<std::string> unshared;
  std::set<std::string>& known =
      is_cores && skips_known
          ? served_by_core_[table.native.name() + " " + (table.compat ? table.compat.name() : "")]
          : unshared;

  const IoctlList list = list_ioctls(linker_, programs_, table, pairs_);
  if (list.gap || list.ignores_command) {
    Judgement doubt =
        list.gap ? explain_gap(*list.gap) : Judgement{{.cause = CallCause::NoNumbers}};
    doubt.where.call = 0;
    verdicts.unlisted = facts_from(doubt, table, Trace(), Trace());
    verdicts.unlisted->name = table.native.name() + "()";
  }
  for (const Ioctl& ioctl : list.ioctls) {
    const bool is_drivers = !is_cores || linker_.share_module(*ioctl.where.file, *table.file);
    if (!is_drivers && known.contains(ioctl.name)) continue;
    std::optional<Trace> native;
    compat_traces_.clear();
    bool is_shared = !is_drivers;
    for (const AbiPair pair : pairs_) {
      AuditedCall call{pair.name(), table.native.name(),
                       locator_.brief(*ioctl.where.file, ioctl.where.place)};
      call.facts = judge(table, ioctl, list, pair, native, verdicts);
      // Some handlers know a number only to refuse it.
      const bool is_lost = call.verdict() == CallVerdict::Rejected;
      if (native && !(is_lost ? native->succeeds : native->may_succeed) && native->gaps.empty())
        break;
      is_shared &= call.facts.cause != CallCause::NoHandler;
      call.driver = locator_.name_of(is_shared ? handler.file->path : table.file->path);
      verdicts.calls.push_back(std::move(call));
    }
    if (is_shared) known.insert(ioctl.name);
  }
  return verdicts;
}

std::vector<AuditedCall> TableAuditor::audit(const Stream& stream) {
  const Table& table = stream.table;
  const code::SymbolRef handler = linker_.definition(table.native, Reach::Module);
  if (!handler) return {};
  Question question{.aim = Question::Aim::Stream, .handlers = {handler}};
  const Trace native = evaluate(linker_, table, question);
  if (!copies_record(native)) return {};
  std::vector<AuditedCall> calls;
  for (const AbiPair pair : pairs_) {
    question.caller = caller_of(pair);
    const Trace compat = evaluate(linker_, table, question);
    const bool is_refused = compat.transfers.empty() && compat.gaps.empty();
    CallFacts facts = facts_from(is_refused ? Judgement{{.cause = CallCause::MissingCase}}
                                            : judge_data(programs_, pair, native, compat, {}),
                                 table, native, compat);
    facts.name = stream.name;
    facts.is_stream = true;
    calls.push_back({pair.name(), handler.name(), locator_.brief(*handler.file, handler->place),
                     locator_.name_of(table.file->path), std::move(facts)});
  }
  return calls;
}

}  // namespace abiparity::audit
