// Writes the function for a driver's `.compat_ioctl`. For each ioctl that differs it copies the
// twin, converts it, calls the driver's own function and converts back. The rest pass through.

#pragma once

#include "gen/compat_shape.hpp"

namespace abiparity {

/// Has a record's twin and converters written, and says whether it got converters.
using ConvertRecord = llvm::function_ref<bool(const Record& user, const Record& native)>;

/// For one pair. An ioctl that cannot be converted is refused by the handler, and added to `left`.
Expected<std::string> write_handler(const Interface& user, const Interface& native,
                                    CompatShapes& shapes, ConvertRecord convert,
                                    std::vector<Unconverted>& left);

}  // namespace abiparity
