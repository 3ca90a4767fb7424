// What one parse of a header gave. It lives in a worker, as long as the files that it points to.

#pragma once

#include "read/headers/ownership.hpp"

namespace abiparity {

/// A place where a choice would change how a file is read.
struct Fork {
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;
  Choice::Kind kind = Choice::Kind::Option;
  std::string name;
  /// Those that could send the test the other way.
  std::vector<std::string> values;
  /// A `!` stands before it.
  bool is_negated = false;
  /// It is `#ifndef NAME`, and then `#define NAME 0` or 1.
  bool has_default = false;
};

struct SkippedRange {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Parse {
  /// Or else why there is none.
  std::optional<Unit> unit;
  std::string failure;
  /// The failure is the header's own #error or assertion.
  bool is_refused = false;
  /// The name or type whose lack is the failure, if it is that.
  std::string missing;
  /// For an umbrella: the names of the files with an error, and of those that include them.
  std::vector<std::string> failed_files;

  /// All that were entered, and those that the header is made of.
  std::vector<const SourceFile*> files;
  FileSet own;
  /// Outside the C library.
  std::vector<Fork> forks;
  std::vector<SkippedRange> skipped;
};

/// Its tests are the library's own affair, and give no reading.
bool is_of_the_c_library(const SourceFile& file);

}  // namespace abiparity
