// The value of one counter, corrected for the time that it had to share the hardware with others.
// Every call that reads a counter returns it.
#pragma once

#include <cstdint>

#include "pmu64/export.hpp"

namespace pmu64 {

/// floor(value * numerator / denominator), exact through a 128-bit product on every target.
/// UINT64_MAX if that does not fit, and 0 if `denominator` is.
PMU64_API std::uint64_t scale(std::uint64_t value, std::uint64_t numerator,
                              std::uint64_t denominator) noexcept;

struct Count {
  /// `raw`, scaled up for the time that the event waited for a hardware counter.
  std::uint64_t value = 0;
  std::uint64_t raw = 0;
  /// Nanoseconds. An event that never ran has a `time_running` of 0.
  std::uint64_t time_enabled = 0;
  std::uint64_t time_running = 0;

  static Count scaled(std::uint64_t raw, std::uint64_t enabled, std::uint64_t running) noexcept {
    return {enabled == running ? raw : scale(raw, enabled, running), raw, enabled, running};
  }

  /// What was counted since `earlier`, scaled by that interval's own times.
  Count since(const Count& earlier) const noexcept {
    return scaled(raw - earlier.raw, time_enabled - earlier.time_enabled,
                  time_running - earlier.time_running);
  }

  bool operator==(const Count&) const = default;
};

}  // namespace pmu64
