#include "mend/module_mender.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include "input/paths.hpp"
#include "mend/repairs.hpp"

namespace abiparity::mend {
namespace {

/// Each is one compilation of the edited files.
constexpr unsigned max_rounds = 8;

bool has_cause(const BrokenCall& call, std::initializer_list<CallCause> causes) {
  return llvm::any_of(call.verdicts, [&](const AuditedCall& it) {
    return llvm::is_contained(causes, it.facts.cause);
  });
}

/// The bindings that put this function in this member of a table.
std::vector<const code::Binding*> bindings_of(const audit::Table& table, const std::string& member,
                                              code::SymbolRef function) {
  const code::File& file = *table.file;
  std::vector<const code::Binding*> found;
  for (const code::Binding& it : file.bindings) {
    const code::Field& field = file.fields[it.field];
    const code::Node& value = file.nodes[it.value];
    if (value.op == code::Op::Function && &file.symbols[value.detail] == function.entry &&
        file.strings[field.name] == member &&
        file.strings[file.types[field.record].record_name] == table.kind->record)
      found.push_back(&it);
  }
  return found;
}

}  // namespace

ModuleMender::ModuleMender(Workshop& shop, std::vector<std::string> files,
                           const std::map<std::string, std::vector<const AuditedCall*>>& broken)
    : shop_(shop),
      linker_(*shop.linker),
      files_(std::move(files)),
      broken_(broken),
      auditor_(linker_, shop.locator, shop.pairs, shop.request.user_flags, ""),
      surveyor_(linker_, auditor_.programs(), shop.locator, texts_, shop.pairs,
                [this](const std::string& path) { return may_edit(path); }),
      choices_(shop.choices) {}

/// The module's sources, and the others that they include from beside them.
bool ModuleMender::may_edit(const std::string& path) const {
  const std::string real = real_path(path);
  if (!shop_.build.holds(real)) {
    // An edit of what the build has patched or made would not apply to the user's file.
    const std::string read = shop_.build.copy_of(real);
    if (read != real && content_of(read) != content_of(real)) return false;
    return llvm::any_of(shop_.request.roots, [&](const std::string& root) {
      return path_below(real, root).has_value();
    });
  }
  return llvm::is_contained(files_, real) || (real.ends_with(".c") && !shop_.build.builds(real));
}

void ModuleMender::add_entries(const std::string& path) {
  if (!opened_.insert(path).second) return;
  Expected<const code::File&> file = linker_.file(path);
  if (!file) return consumeError(file.takeError());
  const std::size_t first = entries_.size();
  for (const audit::Table& table : audit::ioctl_tables(*file)) {
    const auto known = std::find_if(entries_.begin() + static_cast<std::ptrdiff_t>(first),
                                    entries_.end(), [&](const Entry& it) {
                                      return it.table.kind == table.kind &&
                                             it.table.native == table.native &&
                                             it.table.compat == table.compat;
                                    });
    Entry& entry = known == entries_.end() ? entries_.emplace_back(Entry{table}) : *known;
    entry.owners.insert(table.owner.name());
    if (!table.compat) {
      entry.slots.push_back(shop_.locator.quoted(*file, table.native_place));
      continue;
    }
    const auto natives = bindings_of(table, table.kind->native, table.native);
    for (const code::Binding* it : bindings_of(table, table.kind->compat, table.compat)) {
      if (std::ranges::count(natives, it->owner, &code::Binding::owner) > 0)
        entry.slots.push_back(shop_.locator.quoted(*file, it->place));
    }
  }
  for (const audit::Stream& stream : audit::streams(*file))
    entries_.push_back({stream.table, stream.kind, {stream.table.owner.name()}});
}

const audit::IoctlList& ModuleMender::list_of(Entry& entry) {
  if (entry.list) return *entry.list;
  if (entry.stream) return entry.list.emplace(audit::IoctlList{{{entry.stream->name}}});
  return entry.list.emplace(
      audit::list_ioctls(linker_, auditor_.programs(), entry.table, shop_.pairs));
}

void ModuleMender::add_calls(Entry& entry, const std::vector<const AuditedCall*>& verdicts) {
  std::map<std::string, std::vector<AuditedCall>> by_name;
  for (const AuditedCall* call : verdicts) {
    if (call->handler == entry.table.native.name() && entry.owners.contains(call->facts.table))
      by_name[call->facts.name].push_back(*call);
  }
  if (by_name.empty()) return;
  for (const audit::Ioctl& ioctl : list_of(entry).ioctls) {
    if (auto own = by_name.extract(ioctl.name))
      plan(calls_.emplace_back(BrokenCall{&entry, ioctl, std::move(own.mapped())}));
  }
}

/// A witness for one sub-command shows which arm of a union that one uses.
void ModuleMender::note_union(const CallFacts& facts) {
  if (!facts.user_record) return;
  const auto [holder, rest] = llvm::StringRef(facts.member).split('.');
  const auto member = std::ranges::find(facts.user_record->members, holder, &Member::name);
  if (member == facts.user_record->members.end() || member->type.kind != TypeKind::Union ||
      facts.when.empty() || llvm::any_of(choices_, [&](const CompatChoice& it) {
        return it.record == facts.user_record->name && it.member == member->name;
      }))
    return;
  CompatChoice choice{facts.user_record->name, member->name};
  for (const llvm::StringRef test : llvm::split(facts.when, " || ")) {
    choice.tag = test.split(" == ").first;
    choice.cases[test.split(" == ").second.str()] = rest.split('.').first;
  }
  // The other sub-commands work as they are, so their bytes are kept.
  for (const Member& arm : member->type.record ? member->type.record->members : member->members) {
    if (arm.bit_size == member->bit_size && arm.type.is_array() && !arm.type.is_aggregate())
      choice.cases["default"] = arm.name;
  }
  if (choice.cases.contains("default")) choices_.push_back(std::move(choice));
}

/// Each pair's fault may lie in another place, and a try mends them all.
void ModuleMender::plan_repairs(BrokenCall& call) {
  for (const AuditedCall& verdict : call.verdicts) {
    if (!may_edit(verdict.facts.location.path())) continue;
    std::size_t index = 0;
    for (Repair& repair : repairs_for(verdict.facts, *shop_.pairs.front().kernel, texts_)) {
      if (!repair.twin.empty() &&
          footprint(*call.entry, "", call.ioctl.number).records.contains(repair.twin))
        continue;
      if (index++ == call.repairs.size()) {
        call.repairs.push_back(std::move(repair));
        call.treatments.push_back(Treatment::Repair);
      } else if (Repair& both = call.repairs[index - 1]; both.words != repair.words) {
        both.words += ", " + repair.words;
        llvm::append_range(both.edits, repair.edits);
        if (both.function != repair.function) both.function.clear();
      }
    }
  }
}

/// A converter may do work of its own on purpose, such as keeping a limit within 32 bits. A handler
/// that took the call ahead of it would lose that.
std::string ModuleMender::work_of_converter(const BrokenCall& call) {
  if (!has_cause(call, {CallCause::LostMember, CallCause::ChangedMember, CallCause::CrossedMember,
                        CallCause::OtherWork, CallCause::WrongSign, CallCause::WrongTwin,
                        CallCause::ValueRefused}))
    return "";
  const Footprint& native = footprint(*call.entry, "", call.ioctl.number);
  for (const BrokenCall::Number& number : call.numbers) {
    for (const std::string& name :
         footprint(*call.entry, number.program.pair.user->name, number.value).workers) {
      if (!native.workers.contains(name)) return name;
    }
  }
  return "";
}

void ModuleMender::plan(BrokenCall& call) {
  const Entry& entry = *call.entry;
  const audit::Table& table = entry.table;
  // The advice for these is a decision already.
  if (has_cause(call, {CallCause::NumberTaken, CallCause::WideHandle})) return;
  for (const AuditedCall& it : call.verdicts) {
    const Location& place = it.facts.location;
    if (it.facts.cause != CallCause::MissingCase ||
        !llvm::is_contained(identifiers_in(place.source_line()), call.ioctl.name) ||
        !llvm::StringRef(place.source_line()).ltrim().starts_with("case "))
      continue;
    call.obstacle =
        text("the case at {0}:{1} refuses 32-bit programs on purpose; decide whether it still must",
             place.file(), place.line);
    return;
  }
  Survey survey = surveyor_.survey(entry, call.ioctl);
  call.sites = std::move(survey.sites);
  const std::uint32_t ordinal = call.ioctl.number & audit::ordinal_bits;
  constexpr std::pair<std::uint32_t, std::uint32_t> drm_drivers_own{0x40, 0xa0};
  if (table.native.name() == "drm_ioctl" && ordinal >= drm_drivers_own.first &&
      ordinal < drm_drivers_own.second) {
    call.copied_by_core = surveyor_.declared(call.ioctl);
  }
  if (!survey.out_of_reach.empty() && !call.copied_by_core) {
    const auto& [type, place] = survey.out_of_reach.front();
    call.obstacle = text(
        "'{0}' is copied at {1}:{2}, which is not a plain copy of this module's; "
        "decide where to convert it",
        type.name(), place.file(), place.line);
    call.is_obstacle_known = true;
  }
  const bool is_cores =
      !entry.stream && !call.copied_by_core && table.compat &&
      !may_edit(shop_.locator.brief(*call.ioctl.where.file, call.ioctl.where.place).path());
  if (is_cores) return;

  for (BrokenCall::Number& number :
       entry.stream ? std::vector<BrokenCall::Number>() : surveyor_.numbers(call.ioctl)) {
    const bool works =
        llvm::is_contained(shop_.request.pairs, number.program.pair) &&
        std::ranges::count(call.verdicts, number.program.pair.name(), &AuditedCall::pair) == 0;
    if (!works && std::ranges::count(call.numbers, number.value, &BrokenCall::Number::value) == 0)
      call.numbers.push_back(std::move(number));
  }
  const bool has_time =
      llvm::any_of(call.sites, [](const Site& it) { return depends_on_time(it.type); });
  if (has_time && !call.numbers.empty() && call.numbers.front().value != call.ioctl.number &&
      call.numbers.front().program.pair == shop_.pairs.front() &&
      may_edit(shop_.locator.brief(*call.ioctl.where.file, call.ioctl.where.place).path())) {
    call.with_old_time = call.numbers.front();
    call.native_case = shop_.locator.quoted(*call.ioctl.where.file, call.ioctl.where.place);
  }
  note_union(call.verdicts.front().facts);
  call.extends_sign = has_cause(call, {CallCause::UnextendedArgument});
  plan_repairs(call);
  const bool is_let_in = llvm::all_of(call.verdicts, [](const AuditedCall& it) {
    return it.facts.cause == CallCause::Unconverted || it.facts.cause == CallCause::RecordRefused;
  });
  if (!call.sites.empty() && !call.copied_by_core && (is_let_in || entry.stream)) {
    call.treatments.push_back(Treatment::Convert);
    for (Site& site : call.sites) {
      site.is_met = entry.stream || llvm::any_of(call.numbers, [&](const BrokenCall::Number& it) {
                      return footprint(entry, it.program.pair.user->name, it.value)
                          .lines.contains({site.at.path(), site.at.line});
                    });
    }
  }
  if (is_let_in && !call.is_treated() && !call.copied_by_core && call.obstacle.empty())
    call.obstacle = "no one call copies the record whole; decide where to convert it";
  if (const std::string work = work_of_converter(call); !work.empty()) {
    call.obstacle = text(
        "the converter calls {0}(), which the native handler does not; decide what it must keep of "
        "that",
        work);
    call.is_obstacle_known = true;
    return;
  }
  if (entry.stream || entry.slots.empty() ||
      (is_let_in && !call.copied_by_core && call.sites.empty()) ||
      llvm::any_of(entry.slots, [](const Location& it) { return it.source->content.empty(); }))
    return;
  if (has_cause(call, {CallCause::MissingCase, CallCause::NumberDiffers, CallCause::WrongNumber}) &&
      switch_of(entry))
    call.treatments.push_back(Treatment::AddCase);
  call.treatments.push_back(Treatment::NewHandler);
}

std::optional<OpeningSwitch> ModuleMender::switch_of(const Entry& entry) {
  if (!entry.table.compat || only_passes_on(entry.table)) return std::nullopt;
  const code::SymbolRef handler = linker_.definition(entry.table.compat, audit::Reach::Module);
  if (!handler) return std::nullopt;
  const Location place = shop_.locator.quoted(*handler.file, handler->place);
  if (place.source->content.empty() || !may_edit(place.path())) return std::nullopt;
  return opening_switch(texts_.of(place), place);
}

bool ModuleMender::is_all_treated(const Entry& entry) const {
  // A core hands its own numbers to the compat handler first.
  return !entry.table.compat && !entry.must_list && !entry.list->gap &&
         entry.table.kind->core.file.empty() && llvm::none_of(calls_, [&](const BrokenCall& it) {
           return it.entry == &entry && !it.is_treated();
         });
}

ModuleCure ModuleMender::mend() {
  for (const auto& [path, verdicts] : broken_) {
    const std::size_t first = entries_.size();
    add_entries(path);
    for (std::size_t index = first; index < entries_.size(); ++index)
      add_calls(entries_[index], verdicts);
  }
  // Edits of the native code, or of a converter, may lie on the way of any handler of the module.
  if (llvm::any_of(calls_, [](const BrokenCall& it) {
        return it.is_treated() && (!it.repairs.empty() || !it.sites.empty());
      })) {
    for (const std::string& path : files_) {
      const auto content = llvm::MemoryBuffer::getFile(path);
      if (content && audit::may_hold_handler((*content)->getBuffer(), shop_.build.holds(path)))
        add_entries(path);
    }
  }

  ModuleCure cure;
  std::map<const BrokenCall*, std::vector<std::string>> words;
  for (unsigned round = 0; llvm::any_of(calls_, std::mem_fn(&BrokenCall::is_treated));) {
    Patch patch =
        write_patch({calls_, texts_, choices_, [&](const Entry& entry) { return switch_of(entry); },
                     [&](const Entry& entry) { return is_all_treated(entry); }});
    signed_.clear();
    const bool is_written = patch.failures.empty();
    const Failures failures = is_written ? second_audit(patch) : patch.failures;
    if (failures.empty() && !std::exchange(has_new_list_, false)) {
      cure.edits = patch.edits.edits();
      words = std::move(patch.words);
      break;
    }
    round += is_written;
    for (BrokenCall& call : calls_) {
      if (signed_.contains(&call) && !call.extends_sign && round < max_rounds &&
          call.treatments.front() >= Treatment::AddCase) {
        call.extends_sign = true;
      } else if (failures.contains(&call)) {
        if (call.is_treated_with(Treatment::Repair)) call.repairs.pop_front();
        call.treatments.pop_front();
        if (!call.is_obstacle_known) call.obstacle = failures.at(&call);
      }
      if (round < max_rounds || !call.is_treated()) continue;
      call.treatments.clear();
      call.obstacle = text("no patch for the module was proven in {0} tries", max_rounds);
    }
  }
  for (const BrokenCall& call : calls_) {
    const AuditedCall& verdict = call.verdicts.front();
    if (call.is_treated() && words[&call].empty()) words[&call] = {"pass it on"};
    cure.calls.push_back(
        {verdict.driver, call.ioctl.name, verdict.handler, words[&call], call.obstacle});
  }
  return cure;
}

}  // namespace abiparity::mend
