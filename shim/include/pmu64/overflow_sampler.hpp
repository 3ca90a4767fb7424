// perfmon2's kind of sampling: when one counter overflows, record the others that a bitmask picks.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "pmu64/bitmask.hpp"
#include "pmu64/sampler.hpp"

namespace pmu64 {

struct OverflowOptions {
  /// The number of the event whose overflow takes a sample, at the rate that `sampling` sets.
  std::uint32_t trigger = 0;
  /// The numbers of the events to record then; the trigger may be among them.
  Bitmask<64> recorded;
  /// Those of `recorded` that give their count since the last sample instead of their total.
  Bitmask<64> since_last;
  /// The ring must be a forward one.
  SamplerOptions sampling;
};

/// One thread at a time may use it.
class PMU64_API OverflowSampler {
 public:
  /// The values go by the events' numbers, and are 0 for the events that are not recorded.
  using Visitor = std::function<void(const Sample&, std::span<const std::uint64_t> values)>;

  /// Opens, disabled, up to 64 events as one group. The target is threads or CPUs, and each has
  /// its own totals.
  static Result<OverflowSampler> open(const EventGroup& events, const OverflowOptions& options,
                                      const Target& target = {});

  OverflowSampler(OverflowSampler&&) noexcept;
  OverflowSampler& operator=(OverflowSampler&&) noexcept;
  ~OverflowSampler();

  /// For enable(), disable(), wait() and lost().
  Sampler& sampler();

  /// Calls `visit` for each new sample. What a lost sample counted goes to the next one.
  Result<void> drain(const Visitor& visit);

 private:
  struct State;
  explicit OverflowSampler(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
