// The ModuleMender's proof of a patch: each treated call works on every pair, no other call that
// meets an edit is worse off, and a 64-bit caller's copies are what they were.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "input/paths.hpp"
#include "kernel_audit/verdict/entry_auditor.hpp"
#include "mend/module_mender.hpp"
#include "report/words/words.hpp"

namespace abiparity::mend {
namespace {

bool works(const AuditedCall& call) { return call.verdict() < CallVerdict::Rejected; }

/// A call that was refused must not be let in unproven.
bool is_no_worse(const AuditedCall& before, const AuditedCall& after) {
  return works(after) || before.verdict() == after.verdict() ||
         before.verdict() == CallVerdict::Misread;
}

/// Its line is one of the edited text, which nobody gets to see.
std::string without_place(const AuditedCall& call) {
  return llvm::Regex(R"( \([^ ]*:[0-9]+\)$)").sub("", why(call));
}

std::set<std::string> all_but(const audit::IoctlList& list, const std::set<std::string>& names) {
  std::set<std::string> others;
  for (const audit::Ioctl& ioctl : list.ioctls) {
    if (!names.contains(ioctl.name)) others.insert(ioctl.name);
  }
  return others;
}

std::vector<AuditedCall> audit_some(audit::TableAuditor& auditor, const Entry& entry,
                                    const std::set<std::string>& skipped) {
  return entry.stream ? auditor.audit(audit::Stream{entry.stream, entry.table})
                      : auditor.audit(entry.table, {}, skipped).calls;
}

std::optional<Entry> counterpart(const Entry& entry, const code::File& file) {
  std::optional<Entry> found;
  const auto consider = [&](const audit::Table& table) {
    // Tables with the same two handlers are listed once.
    if (table.kind == entry.table.kind && table.native.name() == entry.table.native.name() &&
        !found && entry.owners.contains(table.owner.name()))
      found = {table, entry.stream};
  };
  if (entry.stream) {
    for (const audit::Stream& stream : audit::streams(file)) consider(stream.table);
  } else {
    llvm::for_each(audit::ioctl_tables(file), consider);
  }
  return found;
}

}  // namespace

struct ModuleMender::Edited {
  std::map<std::string, std::string> overlay;
  audit::Linker linker;
  audit::TableAuditor auditor;

  Edited(ModuleMender& mender, const Patch& patch)
      : linker(mender.shop_.build, mender.shop_.given,
               [this, &mender](const std::string& path) { return compile(mender, path); }),
        auditor(linker, mender.auditor_) {
    for (const auto& [path, file] : patch.edits.changed())
      overlay[mender.shop_.build.copy_of(path)] = file.content();
  }

  /// A file with no code from an edited one is not compiled again.
  Expected<code::File> compile(ModuleMender& mender, const std::string& path) const {
    Expected<const code::File&> old = mender.linker_.file(path);
    if (!old) return old.takeError();
    std::set<code::Id> sources;
    for (const code::Symbol& symbol : old->symbols) sources.insert(symbol.place.file);
    for (const code::Type& type : old->types) sources.insert(type.place.file);
    for (const code::NamedConstant& it : old->constants) sources.insert(it.definition.file);
    const bool is_edited =
        overlay.contains(real_path(path)) || llvm::any_of(sources, [&](code::Id id) {
          const std::string& source = old->strings[id];
          return id && llvm::any_of(llvm::make_first_range(overlay), [&](const std::string& it) {
                   return llvm::sys::path::filename(it) == llvm::sys::path::filename(source);
                 });
        });
    if (!is_edited) return code::File(*old);
    auto file = audit::compile(mender.shop_.build, mender.shop_.request, path, overlay);
    for (const std::string& name : file ? file->undeclared : std::vector<std::string>()) {
      if (!llvm::is_contained(old->undeclared, name)) return fail("nothing declares {0}()", name);
    }
    return file;
  }
};

const Footprint& ModuleMender::footprint(const Entry& entry, llvm::StringRef caller,
                                         std::uint32_t number) {
  const auto [known, is_new] = footprints_.try_emplace({&entry, caller.str(), number});
  if (is_new) known->second = Surveyor::footprint(linker_, shop_.locator, entry, caller, number);
  return known->second;
}

std::vector<const BrokenCall*> ModuleMender::reached_by(Entry& entry, const audit::Ioctl& ioctl) {
  std::vector<const BrokenCall*> reached;
  std::optional<std::vector<const Footprint*>> runs;
  const auto meets = [&](auto test) {
    if (!runs) {
      runs.emplace();
      for (const BrokenCall::Number& it : surveyor_.numbers(ioctl))
        runs->push_back(&footprint(entry, it.program.pair.user->name, it.value));
    }
    return llvm::any_of(*runs, [&](const Footprint* run) { return run->is_partial || test(*run); });
  };
  for (const BrokenCall& call : calls_) {
    if (!call.is_treated()) continue;
    const bool is_met =
        call.converts()
            ? (call.entry == &entry &&
               !((call.ioctl.number ^ ioctl.number) & audit::identity_bits)) ||
                  llvm::any_of(call.sites,
                               [&](const Site& site) {
                                 return meets([&](const Footprint& run) {
                                   return run.lines.contains({site.at.path(), site.at.line});
                                 });
                               })
            : call.repairs.front().function.empty() || meets([&](const Footprint& run) {
                return run.functions.contains(call.repairs.front().function);
              });
    if (is_met) reached.push_back(&call);
  }
  return reached;
}

std::vector<AuditedCall> ModuleMender::verdicts_before(Entry& entry,
                                                       const std::set<std::string>& names) {
  std::vector<AuditedCall> verdicts;
  std::set<std::string> open;
  const std::string driver = shop_.locator.name_of(entry.table.file->path);
  for (const std::string& name : names) {
    const std::size_t known = verdicts.size();
    llvm::copy_if(shop_.first_audit, std::back_inserter(verdicts), [&](const AuditedCall& it) {
      return it.facts.name == name && it.driver == driver &&
             it.handler == entry.table.native.name();
    });
    if (verdicts.size() - known == shop_.pairs.size() &&
        shop_.request.pairs.size() == shop_.pairs.size())
      continue;
    verdicts.resize(known);
    open.insert(name);
  }
  if (!open.empty())
    llvm::append_range(verdicts, audit_some(auditor_, entry, all_but(list_of(entry), open)));
  return verdicts;
}

void ModuleMender::audit_entry(Entry& entry, Edited& edited, Failures& failures) {
  const bool has_treated = llvm::any_of(
      calls_, [&](const BrokenCall& it) { return it.entry == &entry && it.is_treated(); });
  if (!has_treated && llvm::none_of(calls_, [](const BrokenCall& it) {
        return it.is_treated() && (!it.converts() || !it.sites.empty());
      }))
    return;
  std::map<std::string, const BrokenCall*> treated;
  for (const BrokenCall& call : calls_) {
    if (call.entry == &entry && call.is_treated()) treated[call.ioctl.name] = &call;
  }
  // For each call to be judged, those that are to blame if it fares worse.
  std::map<std::string, std::vector<const BrokenCall*>> causes;
  std::set<std::string> judged;
  const bool lets_all_in = has_treated && !entry.table.compat && is_all_treated(entry);
  // A core hands some numbers to the native handler, whether or not there is another.
  const auto may_meet_handler = [&](const audit::Ioctl& ioctl) {
    return entry.table.kind->falls_back ||
           llvm::any_of(surveyor_.numbers(ioctl), [&](const BrokenCall::Number& it) {
             return audit::route(linker_, entry.table, it.program.pair.user->name, it.value)
                 .request.handlers.empty();
           });
  };
  for (const audit::Ioctl& ioctl : list_of(entry).ioctls) {
    std::vector<const BrokenCall*>& own = causes[ioctl.name];
    own =
        treated.contains(ioctl.name) ? std::vector{treated[ioctl.name]} : reached_by(entry, ioctl);
    if (!own.empty() || (lets_all_in && may_meet_handler(ioctl))) judged.insert(ioctl.name);
  }
  if (judged.empty()) return;
  const auto blame = [&](const std::string& name, const std::string& reason) {
    for (const BrokenCall* call : causes[name]) failures.try_emplace(call, reason);
    if (causes[name].empty()) has_new_list_ = entry.must_list = true;
  };
  const std::optional<Entry> now =
      counterpart(entry, llvm::cantFail(edited.linker.file(entry.table.file->path)));
  const std::vector<AuditedCall> after =
      now ? audit_some(edited.auditor, *now, all_but(*entry.list, judged))
          : std::vector<AuditedCall>();

  std::set<std::string> doubtful;
  for (const audit::Ioctl& ioctl : entry.list->ioctls) {
    const std::string& name = ioctl.name;
    if (!judged.contains(name)) continue;
    std::size_t working = 0;
    for (const AuditedCall& call : after) {
      if (call.facts.name != name) continue;
      working += works(call);
      if (works(call) || !treated.contains(name)) continue;
      if (call.facts.cause == CallCause::UnextendedArgument) signed_.insert(treated[name]);
      blame(name, "with the likely edits, " + without_place(call));
    }
    if (working < shop_.pairs.size()) {
      if (treated.contains(name)) blame(name, "a second audit does not find it");
      if (!treated.contains(name)) doubtful.insert(name);
    }
    const bool changes_native_code = llvm::any_of(
        causes[name], [](const BrokenCall* it) { return it->converts() && !it->sites.empty(); });
    if (!now || !changes_native_code) continue;
    Entry listed = *now;
    listed.list = {.dispatch = {.functions = entry.list->dispatch.functions}};
    if (Surveyor::footprint(edited.linker, shop_.locator, listed, "", ioctl.number).copies !=
        footprint(entry, "", ioctl.number).copies)
      blame(name, text("the likely edits would change {0} for 64-bit programs", name));
  }
  for (const AuditedCall& old : verdicts_before(entry, doubtful)) {
    const auto fresh = llvm::find_if(after, [&](const AuditedCall& it) {
      return it.facts.name == old.facts.name && it.pair == old.pair;
    });
    if (!doubtful.contains(old.facts.name) || (fresh != after.end() && is_no_worse(old, *fresh)))
      continue;
    blame(old.facts.name,
          fresh == after.end()
              ? text("the likely edits would lose {0}", old.facts.name)
              : "the likely edits would harm another call: " + without_place(*fresh));
  }
}

/// A socket option or a system call may copy through a function that the ioctls use too.
void ModuleMender::audit_other_ways(Edited& edited, Failures& failures) {
  std::vector<const BrokenCall*> causes;
  for (const BrokenCall& call : calls_) {
    if (llvm::any_of(call.sites,
                     [&](const Site& it) { return call.converts(it) && it.may_be_shared; }))
      causes.push_back(&call);
  }
  const auto calls_in = [&](audit::Linker& linker, audit::TableAuditor& tables,
                            const std::string& path) {
    audit::EntryAuditor auditor(
        shop_.build, linker, shop_.locator, tables.programs(), shop_.pairs,
        [&](const std::string& it) { return llvm::is_contained(files_, it); }, "");
    Expected<const code::File&> file = linker.file(path);
    return llvm::expectedToOptional(file ? auditor.audit(*file) : file.takeError())
        .value_or(audit::EntryVerdicts())
        .calls;
  };
  for (const std::string& path : causes.empty() ? std::vector<std::string>() : files_) {
    const auto content = llvm::MemoryBuffer::getFile(path);
    if (!content || !audit::may_hold_handler((*content)->getBuffer(), shop_.build.holds(path)))
      continue;
    const std::vector<AuditedCall> after = calls_in(edited.linker, edited.auditor, path);
    if (llvm::all_of(after, works)) continue;
    for (const AuditedCall& old : calls_in(linker_, auditor_, path)) {
      const auto is_like = [&](const AuditedCall& it) {
        return it.facts.name == old.facts.name && it.pair == old.pair && it.handler == old.handler;
      };
      if (llvm::any_of(after, [&](const AuditedCall& it) {
            return is_like(it) && (it.facts.when == old.facts.when || it.facts.when.empty()) &&
                   is_no_worse(old, it);
          }))
        continue;
      for (const BrokenCall* call : causes)
        failures.try_emplace(
            call, text("the likely edits would harm {0} in {1}()", old.facts.name, old.handler));
    }
  }
}

ModuleMender::Failures ModuleMender::second_audit(const Patch& patch) {
  Edited edited(*this, patch);
  Failures failures;
  std::set<std::string> units;
  for (const Entry& entry : entries_) units.insert(entry.table.file->path);
  for (const BrokenCall& call : calls_) {
    for (const Site& site : call.sites) units.insert(site.unit->path);
  }
  for (const std::string& path : files_) {
    if (edited.overlay.contains(path)) units.insert(path);
  }
  for (const std::string& unit : units) {
    Expected<const code::File&> file = edited.linker.file(unit);
    if (file) continue;
    const std::string error = toString(file.takeError());
    for (const BrokenCall* call : suspects(error, edited.overlay))
      failures[call] = "the likely edits do not compile: " + error;
    return failures;
  }
  for (Entry& entry : entries_) audit_entry(entry, edited, failures);
  if (failures.empty()) audit_other_ways(edited, failures);
  return failures;
}

/// Those that the faulty line or the message names. Failing that, those whose edits are least sure.
std::vector<const BrokenCall*> ModuleMender::suspects(
    const std::string& error, const std::map<std::string, std::string>& overlay) const {
  std::string words = error;
  for (const auto& [path, content] : overlay) {
    const llvm::StringRef rest =
        llvm::StringRef(error).split(llvm::sys::path::filename(path).str() + ":").second;
    if (std::uint32_t line = 0; !rest.split(':').first.getAsInteger(10, line)) {
      const auto lines = llvm::to_vector(llvm::split(content, '\n'));
      if (line > 0 && line <= lines.size()) words += lines[line - 1];
    }
  }
  const auto is_named = [&](const BrokenCall& call) {
    return llvm::StringRef(words).contains(call.ioctl.name) ||
           llvm::any_of(call.sites, [&](const Site& site) {
             return llvm::StringRef(words).contains_insensitive(bare_name(site.type.name()));
           });
  };
  const auto is_in_old_code = [](const BrokenCall& call) {
    return call.is_treated_with(Treatment::Repair) || call.is_treated_with(Treatment::AddCase);
  };
  for (const auto& test : std::initializer_list<std::function<bool(const BrokenCall&)>>{
           is_named, is_in_old_code, [](const BrokenCall& call) { return !call.sites.empty(); },
           [](const BrokenCall&) { return true; }}) {
    std::vector<const BrokenCall*> found;
    for (const BrokenCall& call : calls_) {
      if (call.is_treated() && test(call)) found.push_back(&call);
    }
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace abiparity::mend
