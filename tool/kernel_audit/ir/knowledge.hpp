// What the audit knows of Linux without reading it: the functions that it does not look into, and
// the tables that hold handlers. The data is in abi-specs/kernel/, whose files explain each key.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace abiparity::audit {

enum class Effect : std::uint8_t {
  Model,
  UserAddress,
  Copy,
  Set,
  IsZero,
  Allocate,
  AllocateZeroed,
  Identity,
  Failure,
  Zero,
  One,
  Pure,
  Reads,
  Writes,
  Ignored,
  IsCompat,
  CallNative,
};

struct KnownFunction {
  Effect effect = Effect::Zero;
  std::vector<std::string> names;
  /// The function of models.c.
  std::string as;
  std::string abi;
  /// Positions among the arguments, or -1.
  int to = -1;
  int from = -1;
  int size = -1;
  int count = -1;
  bool meets_user = false;
};

/// Null for a function that is run like any other.
const KnownFunction* known_function(llvm::StringRef name);

/// A function that puts a record into a message, or finds one there.
struct Carrier {
  std::string kind;
  std::vector<std::string> names;
  /// The messages whose payload it converts for a 32-bit caller.
  std::vector<std::string> converts;
  /// The constant among its arguments without which it converts none.
  std::string converts_with;
  /// If not empty, it lies in the tree's file `in`, and converts the messages of this one.
  std::string translates;
  std::string in;
  bool is_outward = false;
  bool only_names = false;
  /// Positions among the arguments, or -1.
  int name = -1;
  int size = -1;
  int data = -1;
  int header = -1;
};

const std::vector<Carrier>& carriers();
const Carrier* known_carrier(llvm::StringRef name);

/// The ioctl numbers n for which `from <= (n & mask) <= to`.
struct NumberRange {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t mask = ~0U;
  /// If not 0, the number that the handler sees.
  std::uint32_t becomes = 0;
  /// If not empty, the only 32-bit ABI that it holds for.
  std::string abi;
  /// If not empty, it holds only where the file sets this member.
  std::string with;

  bool holds(std::uint32_t number, llvm::StringRef caller = "") const {
    return (abi.empty() || abi == caller) && (number & mask) >= from && (number & mask) <= to;
  }
};

/// The functions through which a core is entered.
struct CoreEntry {
  std::string file;
  std::string native;
  std::string compat;
};

/// A member that holds the handler for read() or write().
struct StreamKind {
  std::string member;
  std::string name;
  /// A function of models.c that calls it, where it does not take the buffer and its length.
  std::string through;
};

/// A struct that holds handlers, and how a call gets to them.
struct TableKind {
  std::string record;
  std::string native;
  std::string compat;
  std::string pass_through;
  std::vector<StreamKind> streams;
  bool falls_back = false;
  bool needs_core = false;
  std::vector<NumberRange> to_native;
  std::vector<NumberRange> renumbered;
  std::vector<NumberRange> served;
  std::vector<NumberRange> taken;
  CoreEntry core;
  std::vector<std::string> bound;
  std::string behind;
};

const std::vector<TableKind>& table_kinds();

}  // namespace abiparity::audit
