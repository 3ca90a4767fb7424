// Lets `pmu64 trace` go on after invalid trace has crashed OpenCSD.
#pragma once

#include <functional>

namespace pmu64::monitor {

// Calls `work`, and returns false if a bad memory access ended it. No destructor runs then, so
// whatever it was working on must be abandoned. For one thread only.
bool survives(const std::function<void()>& work);

}  // namespace pmu64::monitor
