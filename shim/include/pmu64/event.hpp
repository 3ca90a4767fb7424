// One kernel event. Counters, SelfCounter and Sampler are built on it, and are what most want.
#pragma once

#include <span>
#include <string>

#include "pmu64/count.hpp"
#include "pmu64/event_spec.hpp"
#include "pmu64/sample_parts.hpp"
#include "pmu64/target.hpp"

namespace pmu64 {

class PMU64_API Event {
 public:
  /// Opens `spec` as it stands; without attr_flag::disabled it counts at once.
  static Result<Event> open(EventSpec spec, Placement placement = {},
                            const Event* group_leader = nullptr);

  Event(Event&& other) noexcept;
  Event& operator=(Event&& other) noexcept;
  ~Event();

  /// As the kernel accepted it.
  const EventSpec& spec() const { return spec_; }
  Placement placement() const { return placement_; }
  std::int32_t descriptor() const { return descriptor_; }

  /// A group counts while its leader is enabled.
  Result<void> enable();
  Result<void> disable();
  /// Clears the count; the times go on.
  Result<void> reset();
  /// Enables the event for that many more overflows.
  Result<void> refresh(std::uint32_t overflows);
  Result<void> set_period(std::uint64_t period);
  /// A tracepoint's filter expression, or a tracing PMU's address filter.
  Result<void> set_filter(const std::string& filter);
  /// Sends this event's records to the ring of `owner`, which is on the same CPU or thread.
  Result<void> redirect_output(const Event& owner);
  /// The number that samples and read values know this event by.
  Result<std::uint64_t> id() const;

  /// The count of an event without read_format::group; scaled if the format has both times.
  Result<Count> read() const;
  /// Reads any format into `buffer`, which needs 3 words and 3 more for each event.
  Result<ReadValues> read_values(std::span<std::uint64_t> buffer) const;

 private:
  Event(EventSpec spec, Placement placement, std::int32_t descriptor);

  EventSpec spec_;
  Placement placement_;
  std::int32_t descriptor_;
};

}  // namespace pmu64
