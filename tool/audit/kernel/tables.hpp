// Finds a file's tables of handlers, and says which functions a call goes to.

#pragma once

#include "audit/evaluate/evaluate.hpp"

namespace abiparity::audit {

/// From the text alone, so that most files of a tree need not be compiled.
bool may_hold_handler(llvm::StringRef source, bool is_in_tree);

/// Those with a handler for ioctls.
std::vector<Table> ioctl_tables(const code::File& file);

/// A handler for read() or write(), as the `native` of a table.
struct Stream {
  std::string name;
  Table table;
};

std::vector<Stream> streams(const code::File& file);

/// What the system call and the core in front of the table do with a call. No handlers: it is
/// refused. Empty: that depends on a core whose source is missing.
std::optional<Question> route(Linker& linker, const Table& table, Caller caller,
                              std::uint32_t number);

}  // namespace abiparity::audit
