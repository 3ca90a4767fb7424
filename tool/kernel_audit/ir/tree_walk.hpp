// Small questions about a code::File's trees, for what is found without running them.

#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <memory>

#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

/// Visits a node, and then all below it.
template <typename Visit>
void walk(const code::File& file, const code::Node& node, const Visit& visit) {
  visit(node);
  for (std::size_t i = 0; i < node.child_count; ++i) walk(file, file.child(node, i), visit);
}

template <typename Visit>
void walk(code::SymbolRef symbol, const Visit& visit) {
  walk(*symbol.file, symbol.file->nodes[symbol->body], visit);
}

/// The functions that a file defines, other than those of the kernel's headers.
inline std::vector<code::SymbolRef> own_functions(const code::File& file) {
  std::vector<code::SymbolRef> found;
  for (const code::Symbol& symbol : file.symbols) {
    if (symbol.is_function && symbol.body && !symbol.is_library) found.push_back({&file, &symbol});
  }
  return found;
}

/// Null if the file does not define it.
inline code::SymbolRef function_named(const code::File& file, llvm::StringRef name) {
  for (const code::SymbolRef function : own_functions(file)) {
    if (function.name() == name) return function;
  }
  return {};
}

/// The functions `in_place_of_NAME` of one of abi-specs/kernel/, by NAME.
inline std::shared_ptr<const llvm::StringMap<code::SymbolRef>> replacements_in(
    const code::File& file) {
  auto found = std::make_shared<llvm::StringMap<code::SymbolRef>>();
  for (const code::SymbolRef function : own_functions(file)) {
    if (llvm::StringRef name = function.name(); name.consume_front("in_place_of_"))
      (*found)[name] = function;
  }
  return found;
}

inline const code::Node& uncast(const code::File& file, const code::Node& node) {
  const code::Node* bare = &node;
  while (bare->op == code::Op::Cast) bare = &file.child(*bare, 0);
  return *bare;
}

/// Null unless the node calls a function by its name.
inline code::SymbolRef callee_of(const code::File& file, const code::Node& node) {
  if (node.op != code::Op::Call || file.child(node, 0).op != code::Op::Function) return {};
  return {&file, &file.symbols[file.child(node, 0).detail]};
}

/// Null if the call has no such argument.
inline const code::Node* argument_of(const code::File& file, const code::Node& call, int position) {
  const auto child = static_cast<std::uint32_t>(position + 1);
  return position >= 0 && child < call.child_count ? &file.child(call, child) : nullptr;
}

inline llvm::ArrayRef<code::Slot> parameters_of(code::SymbolRef function) {
  return llvm::ArrayRef(function.file->slots)
      .slice(function->first_slot, function->parameter_count);
}

/// Null unless the type is a pointer.
inline code::TypeRef pointee_of(const code::File& file, code::Id type) {
  const code::Type& pointer = file.types[type];
  if (pointer.kind != code::Type::Kind::Pointer || !pointer.element) return {};
  return {&file, &file.types[pointer.element]};
}

/// Empty for null, and for what is no record with a name.
inline llvm::StringRef record_name_of(code::TypeRef type) {
  return type ? llvm::StringRef(type.string(type->record_name)) : "";
}

/// "struct x.member".
inline std::string full_name_of(code::FieldRef field) {
  return record_name_of(field.type(field->record)).str() + "." + field.name();
}

/// Null unless the node is a constant that has a name.
inline code::ConstantRef named_constant(const code::File& file, const code::Node& node) {
  const code::Node& bare = uncast(file, node);
  if (bare.op != code::Op::Integer || !file.constants[bare.detail].name) return {};
  return {&file, &file.constants[bare.detail]};
}

/// Whether the function itself has code for 32-bit callers.
bool asks_width(code::SymbolRef function);

}  // namespace abiparity::audit
