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
  bool guard_has_value = false;
  bool is_pragma_once = false;
  /// What it includes before anything else, with the brackets or quotes.
  std::vector<std::string> names;
  /// It holds nothing but those, so to include it twice does no more than to include it once.
  bool is_wrapper = false;
};

LeadingIncludes scan_leading_includes(const std::string& content);

}  // namespace abiparity
