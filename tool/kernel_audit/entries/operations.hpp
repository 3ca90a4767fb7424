// Finds the operations of sockets and network devices that abi-specs/kernel/operations.yaml lists.

#pragma once

#include "kernel_audit/entries/entry.hpp"

namespace abiparity::audit {

/// It decides whether a 32-bit caller's flags hold MSG_CMSG_COMPAT.
inline const Register marked_register{"is_marked"};

/// From the text alone.
bool may_hold_operation(llvm::StringRef source);

/// Those that the file defines, and those of its tables that no other audited file does.
Expected<std::vector<Entry>> operations_in(const code::File& file, Linker& linker,
                                           const std::vector<std::string>& callers,
                                           const IsAudited& is_audited);

/// The file of the tree whose table leads to the ioctls that this source serves; else empty.
std::string file_in_front_of(llvm::StringRef source);
/// Whether the file only hands the ioctl on to a core, which gets the verdict.
bool is_judged_behind(const code::File& file, std::uint32_t number);

/// Whether other files can use the function as an operation, so that its own file judges it.
bool is_shared_operation(code::SymbolRef function);
bool holds_operation(code::FieldRef member);

}  // namespace abiparity::audit
