#include "kernel_audit/verdict/entry_auditor.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/ir/tree_walk.hpp"
#include "kernel_audit/verdict/call_facts.hpp"
#include "kernel_audit/verdict/carried_verdicts.hpp"
#include "kernel_audit/verdict/converters.hpp"
#include "kernel_audit/verdict/entry_faults.hpp"

namespace abiparity::audit {
namespace {

/// How many other files are read for a record's twin, or for its name.
constexpr std::size_t max_side_files = 3;

std::vector<std::string> callers_in(const std::vector<AbiPair>& pairs) {
  std::vector<std::string> callers;
  callers.reserve(pairs.size());
  for (const AbiPair& pair : pairs) callers.push_back(pair.user->name);
  return callers;
}

bool works(const Proof& proof) {
  return verdict_of(proof.diagnosis.facts.cause) <= CallVerdict::Translated;
}

bool is_broken(const CallFacts& facts) {
  const CallVerdict verdict = verdict_of(facts.cause);
  return verdict == CallVerdict::Rejected || verdict == CallVerdict::Misread;
}

/// Whether a difference may be no more than the way in which the kernel serves a 32-bit caller: the
/// flag that it marks one with, the other size of a record that it converts, or a value that comes
/// from no member.
bool may_be_harmless(const Proof& proof) {
  const CallFacts& facts = proof.diagnosis.facts;
  const bool is_overrun = facts.witness && facts.witness->shows == Witness::Shows::Overrun;
  if (facts.cause == CallCause::CrossedMember && !facts.user_record && !facts.type.empty())
    return true;
  if (facts.cause == CallCause::Unconverted &&
      ((facts.member.empty() && !is_overrun) || facts.user_bytes == facts.kernel_bytes)) {
    return llvm::any_of(proof.frames, [](const symbolic::Frame& it) {
      return it.function && !it.function.file->is_built_in && asks_width(it.function);
    });
  }
  if (facts.cause != CallCause::LostMember && facts.cause != CallCause::ChangedMember) return false;
  if (facts.member.empty()) return facts.type.empty() || facts.user_record;
  const bool is_length = facts.witness && facts.witness->shows == Witness::Shows::Output &&
                         facts.witness->place.empty();
  return (facts.type.empty() && facts.member == "flags") || (is_length && !facts.twin.empty());
}

/// The core cuts a socket's address to the room that the program has for it.
bool overruns_address(const CallFacts& facts, const Entry& entry) {
  return (entry.name == "recvmsg" || entry.name == "getsockname") &&
         facts.cause == CallCause::Unconverted && facts.is_outward && facts.member.empty() &&
         facts.type.starts_with("struct sockaddr");
}

/// A fault that shows in an inline function of the kernel's is mended where that is called.
void leave_helpers(Proof& proof) {
  symbolic::Where& where = proof.diagnosis.where;
  while (where.frame != 0 && where.frame < proof.frames.size() &&
         proof.frames[where.frame].function->is_library)
    where = proof.frames[where.frame].caller;
}

/// Whether the two entries differ only in which size they name for a record that they point to.
bool names_own_size(const CallFacts& facts, code::SymbolRef native) {
  if (!facts.witness ||
      (facts.cause != CallCause::ValueRefused && facts.cause != CallCause::LostMember))
    return false;
  const std::int64_t value =
      facts.witness->inputs.size() == 1 ? facts.witness->inputs[0].value : facts.witness->native;
  return llvm::any_of(parameters_of(native), [&](const code::Slot& parameter) {
    code::TypeRef type = pointee_of(*native.file, parameter.type);
    if (type && type->kind == code::Type::Kind::Pointer) type = type.type(type->element);
    return type && type->is_record() && type->is_wide && type->size == value;
  });
}

}  // namespace

/// One sub-command, and the Prover that was last asked about it.
struct EntryAuditor::Question {
  const Entry& entry;
  const Dispatch& dispatch;
  Route native;
  bool shows_runs = false;
  bool moves_machine_state = false;
  std::optional<Prover> prover;
  const Route* last_asked = nullptr;
};

EntryAuditor::EntryAuditor(KernelBuild& build, Linker& linker, Locator& locator,
                           ProgramView& programs, const std::vector<AbiPair>& pairs,
                           IsAudited is_audited, std::string shown)
    : build_(build),
      linker_(linker),
      locator_(locator),
      programs_(programs),
      pairs_(pairs),
      is_audited_(std::move(is_audited)),
      shown_(std::move(shown)),
      callers_(callers_in(pairs)),
      is_big_endian_(pairs.front().kernel->big_endian),
      system_calls_(build, linker, callers_, is_big_endian_) {}

Expected<EntryVerdicts> EntryAuditor::audit(const code::File& file) {
  Expected<std::vector<Entry>> entries = operations_in(file, linker_, callers_, is_audited_);
  if (!entries) return entries.takeError();
  Expected<std::vector<Entry>> system_calls = system_calls_.entries_in(file, is_audited_);
  if (!system_calls) return system_calls.takeError();
  llvm::append_range(*entries, *system_calls);
  EntryVerdicts verdicts;
  for (const Entry& entry : *entries) audit(entry, verdicts);
  const CallersOf callers = [&](code::SymbolRef function) { return callers_of(function); };
  audit(records_in_messages(file, callers), file, verdicts);
  const Mapped mapped = records_in_mappings(file, linker_, callers);
  audit(mapped.records, file, verdicts);
  const bool is_in_doubt = llvm::any_of(verdicts.calls, [](const AuditedCall& it) {
    return it.facts.cause == CallCause::LostMapping;
  });
  if (mapped.lost ? !is_in_doubt : mapped.mapping && mapped.records.empty()) {
    const Carried::Use& use = mapped.lost ? *mapped.lost : *mapped.mapping;
    const Location place = locator_.brief(*use.function.file, use.place);
    const CallFacts facts{.cause = mapped.lost ? CallCause::LostMapping : CallCause::Agrees,
                          .name = "mmap",
                          .kind = CallKind::Mapping,
                          .location = place};
    for (const AbiPair& pair : pairs_) {
      verdicts.calls.push_back(
          {pair.name(), use.function.name(), place, locator_.name_of(file.path), facts});
    }
  }
  return verdicts;
}

void EntryAuditor::add_unlisted(CallFacts facts, code::SymbolRef handler, EntryVerdicts& verdicts) {
  facts.name = handler.name() + "()";
  for (const AbiPair& pair : pairs_) {
    verdicts.unlisted.push_back(
        {pair.name(), handler.name(), facts.location, locator_.name_of(handler.file->path), facts});
  }
}

std::optional<Proof> EntryAuditor::prove(Question& question, Program program) {
  const Route& route = question.entry.compat.at(program.pair.user->name);
  if (route.request.handlers.empty()) {
    const code::SymbolRef entry = route.request.native;
    return proof_of(
        question.entry.is_only_narrow ? CallCause::NoCounterpart : CallCause::UnknownRegisters,
        symbolic::Trace(), {entry.file, entry->place}, name_in_tables(entry.name()).str());
  }
  if (question.moves_machine_state && route.request.native != question.entry.handler)
    return proof_of(CallCause::MachineState, symbolic::Trace());
  const RoutePair routes{linker_, question.native, route, question.dispatch, is_big_endian_};
  if (std::optional<Proof> refusal = find_refused_mark(routes)) return refusal;

  // A Prover keeps the run of the last route, and takes it for that of the next.
  const Route* last = std::exchange(question.last_asked, &route);
  if (!last || question.prover->is_worn() || last->request.native != route.request.native ||
      last->operands != route.operands)
    question.prover.emplace(linker_, programs_, locator_, question.native, &question.dispatch,
                            is_big_endian_);
  const CompatCall call{.route = route, .program = program, .shows_runs = question.shows_runs};
  // An entry for large files or a short time_t has records of its own, at least for some commands.
  const StandIns own_records = records_of_entry(route.request.native);
  programs_.set_stand_ins(own_records);
  Proof proof = question.prover->prove(call);
  std::optional<Proof> refusal =
      proof.is_retired || proof.diagnosis.facts.cause == CallCause::RecordRefused
          ? std::nullopt
          : find_refused_size(routes, proof, programs_, program);
  programs_.set_stand_ins({});
  const CallKind kind = question.entry.kind;
  if (!refusal && !proof.is_retired && (kind == CallKind::GetOption || kind == CallKind::SetOption))
    refusal = find_wide_headers(routes, proof, kind == CallKind::GetOption);
  if (refusal) return refusal;
  // The flag is left out at first, since it makes the two runs differ in all that is handed on.
  const std::optional<Route> with_mark = marked(question.native);
  if (!works(proof) && (!own_records.empty() || (with_mark && is_broken(proof.diagnosis.facts)))) {
    Proof other = Prover(linker_, programs_, locator_, with_mark.value_or(question.native),
                         &question.dispatch, is_big_endian_)
                      .prove(call);
    if (works(other)) proof = std::move(other);
  }
  if (proof.is_retired) return std::nullopt;
  if (CallFacts& facts = proof.diagnosis.facts; may_be_harmless(proof) ||
                                                overruns_address(facts, question.entry) ||
                                                (route.request.native != question.entry.handler &&
                                                 names_own_size(facts, question.entry.handler)))
    facts = {.cause = CallCause::Unconfirmed, .runs = std::move(facts.runs)};
  // A function that no program can call is no measure for what differs from it.
  if (const code::SymbolRef entry = route.request.native; is_broken(proof.diagnosis.facts) &&
                                                          question.entry.is_only_narrow &&
                                                          entry != question.entry.handler)
    return proof_of(CallCause::NoCounterpart, symbolic::Trace(), {entry.file, entry->place},
                    name_in_tables(entry.name()).str());
  // The witness was replayed with the native length, which is not the one that is refused.
  if (std::optional<Witness>& witness = proof.diagnosis.facts.witness;
      proof.is_turned_away && witness && witness->shows == Witness::Shows::Error &&
      witness->compat >= 0)
    witness->shows = Witness::Shows::Nothing;
  if (is_broken(proof.diagnosis.facts)) return proof;
  if (std::optional<Proof> acceptance = find_lost_sign(routes)) return acceptance;
  const bool joins_halves =
      route.operands != question.native.operands &&
      std::ranges::count(route.operands, Operand::Part::High, &Operand::part) > 0;
  if (CallCause& cause = proof.diagnosis.facts.cause; cause == CallCause::Agrees && joins_halves)
    cause = CallCause::Converted;
  return proof;
}

void EntryAuditor::audit(const Entry& entry, EntryVerdicts& verdicts) {
  const SubCommands commands = list_sub_commands(linker_, entry, is_big_endian_);
  if (commands.gap) {
    add_unlisted(located_facts({diagnose(*commands.gap, linker_)}, locator_,
                               {entry.handler.file, entry.handler->place}),
                 entry.handler, verdicts);
  }
  for (const SubCommand& command : commands.all) {
    Question question{entry, commands.dispatch, entry.native, command.name == shown_};
    question.moves_machine_state =
        entry.kind == CallKind::SystemCall && moves_machine_state(command.name, command.when);
    question.native.pins = command.pins;
    for (const AbiPair pair : pairs_) {
      if (!entry.compat.contains(pair.user->name)) continue;
      std::optional<CallFacts> facts =
          for_either_time(programs_, pair, [&](Program program) -> std::optional<CallFacts> {
            std::optional<Proof> proof = prove(question, program);
            if (!proof) return std::nullopt;
            leave_helpers(*proof);
            return located_facts(std::move(*proof), locator_, command.where);
          });
      if (!facts) continue;
      facts->name = command.name;
      facts->kind = entry.kind;
      for (PathStep& step : facts->path) step.function = name_in_tables(step.function).str();
      if (entry.kind == CallKind::Ioctl) facts->user_number = facts->kernel_number = command.number;
      const bool has_both = !command.when.empty() && !facts->when.empty();
      facts->when =
          has_both ? text("{0} && ({1})", command.when, facts->when) : command.when + facts->when;
      verdicts.calls.push_back({pair.name(), entry.handler_name,
                                locator_.brief(*command.where.file, command.where.place),
                                locator_.name_of(entry.handler.file->path), std::move(*facts)});
    }
  }
}

std::vector<const code::File*> EntryAuditor::files_among(
    const std::vector<std::string>& paths, llvm::function_ref<bool(const std::string&)> is_wanted) {
  std::vector<const code::File*> found;
  for (const std::string& path : paths) {
    if (found.size() == max_side_files || !is_wanted(path)) continue;
    if (Expected<const code::File&> other = linker_.file(path)) {
      found.push_back(&*other);
    } else {
      consumeError(other.takeError());
    }
  }
  return found;
}

/// Linux keeps the code that converts a whole family's messages in a file of this name.
std::vector<const code::File*> EntryAuditor::translators_beside(const code::File& file) {
  return files_among(build_.files_beside(file.path), [](const std::string& path) {
    return llvm::sys::path::filename(path).contains("compat");
  });
}

std::vector<const code::File*> EntryAuditor::callers_of(code::SymbolRef function) {
  return files_among(build_.module_of(function.file->path), [&](const std::string& path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    return path != function.file->path && buffer &&
           (*buffer)->getBuffer().contains(function.name() + "(");
  });
}

void EntryAuditor::audit(llvm::ArrayRef<Carried> records, const code::File& file,
                         EntryVerdicts& verdicts) {
  for (const AbiPair pair : pairs_) {
    // A record that goes both ways gets the worse verdict.
    std::map<std::tuple<CallKind, std::string, std::string>, AuditedCall> worst;
    for (const Carried& record : records) {
      const Carried::Use* use = nullptr;
      CallFacts facts = *for_either_time(programs_, pair, [&](Program program) {
        CarriedVerdict verdict = judge_carried(record, programs_, program, linker_.is_in_tree(file),
                                               [&] { return translators_beside(file); });
        if (!use || is_broken(verdict.facts)) use = verdict.use;
        if (verdict.facts.cause != CallCause::UnprovenConverter)
          return std::optional(std::move(verdict.facts));
        CallFacts proven = located_facts(prove_converter({build_, linker_, programs_, locator_,
                                                          record, program, record.name == shown_}),
                                         locator_, {use->function.file, use->place});
        proven.kind = record.kind;
        proven.type = verdict.facts.type;
        return std::optional(std::move(proven));
      });
      facts.name = record.name;
      const code::File& home = *use->function.file;
      if (is_broken(facts) && !facts.location.line)
        facts.location = locator_.quoted(home, use->place);
      if (verdict_of(facts.cause) == CallVerdict::Unknown)
        facts.location = locator_.brief(home, use->place);
      const auto rank = [](const CallFacts& it) {
        return std::pair(weight_of(it), it.cause == CallCause::RecordRefused);
      };
      const auto [entry, is_new] = worst.try_emplace({record.kind, record.name, facts.type});
      if (is_new || rank(facts) > rank(entry->second.facts)) {
        entry->second = {pair.name(), use->function.name(), locator_.brief(home, use->place),
                         locator_.name_of(file.path), std::move(facts)};
      }
    }
    // A twin needs no entry beside that of the record which it stands for.
    std::set<std::pair<std::string, std::string>> converted;
    for (const AuditedCall& call : llvm::make_second_range(worst)) {
      if (call.facts.cause == CallCause::Converted ||
          call.facts.cause == CallCause::UnprovenConverter ||
          (is_broken(call.facts) && call.facts.cause > CallCause::Unconverted))
        converted.emplace(call.facts.name, call.handler);
    }
    for (AuditedCall& call : llvm::make_second_range(worst)) {
      if (call.facts.cause == CallCause::Agrees &&
          converted.contains({call.facts.name, call.handler}))
        continue;
      if (call.facts.kind != CallKind::SystemCall) {
        verdicts.calls.push_back(std::move(call));
        continue;
      }
      // What a socket's code puts into a buffer is what its recvmsg() hands out later.
      for (AuditedCall& other : verdicts.calls) {
        if (other.facts.name != "recvmsg" || other.pair != call.pair ||
            weight_of(other.facts) >= weight_of(call.facts))
          continue;
        other.facts = call.facts;
        other.facts.name = "recvmsg";
      }
    }
  }
}

}  // namespace abiparity::audit
