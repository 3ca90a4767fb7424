// Counting:
//   auto counters = pmu64::Counters::start("cycles,instructions").value();
//   work();
//   auto counts = counters.read().value();
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "pmu64/count.hpp"
#include "pmu64/event_spec.hpp"
#include "pmu64/target.hpp"

namespace pmu64 {

struct CounterOptions {
  /// Open the rest when this machine lacks an event, instead of failing. See Counters::refusal().
  bool skip_unsupported = false;
};

/// Events on a target, numbered in the order given. One thread at a time may use it.
class PMU64_API Counters {
 public:
  /// Opens the events, which do not count until enable(), or until a Target::command execs.
  static Result<Counters> open(const std::vector<EventGroup>& groups, const Target& target = {},
                               const CounterOptions& options = {});
  /// Parses, opens and enables.
  static Result<Counters> start(std::string_view events, const Target& target = {});

  Counters(Counters&&) noexcept;
  Counters& operator=(Counters&&) noexcept;
  ~Counters();

  Result<void> enable();
  Result<void> disable();
  /// Makes counts and times start again from 0.
  Result<void> reset();

  /// For a target of CPUs: readable when one may have come online; else -1. Then call
  /// add_new_cpus(), and it counts too.
  std::int32_t descriptor() const;
  Result<void> add_new_cpus();

  /// Each count is scaled for each thread or CPU, then summed.
  Result<std::vector<Count>> read();
  /// The same without allocating; `counts` has size() elements.
  Result<void> read(std::span<Count> counts);

  std::uint32_t size() const;
  /// As the kernel accepted it.
  const EventSpec& spec(std::uint32_t index) const;
  /// Why that event was skipped, or null if it counts.
  const Error* refusal(std::uint32_t index) const;

 private:
  struct State;
  explicit Counters(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
