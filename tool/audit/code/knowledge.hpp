// What the audit knows of Linux without reading it: the functions that it does not look into, and
// the tables that hold handlers. The data is in abi-specs/kernel/, whose files explain each key.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace abiparity::audit {

enum class Effect : std::uint8_t {
  None,
  CopyIn,
  CopyOut,
  DuplicateIn,
  StringIn,
  ClearOut,
  UserAddress,
  Copy,
  Set,
  Fill,
  Allocate,
  AllocateZeroed,
  Duplicate,
  Identity,
  Sum,
  Product,
  Zero,
  One,
  Failure,
  Harmless,
  Ignored,
  IsCompat,
  IsI386,
  IsX32,
  CallNative,
  Parsed,
};

struct KnownFunction {
  Effect effect = Effect::None;
  std::vector<std::string> names;
  /// Positions among the arguments, or -1.
  int to = -1;
  int from = -1;
  int size = -1;
  int count = -1;
  int user_size = -1;
  bool returns_size = false;

  bool meets_user() const;
};

/// Null for a function that is evaluated like any other.
const KnownFunction* known_function(llvm::StringRef name);

/// The ioctl numbers n for which `from <= (n & mask) <= to`.
struct NumberRange {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t mask = ~0U;
  /// If not 0, the number that the handler sees.
  std::uint32_t becomes = 0;

  bool holds(std::uint32_t number) const {
    return (number & mask) >= from && (number & mask) <= to;
  }
};

/// The functions through which a core is entered.
struct CoreEntry {
  std::string file;
  std::string native;
  std::string compat;
};

/// A struct that holds handlers, and how a call gets to them.
struct TableKind {
  std::string record;
  std::string native;
  std::string compat;
  std::string pass_through;
  std::vector<std::string> streams;
  bool falls_back = false;
  bool needs_core = false;
  std::vector<NumberRange> to_native;
  std::vector<NumberRange> renumbered;
  std::vector<NumberRange> served;
  CoreEntry core;
  std::vector<std::string> bound;
};

const std::vector<TableKind>& table_kinds();

}  // namespace abiparity::audit
