// Writes the function for a driver's `.compat_ioctl`. For each ioctl that differs it copies the
// twin, converts it, calls the driver's own function and converts back. The rest pass through.

#pragma once

#include "gen/compat_records.hpp"

namespace abiparity {

/// For one pair. An ioctl that cannot be converted is refused by the handler, and added to what
/// `records` has left. `for_x32` names the handler that takes the calls of x32, if there is one.
Expected<std::string> write_handler(const Interface& user, const Interface& native,
                                    CompatRecords& records, const std::string& for_x32,
                                    const std::set<std::string>& included,
                                    std::vector<std::string>& notes);

}  // namespace abiparity
