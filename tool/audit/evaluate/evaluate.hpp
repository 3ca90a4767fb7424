// Follows a handler with the command as a constant. Constants decide its switches, tests and table
// lookups; where the kernel's state or the program's data would, both ways are taken.

#pragma once

#include "audit/code/knowledge.hpp"
#include "audit/code/linker.hpp"
#include "audit/evaluate/trace.hpp"

namespace abiparity::audit {

namespace limits {
/// For one evaluation. Past either, the verdict is unknown.
inline constexpr std::size_t call_depth = 32;
inline constexpr std::size_t steps = 500'000;
}  // namespace limits

/// One table of handlers in a driver.
struct Table {
  const TableKind* kind = nullptr;
  const code::File* file = nullptr;
  /// The variable, or the function that fills the table in.
  code::SymbolRef owner;
  /// Either may be only declared in `file`.
  code::SymbolRef native;
  code::SymbolRef compat;
  code::Place native_place;
};

enum class Caller : std::uint8_t { Native, I386, X32, Arm };

struct Question {
  enum class Aim : std::uint8_t {
    /// Which numbers does the handler know? The command is left unknown.
    Discover,
    /// Does it take this number? Only the command is followed.
    Dispatch,
    /// What does it do with the program's memory?
    Ioctl,
    /// The same for read() or write(), whose second argument is the program's buffer.
    Stream,
  };
  Aim aim = Aim::Ioctl;
  Caller caller = Caller::Native;
  std::uint32_t command = 0;
  /// They are called in turn, for as long as each says that the command is not its own.
  std::vector<code::SymbolRef> handlers;
};

Trace evaluate(Linker& linker, const Table& table, const Question& question);

}  // namespace abiparity::audit
