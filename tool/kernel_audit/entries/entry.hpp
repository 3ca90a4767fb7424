// A way into the kernel that is run like an ioctl, but is in no table of tables.yaml: a system
// call, a socket's operation, or an ioctl of a network device.

#pragma once

#include <map>

#include "kernel_audit/entries/tables.hpp"
#include "model/call.hpp"

namespace abiparity::audit {

/// As the files of abi-specs/kernel/ write it.
inline CallKind kind_named(llvm::StringRef name) {
  return static_cast<CallKind>(llvm::find(call_kind_names, name.str()) - call_kind_names);
}

/// A value that chooses what a call does. Each of its cases is judged by itself.
struct Branching {
  enum class Use : std::uint8_t {
    /// Like the level of a socket option, it goes without saying.
    Silent,
    Name,
    When,
  };

  Selector selector;
  Use use = Use::When;
  /// The cases, if the core passes only these. Else they are taken from the handler.
  std::map<std::string, std::uint32_t> given;
  /// If not 0, the core passes only the numbers from `first` to `last`.
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct Entry {
  /// Where to look for further branchings.
  enum class Search : std::uint8_t { Nowhere, Registers, Memory };

  CallKind kind = CallKind::SystemCall;
  /// It holds unless a case gives another.
  std::string name;
  /// If not empty, it holds where the handler has no cases at all.
  std::string only_name;
  /// The sub-commands that lead to it.
  std::string when;
  /// The native one, and its name in reports.
  code::SymbolRef handler;
  std::string handler_name;
  Route native;
  /// By the caller's ABI. A route without handlers could not be worked out, and has the function
  /// that it should lead to as its `native`.
  std::map<std::string, Route> compat;
  std::vector<Branching> branchings;
  Search search = Search::Nowhere;
  /// Only 32-bit programs have it, so `handler` is no call that a 64-bit program makes.
  bool is_only_narrow = false;
};

/// Whether the audit reads this file for handlers too.
using IsAudited = std::function<bool(const std::string& path)>;

}  // namespace abiparity::audit
