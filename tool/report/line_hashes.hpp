// SARIF's `primaryLocationLineHash`, by which GitHub follows an alert from one commit to the next.
// GitHub's upload action computes it too, and warns of any other value, so this is the same hash.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/location.hpp"

namespace abiparity {

class LineHashes {
 public:
  /// "271789c17abda88f:1". Empty where the line's text is not known.
  std::string of(const Location& place);

 private:
  struct Line {
    std::uint64_t hash;
    /// Counts the lines of the file that have this hash, from 1.
    std::uint32_t ordinal;
  };
  static std::vector<Line> lines_of(const std::string& content);

  std::map<std::string, std::vector<Line>> by_path_;
};

}  // namespace abiparity
