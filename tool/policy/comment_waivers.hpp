#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/location.hpp"

namespace abiparity {

/// A comment that reads `abiparity: waive RULE: REASON`.
struct CommentWaiver {
  std::string rule;
  std::string reason;
  /// What is wrong with it. One with a problem waives nothing.
  std::string problem;
  Location location;
  /// The bytes of the line of code that it stands on, or else above.
  std::size_t target_begin = 0;
  std::size_t target_end = 0;

  bool targets(const Location& declaration) const;
};

std::vector<CommentWaiver> find_comment_waivers(const std::shared_ptr<const SourceFile>& file);

}  // namespace abiparity
