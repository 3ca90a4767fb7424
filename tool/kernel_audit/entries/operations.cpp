#include "kernel_audit/entries/operations.hpp"

#include <llvm/ADT/StringExtras.h>

#include "abi/yaml_resource.hpp"
#include "input/system_headers.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {

/// operations.yaml explains the keys.
struct OperationKind {
  std::string kind;
  std::string name;
  std::vector<std::string> parameters;
  std::vector<std::string> members;
  std::string ending;
  std::string function;
  std::string compat;
  std::string behind;
  std::string listed_in;
  std::string when;
  std::string through;
  std::string named_by;
  std::vector<std::string> passes;
  bool has_stand_ins = false;
  std::map<std::string, std::uint32_t> numbers;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  bool has_sub_commands = false;
};

}  // namespace abiparity::audit

using abiparity::audit::OperationKind;

LLVM_YAML_IS_SEQUENCE_VECTOR(OperationKind)
LLVM_YAML_IS_STRING_MAP(std::uint32_t)

template <>
struct llvm::yaml::MappingTraits<OperationKind> {
  static void mapping(IO& io, OperationKind& kind) {
    io.mapRequired("kind", kind.kind);
    io.mapRequired("name", kind.name);
    io.mapOptional("parameters", kind.parameters);
    io.mapOptional("members", kind.members);
    io.mapOptional("ending", kind.ending);
    io.mapOptional("function", kind.function);
    io.mapOptional("compat", kind.compat);
    io.mapOptional("behind", kind.behind);
    io.mapOptional("listed-in", kind.listed_in);
    io.mapOptional("when", kind.when);
    io.mapOptional("through", kind.through);
    io.mapOptional("passes", kind.passes);
    io.mapOptional("named-by", kind.named_by);
    io.mapOptional("stand-ins", kind.has_stand_ins);
    io.mapOptional("numbers", kind.numbers);
    io.mapOptional("first", kind.first);
    io.mapOptional("last", kind.last);
    io.mapOptional("sub-commands", kind.has_sub_commands);
  }
};

namespace abiparity::audit {
namespace {

using llvm::StringRef;

const std::vector<OperationKind>& operation_kinds() {
  static const auto kinds = read_yaml_resource<OperationKind>("kernel/operations.yaml");
  return kinds;
}

bool is_of_class(const code::File& file, const code::Slot& parameter, StringRef wanted) {
  const code::TypeRef type{&file, &file.types[parameter.type]};
  if (wanted == "number") return type->kind == code::Type::Kind::Integer;
  if (wanted == "user") return type->is_user_address;
  if (wanted == "pointer") return type->kind == code::Type::Kind::Pointer && !type->is_user_address;
  StringRef record = record_name_of(type->is_record() ? type : pointee_of(file, parameter.type));
  record.consume_front("struct ");
  return record.starts_with(wanted);
}

bool has_parameters(code::SymbolRef function, const OperationKind& kind) {
  return std::ranges::equal(parameters_of(function), kind.parameters,
                            [&](const code::Slot& parameter, const std::string& wanted) {
                              return is_of_class(*function.file, parameter, wanted);
                            });
}

bool is_member_of(const OperationKind& kind, code::FieldRef member) {
  return llvm::any_of(kind.members, [&](StringRef it) {
    return it.contains('.') ? it == full_name_of(member) : it == member.name();
  });
}

bool is_shared_as(const OperationKind& kind, code::SymbolRef function) {
  return function->is_external && !kind.ending.empty() &&
         StringRef(function.name()).ends_with(kind.ending) && has_parameters(function, kind);
}

/// Elsewhere, a member such as `bind` is most often something else.
bool is_in_sockets_table(code::FieldRef member) {
  return llvm::is_contained({"struct proto_ops", "struct proto"},
                            record_name_of(member.type(member->record)));
}

/// Linux has sockets that only its own code holds, and that so need no way to be closed.
bool is_kernels_own_socket(const code::File& file, const code::Binding& binding) {
  const code::FieldRef field{&file, &file.fields[binding.field]};
  return record_name_of(field.type(field->record)) == "struct proto_ops" &&
         !file.symbols[binding.owner].is_function &&
         llvm::none_of(file.bindings, [&](const code::Binding& it) {
           return it.owner == binding.owner &&
                  file.strings[file.fields[it.field].name] == "release";
         });
}

std::vector<code::SymbolRef> handlers_of(const OperationKind& kind, const code::File& file,
                                         Linker& linker, const IsAudited& is_audited) {
  std::vector<code::SymbolRef> found;
  if (kind.through.empty()) return found;
  if (const code::SymbolRef core = function_named(file, kind.function);
      core && linker.is_in_tree(file))
    return {core};
  for (const code::Binding& binding : file.bindings) {
    const code::Node& value = file.nodes[binding.value];
    if (value.op != code::Op::Function || !is_member_of(kind, {&file, &file.fields[binding.field]}))
      continue;
    if (linker.is_in_tree(file) && is_kernels_own_socket(file, binding)) continue;
    // One that other files' tables use is judged where it is defined, if its name says so.
    const code::SymbolRef named{&file, &file.symbols[value.detail]};
    const bool is_found_there =
        !kind.ending.empty() && StringRef(named.name()).ends_with(kind.ending);
    const bool is_of_socket = is_in_sockets_table({&file, &file.fields[binding.field]});
    const code::SymbolRef handler =
        linker.definition(named, is_of_socket && !is_found_there ? Reach::Tree : Reach::Module);
    if (!handler || !has_parameters(handler, kind) || llvm::is_contained(found, handler)) continue;
    if (handler.file == &file || !is_shared_as(kind, handler) || !is_audited(handler.file->path))
      found.push_back(handler);
  }
  std::vector<code::SymbolRef> shared = own_functions(file);
  std::erase_if(shared, [&](code::SymbolRef it) {
    return !is_shared_as(kind, it) || llvm::is_contained(found, it);
  });
  // One that only does another's work is judged through that.
  llvm::DenseSet<const code::Symbol*> called;
  for (const code::SymbolRef handler : llvm::concat<const code::SymbolRef>(found, shared)) {
    walk(handler, [&](const code::Node& node) {
      if (const code::SymbolRef callee = callee_of(*handler.file, node); callee != handler)
        called.insert(callee.entry);
    });
  }
  llvm::copy_if(shared, std::back_inserter(found),
                [&](code::SymbolRef it) { return !called.contains(it.entry); });
  return found;
}

Route route_through(const OperationKind& kind, code::SymbolRef way, code::SymbolRef handler,
                    const std::string& caller) {
  Route route{{.handlers = {way},
               .native = handler,
               .home = handler.file,
               .caller = caller,
               .declines = is_another_handler}};
  if (kind.has_stand_ins) route.request.replaced = replacements_in(*way.file);
  for (const std::string& name : kind.passes) {
    if (name == argument_register.name || name == "count") {
      route.roles.push_back(name == "count" ? Role::Length : Role::Argument);
      continue;
    }
    route.operands.push_back({static_cast<unsigned>(route.registers.size())});
    route.registers.push_back({name});
    if (name == marked_register.name) route.pins.push_back({{marked_register}, 0});
  }
  return route;
}

/// The indices at which the core's array has the tables that hold a handler.
std::string condition_for(const OperationKind& kind, code::SymbolRef handler,
                          const code::File& home, Linker& linker) {
  if (kind.listed_in.empty()) return kind.when;
  const code::File* core = linker.file_in_tree(kind.listed_in);
  std::vector<std::string> indices;
  for (const code::Designator& index : core ? llvm::ArrayRef(core->designators) : std::nullopt) {
    walk({core, &core->symbols[index.owner]}, [&](const code::Node& element) {
      if (element.op != code::Op::Element || element.value != index.index * std::int64_t{8}) return;
      const code::Node& address = uncast(*core, core->child(element, 0));
      if (address.op != code::Op::Address || core->child(address, 0).op != code::Op::Global) return;
      const std::string& table = core->strings[core->symbols[core->child(address, 0).detail].name];
      if (llvm::any_of(home.bindings, [&](const code::Binding& it) {
            const code::Node& value = home.nodes[it.value];
            return value.op == code::Op::Function &&
                   home.strings[home.symbols[it.owner].name] == table &&
                   home.strings[home.symbols[value.detail].name] == handler.name();
          }))
        indices.push_back(core->strings[core->constants[index.constant].name]);
    });
  }
  return indices.empty() ? "" : kind.when + " == " + llvm::join(indices, " or ");
}

/// The constant in the member `named_by` of the table that holds the handler; else empty.
std::string name_in_table(const OperationKind& kind, code::SymbolRef handler,
                          const code::File& file) {
  std::string name;
  for (const code::Binding& it :
       kind.named_by.empty() ? std::nullopt : llvm::ArrayRef(file.bindings)) {
    const code::Node& value = file.nodes[it.value];
    if (value.op != code::Op::Function || &file.symbols[value.detail] != handler.entry) continue;
    walk({&file, &file.symbols[it.owner]}, [&](const code::Node& node) {
      if (node.op != code::Op::Element ||
          file.strings[file.fields[node.detail].name] != kind.named_by)
        return;
      if (const code::ConstantRef constant = named_constant(file, file.child(node, 0)))
        name = constant.name();
    });
  }
  return name;
}

Entry entry_for(const OperationKind& kind, code::SymbolRef way, code::SymbolRef handler,
                const std::vector<std::string>& callers) {
  Entry entry{.kind = kind_named(kind.kind),
              .name = kind.name,
              .handler = handler,
              .handler_name = handler.name(),
              .native = route_through(kind, way, handler, ""),
              .search = kind.has_sub_commands ? Entry::Search::Memory : Entry::Search::Nowhere};
  const code::SymbolRef compat = function_named(*handler.file, kind.compat);
  for (const std::string& caller : callers)
    entry.compat[caller] = route_through(kind, way, compat ? compat : handler, caller);
  for (const std::string& name : kind.passes) {
    if (name == "level") entry.branchings.push_back({{{name}}, Branching::Use::Silent});
    if (name == "optname" || name == "number") {
      entry.branchings.push_back(
          {{{name}}, Branching::Use::Name, kind.numbers, kind.first, kind.last});
    }
  }
  return entry;
}

/// For a socket's handler whose parameters are not those of any release that is known. Its routes
/// have no handlers.
std::optional<Entry> misfit_at(const code::File& file, const code::Binding& binding,
                               const std::vector<std::string>& callers) {
  const code::FieldRef member{&file, &file.fields[binding.field]};
  const code::Node& value = file.nodes[binding.value];
  if (value.op != code::Op::Function || !is_in_sockets_table(member)) return std::nullopt;
  const code::SymbolRef handler{&file, &file.symbols[value.detail]};
  std::optional<Entry> entry;
  for (const OperationKind& kind : operation_kinds()) {
    if (!handler->body || !is_member_of(kind, member)) continue;
    if (has_parameters(handler, kind)) return std::nullopt;
    entry = {.kind = kind_named(kind.kind),
             .name = kind.name,
             .handler = handler,
             .handler_name = handler.name()};
    for (const std::string& caller : callers) entry->compat[caller] = {{.native = handler}};
  }
  return entry;
}

}  // namespace

bool may_hold_operation(StringRef source) {
  if (!source.contains("sock") && !source.contains("net_device") && !source.contains("bpf_map_ops"))
    return false;
  return llvm::any_of(operation_kinds(), [&](const OperationKind& kind) {
    const auto is_set = [&](StringRef member) {
      const auto [record, name] = member.split('.');
      return name.empty() ? sets_member(source, member)
                          : source.contains(record) && sets_member(source, name);
    };
    // A definition begins at the margin, and a call does not.
    const auto is_defined = [&](const std::string& ending) {
      for (std::size_t at = 0;
           !ending.empty() && (at = source.find(ending + "(struct", at + 1)) != StringRef::npos;) {
        const StringRef line = source.take_front(at).rsplit('\n').second;
        if (line.starts_with("int ") || !kind.function.empty()) return true;
      }
      return false;
    };
    return llvm::any_of(kind.members, is_set) || is_defined(kind.ending) ||
           is_defined(kind.function);
  });
}

Expected<std::vector<Entry>> operations_in(const code::File& file, Linker& linker,
                                           const std::vector<std::string>& callers,
                                           const IsAudited& is_audited) {
  std::vector<Entry> entries;
  for (const OperationKind& kind : operation_kinds()) {
    for (const code::SymbolRef handler : handlers_of(kind, file, linker, is_audited)) {
      Expected<const code::File&> ways = linker.file(resource_folder.str() + "/kernel/network.c");
      if (!ways) return ways.takeError();
      entries.push_back(entry_for(kind, function_named(*ways, kind.through), handler, callers));
      entries.back().only_name = name_in_table(kind, handler, file);
      entries.back().when = condition_for(kind, handler, file, linker);
    }
  }
  for (const code::Binding& binding : file.bindings) {
    if (std::optional<Entry> entry = misfit_at(file, binding, callers))
      entries.push_back(std::move(*entry));
  }
  return entries;
}

std::string file_in_front_of(StringRef source) {
  for (const OperationKind& kind : operation_kinds()) {
    if (kind.through.empty() && source.contains("\nint " + kind.function + "(struct"))
      return kind.behind;
  }
  return "";
}

bool is_judged_behind(const code::File& file, std::uint32_t number) {
  return llvm::any_of(operation_kinds(), [&](const OperationKind& kind) {
    return !kind.behind.empty() && StringRef(file.path).ends_with("/" + kind.behind) &&
           ((kind.last && number >= kind.first && number <= kind.last) ||
            llvm::is_contained(llvm::make_second_range(kind.numbers), number));
  });
}

bool is_shared_operation(code::SymbolRef function) {
  return llvm::any_of(operation_kinds(),
                      [&](const OperationKind& kind) { return is_shared_as(kind, function); });
}

bool holds_operation(code::FieldRef member) {
  return llvm::any_of(operation_kinds(),
                      [&](const OperationKind& kind) { return is_member_of(kind, member); });
}

}  // namespace abiparity::audit
