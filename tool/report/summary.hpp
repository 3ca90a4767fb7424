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

/// "2 errors and 1 warning in 3 headers (14 records) on i386:x86_64; 1 header unchecked".
std::string summarize(const Report& report);

/// A header with every ABI on which it failed for one reason.
struct UncheckedHeader {
  std::string file;
  std::string reason;
  std::vector<std::string> abis;
};

std::vector<UncheckedHeader> group_unchecked(const std::vector<Unchecked>& unchecked);

/// Valid UTF-8 without control characters, which could drive a terminal.
std::string printable(std::string_view bytes);

}  // namespace abiparity
