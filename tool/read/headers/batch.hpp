// Parses a run of one side's headers inside a worker process. Headers that start with the same
// includes share one parse of them, and one that fails is tried again with more help.

#pragma once

#include <optional>

#include "input/header_set.hpp"
#include "input/read_options.hpp"

namespace abiparity {

struct BatchItem {
  /// As support/workers.hpp knows it.
  std::size_t number = 0;
  const Header* header = nullptr;
  /// Readings that it must have a variant for, whatever they give.
  std::vector<Choices> demanded;
};

/// A unit, or why there is none.
struct HeaderResult {
  std::optional<Unit> unit;
  std::string failure;
  /// As in Parse.
  std::vector<std::string> failed_files;
};

/// Calls `on_done` once for each header, in no particular order, with the result that it has alone.
/// Flags that Clang refuses end the whole work.
void read_batch(const HeaderSet& set, llvm::ArrayRef<BatchItem> items, const ReadOptions& options,
                llvm::function_ref<void(std::size_t number, const HeaderResult&)> on_done);

}  // namespace abiparity
