// Finds the includes that a header starts with, without parsing it, so that headers can be sorted
// by what they share.

#pragma once

#include <string>
#include <vector>

namespace abiparity {

/// How a header begins.
struct LeadingIncludes {
  /// The macro of its include guard, if it has one.
  std::string guard;
  /// What it includes before anything else, with the brackets or quotes.
  std::vector<std::string> names;
};

LeadingIncludes scan_leading_includes(const std::string& content);

}  // namespace abiparity
