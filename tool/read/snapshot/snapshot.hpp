// A snapshot is an interface stored as JSON. `dump` writes one, and `drift` reads it as a side.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The newest format, which docs/snapshots.md describes. New optional keys do not raise it.
inline constexpr int kSnapshotSchema = 1;

/// Sorted and without line numbers, so that only a change of the interface changes the file.
void write_snapshot(const std::vector<Interface>& interfaces, llvm::raw_ostream& out);

/// `name` stands in messages.
Expected<std::vector<Interface>> parse_snapshot(llvm::StringRef content, const std::string& name);

/// Fills in an interface that has only its side, whose source is a SnapshotFile.
Error read_snapshot(Interface& interface);

/// Whether a file that starts with these bytes is JSON rather than a header.
bool starts_like_snapshot(llvm::StringRef content);

}  // namespace abiparity
