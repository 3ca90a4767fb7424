// A report's closing line, and small helpers that every format for people needs.

#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

/// Formats for people cut a longer list, and quote no longer line of source.
inline constexpr std::size_t most_listed = 10;
inline constexpr std::size_t longest_quoted_line = 200;

/// "1 error", "2 errors".
std::string count_of(std::size_t count, std::string_view noun);

/// "2 errors and 1 warning in 3 headers (14 records) on i386:x86_64; 1 header not checked".
std::string summarize(const Report& report);

/// A file with every ABI on which it, or a part of it, was left out for one reason.
struct UncheckedHeader {
  std::string file;
  std::string reason;
  std::vector<std::string> abis;
  bool is_partial = false;
  std::vector<std::string> subjects;

  /// "not checked" or "checked in part".
  const char* extent() const { return is_partial ? "checked in part" : "not checked"; }
  /// "a.h was not checked on i386: ...".
  std::string sentence() const;
};

/// Those that were not checked at all come first.
std::vector<UncheckedHeader> group_unchecked(const std::vector<Unchecked>& unchecked);

/// "2 headers not checked" and "1 checked in part", those that there are.
std::vector<std::string> count_unchecked(const Report& report);

/// What the report's inputs are called: "header" or "file".
const char* file_noun(const Report& report);

/// Valid UTF-8 without control characters, which could drive a terminal.
std::string printable(std::string_view bytes);

/// For all of `drift`: its worst verdict, or "unknown" if nothing breaks in what could be read.
std::string_view overall_verdict(const Report& report);

}  // namespace abiparity
