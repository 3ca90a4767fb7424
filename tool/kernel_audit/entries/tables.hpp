// Finds a file's tables of handlers, and says which functions a call goes to.

#pragma once

#include "kernel_audit/entries/registers.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/symbolic/run.hpp"

namespace abiparity::audit {

/// One struct of handlers, as a file fills it in.
struct Table {
  const TableKind* kind = nullptr;
  const code::File* file = nullptr;
  /// The variable, or the function that assigns to it.
  code::SymbolRef owner;
  code::SymbolRef native;
  code::SymbolRef compat;
  code::Place native_place;
  /// The nodes that name the two.
  code::NodeRef native_node;
  code::NodeRef compat_node;
};

/// From the text alone, so that most files of a tree need not be compiled.
bool may_hold_handler(llvm::StringRef source, bool is_in_tree);

/// Whether a call through the member leads to handlers that get verdicts of their own.
bool is_another_handler(code::FieldRef member, const code::Node& call);

bool holds_stream(code::FieldRef member);

/// Those with a handler for ioctls.
std::vector<Table> ioctl_tables(const code::File& file);

/// A handler for read() or write(), as the `native` of a table.
struct Stream {
  const StreamKind* kind = nullptr;
  Table table;
};

std::vector<Stream> streams(const code::File& file);

/// What a parameter of a handler is given.
enum class Role : std::uint8_t { State, Command, Argument, Length };

/// How one caller's call gets to its handlers.
struct Route {
  /// It has no arguments yet. Without handlers, the call is refused.
  symbolic::Request request;
  /// Of the last parameters.
  std::vector<Role> roles;
  std::uint32_t command = 0;
  /// The core's function, if the way depends on that and its source is missing.
  std::string missing_core;
  /// The core takes the number for one of its own.
  bool is_taken = false;

  /// What else the program passes, and the parameters after `roles` that get it.
  std::vector<Register> registers;
  std::vector<Operand> operands;
  /// They choose the sub-command. Those of the native route hold for both.
  std::vector<Pin> pins;
};

/// What the system call and the core in front of the table do with an ioctl. `caller` is a 32-bit
/// ABI, or empty.
Route route(Linker& linker, const Table& table, llvm::StringRef caller, std::uint32_t number);
/// Straight to one of the table's own handlers.
Route route_to(Linker& linker, const Table& table, code::SymbolRef handler, llvm::StringRef caller);
Route route(Linker& linker, const Stream& stream, llvm::StringRef caller);

}  // namespace abiparity::audit
