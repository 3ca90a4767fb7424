#include "audit/kernel/tables.hpp"

#include <llvm/ADT/MapVector.h>

namespace abiparity::audit {
namespace {

/// Whether a call that copies to or from the program seems to move more than text.
bool seems_to_copy_record(llvm::StringRef source) {
  for (const llvm::StringRef ending : {"_user(", "_iter(", "_buffer("}) {
    for (std::size_t at = 0; (at = source.find(ending, at + 1)) != llvm::StringRef::npos;) {
      const llvm::StringRef before = source.take_front(at);
      if (!before.ends_with("to") && !before.ends_with("from") && !before.ends_with("memdup"))
        continue;
      const llvm::StringRef call = source.drop_front(at).split(';').first.split('{').first;
      if (call.contains("sizeof(struct") || call.contains("sizeof(*")) return true;
      if (ending != "_buffer(" && (call.contains("(&") || call.contains(", &")) &&
          !call.contains('['))
        return true;
    }
  }
  return false;
}

template <typename Visit>
void for_each_slot(const code::File& file, Visit visit) {
  for (const code::Binding& binding : file.bindings) {
    const code::Field& field = file.fields[binding.field];
    const code::Node& value = file.nodes[binding.value];
    const std::string& record = file.strings[file.types[field.record].record_name];
    for (const TableKind& kind : table_kinds()) {
      if (kind.record != record || value.op != code::Op::Function) continue;
      visit(Table{.kind = &kind,
                  .file = &file,
                  .owner = {&file, &file.symbols[binding.owner]},
                  .native = {&file, &file.symbols[value.detail]},
                  .native_place = binding.place},
            file.strings[field.name], binding.offset);
    }
  }
}

}  // namespace

bool may_hold_handler(llvm::StringRef source, bool is_in_tree) {
  // A module's folder may hold its test programs too.
  if (!is_in_tree && source.contains("\nint main(")) return false;
  // A module's own macros can hide anything.
  if (!is_in_tree && (source.contains("_operations") || source.contains("ops"))) return true;
  const bool has_ioctl = source.contains("ioctl");
  return llvm::any_of(table_kinds(), [&](const TableKind& kind) {
    const auto is_set = [&](const std::string& member) {
      return !member.empty() && sets_member(source, member);
    };
    // Many structs have a member called `ioctl`.
    const auto names_record = [&] {
      return source.contains(llvm::StringRef(kind.record).split(' ').second);
    };
    if (has_ioctl && is_set(kind.native) &&
        (names_record() || source.contains("ops." + kind.native) || kind.native != "ioctl"))
      return true;
    if (has_ioctl && llvm::any_of(kind.bound, is_set) && names_record()) return true;
    return !kind.streams.empty() && names_record() && llvm::any_of(kind.streams, is_set) &&
           seems_to_copy_record(source);
  });
}

std::vector<Table> ioctl_tables(const code::File& file) {
  using Key = std::tuple<const code::Symbol*, const TableKind*, std::uint32_t>;
  std::map<Key, code::SymbolRef> compat_handlers;
  std::vector<std::pair<Key, Table>> found;
  for_each_slot(file, [&](const Table& table, const std::string& member, std::uint32_t offset) {
    const Key key{table.owner.entry, table.kind, offset};
    if (member == table.kind->native) found.emplace_back(key, table);
    if (member == table.kind->compat) compat_handlers[key] = table.native;
  });
  std::vector<Table> tables;
  for (auto& [key, table] : found) {
    if (const auto own = compat_handlers.find(key); own != compat_handlers.end())
      table.compat = own->second;
    // One function may begin a table that another finishes.
    for (const auto& [other, handler] : compat_handlers) {
      const bool is_alone = !llvm::is_contained(llvm::make_first_range(found), other);
      if (!table.compat && is_alone && table.owner->is_function &&
          std::get<0>(other)->is_function && std::get<1>(other) == table.kind)
        table.compat = handler;
    }
    const bool is_repeat = table.compat && llvm::any_of(tables, [&](const Table& other) {
                             return other.kind == table.kind && other.native == table.native &&
                                    other.compat == table.compat;
                           });
    if (!is_repeat) tables.push_back(table);
  }
  return tables;
}

std::vector<Stream> streams(const code::File& file) {
  std::vector<Stream> found;
  for_each_slot(file, [&](const Table& table, const std::string& member, std::uint32_t /*offset*/) {
    const bool is_known = llvm::any_of(
        found, [&](const Stream& other) { return other.table.native == table.native; });
    if (is_known || !llvm::is_contained(table.kind->streams, member)) return;
    found.push_back({llvm::StringRef(member).contains("read") ? "read" : "write", table});
  });
  return found;
}

std::optional<Question> route(Linker& linker, const Table& table, Caller caller,
                              std::uint32_t number) {
  const TableKind& kind = *table.kind;
  Question question{.caller = caller, .command = number};
  const auto holds = [&](const NumberRange& range) { return range.holds(number); };
  // Every table lies behind the system call, which is the first kind.
  const bool goes_native =
      caller == Caller::Native || llvm::any_of(table_kinds().front().to_native, holds);
  if (!kind.core.file.empty()) {
    const std::string& entry = goes_native ? kind.core.native : kind.core.compat;
    if (const code::SymbolRef core = linker.function_in(kind.core.file, entry)) {
      question.handlers = {core};
      return question;
    }
    if (kind.needs_core) return std::nullopt;
  }
  if (goes_native || llvm::any_of(kind.to_native, holds)) {
    question.handlers = {table.native};
    return question;
  }
  if (const auto changed = llvm::find_if(kind.renumbered, holds);
      changed != kind.renumbered.end()) {
    question.command = changed->becomes;
  }
  if (table.compat) question.handlers.push_back(table.compat);
  if (kind.falls_back) question.handlers.push_back(table.native);
  return question;
}

}  // namespace abiparity::audit
