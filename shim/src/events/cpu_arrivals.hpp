// Tells when a CPU comes online. The kernel opens no event on an offline CPU, and ends those of a
// CPU that goes offline, so whoever watches whole CPUs must open them again.
#pragma once

#include <map>
#include <vector>

#include "pmu64/target.hpp"
#include "system.hpp"

namespace pmu64 {

class CpuArrivals {
 public:
  CpuArrivals();

  /// Readable when take() may have something; negative where the kernel's notices cannot be had.
  int descriptor() const { return notices_.get(); }
  /// Whether take() is worth its cost. It makes the descriptor unreadable again.
  bool has_news();
  /// The CPUs that have come online, or come back, since the last call.
  std::vector<std::int32_t> take();

 private:
  sys::Descriptor notices_ = sys::open_device_notices();
  std::map<std::int32_t, std::uint64_t> lives_;
};

/// Those that are online, and those that could be switched on.
Result<std::vector<std::int32_t>> present_cpus();

}  // namespace pmu64
