// Groups the members that moved between two versions by the change that moved them, so that
// one insertion is one finding.

#pragma once

#include <cstdint>
#include <vector>

#include "compare/member_match.hpp"
#include "model/facts/change.hpp"

namespace abiparity {

/// Members that moved for one reason.
struct Shift {
  enum class Cause : std::uint8_t {
    /// `culprit` is a new field.
    Inserted,
    /// `culprit` is an old field that was resized or removed.
    Changed,
    /// Nothing before them changed: order, alignment or packing did. `culprit` is the first.
    Itself,
  };
  Cause cause = Cause::Itself;
  const MatchedField* culprit = nullptr;
  /// Old fields, in order; never empty.
  std::vector<const MatchedField*> moved;
};

std::vector<Shift> find_shifts(const MemberMatch& match);

/// One for each run of members that move by one distance.
std::vector<fact::MovedRun> runs_of(const Shift& shift);

}  // namespace abiparity
