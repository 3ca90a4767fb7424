// What `fix` does after run_check(): mends, hands over the edits, and says what they change.

#pragma once

#include "run/check_run.hpp"

namespace abiparity {

struct FixSettings {
  /// Change the headers.
  bool write = false;
  /// Where the diff goes. With `write`, "-" stands for nowhere.
  std::string output = "-";
};

Expected<Mending> run_fix(const CheckRun& run, const FixSettings& settings);

/// Whether the headers on disk still have an error.
bool has_error_left(const CheckRun& run, const Mending& mending, bool is_written);

void describe_mending(const Mending& mending, bool is_written, llvm::raw_ostream& out);

}  // namespace abiparity
