// Finds the handlers that a file stores in tables which the audit does not model. Unless a call of
// a known table leads to one, nothing can be said of it, and so it must be reported.

#pragma once

#include "kernel_audit/symbolic/run.hpp"

namespace abiparity::audit {

struct Stray {
  code::SymbolRef handler;
  /// "struct x.ioctl", and where it is set.
  std::string member;
  code::Place place;
};

/// From the text alone.
bool may_hold_stray(llvm::StringRef source);

/// The functions that take a command and a program's address.
std::vector<Stray> strays_in(const code::File& file, Linker& linker);

/// Tells a function from its namesakes in other files.
inline std::string identity_of(code::SymbolRef function) {
  return function.file->path + ":" + function.name();
}

}  // namespace abiparity::audit
