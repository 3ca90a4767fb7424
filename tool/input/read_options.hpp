// How sides are read. Unlike a Side, none of this changes what a header means.

#pragma once

#include <functional>
#include <string>

#include <optional>
#include <set>
#include "model/side.hpp"

namespace abiparity {

struct ReadOptions {
  /// How many worker processes; 0 for every core.
  unsigned jobs = 0;
  /// For one header on one side.
  double cpu_seconds = 60;
  /// Share no parsing between headers. Slower, with the same results.
  bool isolated = false;
  std::function<void(std::size_t done, std::size_t total)> progress;

  /// What to read besides records and constants. See Unit.
  bool with_symbols = false;
  bool with_code = false;
  bool with_variants = true;

  /// Where only folders are named, a header outside them is someone else's.
  bool only_named_folders = false;

  /// The names of the headers to read, if not all.
  std::optional<std::set<std::string>> only_headers;
  /// For `fix`, which reads the sides again with its edits: the files to read in place of theirs.
  FileSystemPtr files = nullptr;
  /// For `gen`: this text is read in place of the headers, which it may include.
  std::string generated;
};

}  // namespace abiparity
