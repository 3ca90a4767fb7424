// `mirror` in the other readings of its headers (model/reading.hpp). A copy can follow only one of
// them, so what another would find is not a fault, but an open condition.

#pragma once

#include "mirror/mirror.hpp"

namespace abiparity {

/// As mirror(). `sides` are the program and the originals.
Expected<Mirroring> mirror_in_every_reading(const std::vector<Interface>& sides,
                                            const MirrorOptions& options);

}  // namespace abiparity
