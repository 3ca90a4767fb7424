#include "kernel_audit/entries/tables.hpp"

#include <llvm/ADT/MapVector.h>

#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/entries/strays.hpp"
#include "kernel_audit/entries/system_calls.hpp"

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
                  .native_place = binding.place,
                  .native_node = {&file, &value}},
            file.strings[field.name], binding.offset);
    }
  }
}

const TableKind* kind_holding(code::FieldRef member) {
  const std::string& record = member.string(member.type(member->record)->record_name);
  const auto kind = std::ranges::find(table_kinds(), record, &TableKind::record);
  return kind == table_kinds().end() ? nullptr : &*kind;
}

symbolic::Request request_for(Linker& linker, const Table& table, llvm::StringRef caller) {
  using Values = std::optional<std::vector<code::NodeRef>>;
  symbolic::Request request{.native = table.native, .home = table.file, .caller = caller.str()};
  request.fixed_member = [&linker, table, known = llvm::DenseMap<const code::Field*, Values>()](
                             code::FieldRef member) mutable {
    const auto [entry, is_new] = known.try_emplace(member.entry);
    const TableKind* kind = is_new ? kind_holding(member) : nullptr;
    if (!kind) return entry->second;
    std::vector<code::NodeRef> values;
    if (kind == table.kind && (member.name() == kind->native || member.name() == kind->compat)) {
      const code::NodeRef node =
          member.name() == kind->native ? table.native_node : table.compat_node;
      if (node) values.push_back(node);
    } else if (llvm::is_contained(kind->bound, member.name())) {
      for (const BindingRef binding : linker.bindings(member, *table.file))
        values.push_back({binding.file, &binding.file->nodes[binding->value]});
    } else {
      return entry->second;
    }
    return entry->second = std::move(values);
  };
  request.declines = is_another_handler;
  return request;
}

}  // namespace

bool is_another_handler(code::FieldRef member, const code::Node& /*call*/) {
  if (!member) return false;
  if (holds_operation(member)) return true;
  const TableKind* kind = kind_holding(member);
  return kind && (member.name() == kind->native || member.name() == kind->compat);
}

bool holds_stream(code::FieldRef member) {
  const TableKind* kind = kind_holding(member);
  return kind && std::ranges::count(kind->streams, member.name(), &StreamKind::member) > 0;
}

bool may_hold_handler(llvm::StringRef source, bool is_in_tree) {
  // A module's folder may hold its test programs too.
  if (!is_in_tree && source.contains("\nint main(")) return false;
  // A module's own macros can hide anything.
  if (!is_in_tree && (source.contains("_operations") || source.contains("ops"))) return true;
  if (may_hold_stray(source) || may_hold_system_call(source) || may_hold_operation(source) ||
      may_hold_message(source) || may_hold_mapping(source))
    return true;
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
    return names_record() &&
           llvm::any_of(kind.streams, [&](const StreamKind& it) { return is_set(it.member); }) &&
           (seems_to_copy_record(source) || source.contains("kfifo_to_user"));
  });
}

std::vector<Table> ioctl_tables(const code::File& file) {
  using Key = std::tuple<const code::Symbol*, const TableKind*, std::uint32_t>;
  std::map<Key, Table> compat_handlers;
  std::vector<std::pair<Key, Table>> found;
  for_each_slot(file, [&](const Table& table, const std::string& member, std::uint32_t offset) {
    const Key key{table.owner.entry, table.kind, offset};
    if (member == table.kind->native) found.emplace_back(key, table);
    if (member == table.kind->compat) compat_handlers[key] = table;
  });
  std::vector<Table> tables;
  for (auto& [key, table] : found) {
    const auto take_compat = [&table = table](const Table& from) {
      table.compat = from.native;
      table.compat_node = from.native_node;
    };
    if (const auto own = compat_handlers.find(key); own != compat_handlers.end())
      take_compat(own->second);
    // One function may begin a table that another finishes.
    for (const auto& [other, handler] : compat_handlers) {
      const bool is_alone = !llvm::is_contained(llvm::make_first_range(found), other);
      if (!table.compat && is_alone && table.owner->is_function &&
          std::get<0>(other)->is_function && std::get<1>(other) == table.kind)
        take_compat(handler);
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
    const auto kind = std::ranges::find(table.kind->streams, member, &StreamKind::member);
    if (!is_known && kind != table.kind->streams.end()) found.push_back({&*kind, table});
  });
  return found;
}

Route route_to(Linker& linker, const Table& table, code::SymbolRef handler,
               llvm::StringRef caller) {
  Route route{request_for(linker, table, caller), {Role::Command, Role::Argument}};
  if (handler) route.request.handlers = {handler};
  return route;
}

Route route(Linker& linker, const Table& table, llvm::StringRef caller, std::uint32_t number) {
  const TableKind& kind = *table.kind;
  Route route = route_to(linker, table, {}, caller);
  route.command = number;
  std::vector<code::SymbolRef>& handlers = route.request.handlers;
  const std::uint32_t generic = linker.numbering().generic(number);
  const auto holds = [&](const NumberRange& range) { return range.holds(generic, caller); };
  // Every table lies behind the system call, which is the first kind.
  const TableKind& system = table_kinds().front();
  route.is_taken = !caller.empty() && llvm::any_of(system.taken, holds);
  if (route.is_taken) return route;
  const bool goes_native = caller.empty() || llvm::any_of(system.to_native, holds);
  if (!kind.core.file.empty()) {
    const std::string& entry = goes_native ? kind.core.native : kind.core.compat;
    if (const code::SymbolRef core = linker.function_in(kind.core.file, entry)) {
      handlers = {core};
      return route;
    }
    if (kind.needs_core) {
      route.missing_core = kind.core.compat;
      return route;
    }
  }
  const TableKind& outer = kind.behind.empty()
                               ? kind
                               : *std::ranges::find(table_kinds(), kind.behind, &TableKind::record);
  if (goes_native || llvm::any_of(outer.to_native, holds)) {
    handlers = {table.native};
    return route;
  }
  if (const auto changed = llvm::find_if(kind.renumbered, holds); changed != kind.renumbered.end())
    route.command = number ^ generic ^ changed->becomes;
  if (table.compat) handlers.push_back(table.compat);
  if (kind.falls_back) handlers.push_back(table.native);
  return route;
}

Route route(Linker& linker, const Stream& stream, llvm::StringRef caller) {
  const std::string& through = stream.kind->through;
  Route route = route_to(linker, stream.table,
                         through.empty() ? stream.table.native : linker.model(through), caller);
  route.request.fixed_member = nullptr;
  route.roles = {Role::Argument, Role::Length, Role::State};
  return route;
}

}  // namespace abiparity::audit
