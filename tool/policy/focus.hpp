// Narrows a report to what was asked for with --crossing and --record. In a large project most
// structs never leave their side, and their findings would bury the few that matter.

#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "policy/spec.hpp"

namespace abiparity {

struct Focus {
  /// The ioctls, and whatever an ioctl, a role or a twin reaches, through pointers too.
  bool crossing = false;
  /// Globs. Those records, and what they hold.
  std::vector<std::string> records;

  bool is_narrow() const { return crossing || !records.empty(); }
};

/// Drops the findings about anything else, and counts them. Fails where the focus is on nothing,
/// which would pass any header.
Error apply_focus(const Focus& focus, const Spec& spec, const std::vector<Interface>& interfaces,
                  Report& report);

}  // namespace abiparity
