// Finds the waivers that stand in a header's comments, and the line of code that each is about.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/facts/spec.hpp"

namespace abiparity {

/// A comment that reads `abiparity: waive RULE: REASON`.
struct CommentWaiver {
  RuleId rule{};
  std::string reason;
  /// One that has a flaw waives nothing.
  std::optional<fact::InvalidWaiver> flaw;
  Location location;
  /// The bytes of the line of code that it stands on, or else above.
  std::size_t target_begin = 0;
  std::size_t target_end = 0;

  bool targets(const Location& declaration) const;
};

std::vector<CommentWaiver> find_comment_waivers(const std::shared_ptr<const SourceFile>& file);

}  // namespace abiparity
