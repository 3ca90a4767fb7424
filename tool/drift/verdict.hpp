#pragma once

#include <string>
#include <utility>

#include "model/finding.hpp"

namespace abiparity {

constexpr Level kCompatible = Level::Note;
constexpr Level kReview = Level::Warning;
constexpr Level kBreaking = Level::Error;

/// A rule's judgement, before it is tied to a declaration.
struct Verdict {
  std::string rule;
  Level level = kBreaking;
  std::string message;
};

inline Finding finding_about(std::string subject, const Location& location, Verdict verdict) {
  Finding finding;
  finding.rule = std::move(verdict.rule);
  finding.level = verdict.level;
  finding.message = std::move(verdict.message);
  finding.subject = std::move(subject);
  finding.location = location;
  finding.subject_location = location;
  return finding;
}

}  // namespace abiparity
