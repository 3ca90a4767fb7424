// Finds the event that a record of a perf.data file belongs to. The reader asks before it decodes,
// since each event may lay out its records differently.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "pmu64/perf_data.hpp"
#include "pmu64/record.hpp"

namespace pmu64::perfdata {

// The size of the ids and time that end each record other than a sample.
std::size_t trailer_size(const wire::EventAttr& attr);

// Says which event a record belongs to. Events may lay their records out differently, so this
// comes before any Decoder; perf only ever mixes events that keep their id in the same place.
class EventIndex {
 public:
  EventIndex(std::span<const RecordedEvent> events, std::endian order);

  std::optional<std::uint32_t> of_id(std::uint64_t id) const;
  // For one of the kernel's record types. Empty if its id is missing or unknown.
  std::optional<std::uint32_t> of_record(Record record) const;

 private:
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_id_;
  std::endian order_;
  // In words: from the start of a sample's body, and back from the end of any other record.
  std::optional<std::uint32_t> in_sample_;
  std::optional<std::uint32_t> in_trailer_;
};

}  // namespace pmu64::perfdata
