#include "kernel_audit/entries/strays.hpp"

#include <llvm/ADT/StringExtras.h>

#include "kernel_audit/entries/tables.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

/// Ways into the kernel whose arguments lie in a record of the core's.
constexpr llvm::StringLiteral unjudged_members[] = {"struct file_operations.uring_cmd",
                                                    "struct iw_handler_def.private"};

void add_unjudged(code::SymbolRef table, std::vector<Stray>& found) {
  const code::File& file = *table.file;
  walk(table, [&](const code::Node& node) {
    if (node.op != code::Op::Element || !node.detail) return;
    const code::Node& value = uncast(file, file.child(node, 0));
    const std::string member = full_name_of({&file, &file.fields[node.detail]});
    if (value.op == code::Op::Integer || !llvm::is_contained(unjudged_members, member)) return;
    found.push_back({value.op == code::Op::Function
                         ? code::SymbolRef{&file, &file.symbols[value.detail]}
                         : table,
                     member, node.place});
  });
}

bool is_read_by_core(code::FieldRef member) {
  return llvm::any_of(table_kinds(), [&](const TableKind& kind) {
    return kind.record == record_name_of(member.type(member->record)) &&
           llvm::is_contained(kind.bound, member.name());
  });
}

/// Before private ioctls got a member of their own, all of a network device's went to this one.
bool takes_all_device_ioctls(code::FieldRef member) {
  return member.name() == "ndo_do_ioctl" &&
         llvm::none_of(
             member.file->fields_of(*member.type(member->record)),
             [&](const code::Field& it) { return member.string(it.name) == "ndo_siocdevprivate"; });
}

bool takes_programs_address(code::SymbolRef function, bool is_named_for_ioctls) {
  return llvm::any_of(parameters_of(function), [&](const code::Slot& parameter) {
    const code::Type& type = function.file->types[parameter.type];
    const bool is_word = type.kind == code::Type::Kind::Integer && type.size == 8 &&
                         !type.is_signed && function.string(type.spelling) != "size_t";
    return type.is_user_address || (is_word && (function->meets_user || is_named_for_ioctls)) ||
           record_name_of(pointee_of(*function.file, parameter.type)) == "struct ifreq";
  });
}

/// Whether it switches on a parameter, or compares one with an ioctl's number.
bool tests_a_parameter(code::SymbolRef function) {
  const code::File& file = *function.file;
  const auto is_parameter = [&](const code::Node& operand) {
    const code::Node& bare = uncast(file, operand);
    return bare.op == code::Op::Load && file.child(bare, 0).op == code::Op::Local &&
           file.child(bare, 0).detail < function->parameter_count;
  };
  bool result = false;
  walk(function, [&](const code::Node& node) {
    if (node.op == code::Op::Switch) result |= is_parameter(file.child(node, 0));
    if (node.op != code::Op::Binary || !is_parameter(file.child(node, 0))) return;
    const code::ConstantRef constant = named_constant(file, file.child(node, 1));
    result |= constant && constant->is_ioctl;
  });
  return result;
}

}  // namespace

bool may_hold_stray(llvm::StringRef source) {
  if (sets_member(source, "uring_cmd") ||
      (source.contains("iw_handler_def") && sets_member(source, "private")))
    return true;
  for (std::size_t at = 0; (at = source.find("ioctl", at + 1)) != llvm::StringRef::npos;) {
    const auto is_letter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    llvm::StringRef before = source.take_front(at);
    while (!before.empty() && is_letter(before.back())) before = before.drop_back();
    const llvm::StringRef after = source.drop_front(at).drop_while(is_letter).ltrim();
    if ((before.ends_with(".") || before.ends_with("->")) && after.starts_with("=") &&
        !after.starts_with("==") && (source.contains("__user") || source.contains("long arg")))
      return true;
  }
  return false;
}

std::vector<Stray> strays_in(const code::File& file, Linker& linker) {
  std::vector<Stray> found;
  for (const code::Symbol& symbol : file.symbols) {
    if (!symbol.is_function && symbol.body) add_unjudged({&file, &symbol}, found);
  }
  for (const code::Binding& binding : file.bindings) {
    const code::FieldRef member{&file, &file.fields[binding.field]};
    const code::Node& value = file.nodes[binding.value];
    if (value.op != code::Op::Function ||
        (is_another_handler(member, value) && !takes_all_device_ioctls(member)) ||
        is_read_by_core(member))
      continue;
    const bool is_named_for_ioctls = llvm::StringRef(member.name()).contains("ioctl");
    const code::SymbolRef handler = linker.definition(
        {&file, &file.symbols[value.detail]},
        is_named_for_ioctls || !linker.is_in_tree(file) ? Reach::Module : Reach::File);
    if (!handler || !takes_programs_address(handler, is_named_for_ioctls)) continue;
    const bool has_number = llvm::any_of(parameters_of(handler), [&](const code::Slot& it) {
      return handler.type(it.type)->kind == code::Type::Kind::Integer;
    });
    if (has_number && (is_named_for_ioctls || tests_a_parameter(handler)))
      found.push_back({handler, full_name_of(member), binding.place});
  }
  return found;
}

}  // namespace abiparity::audit
