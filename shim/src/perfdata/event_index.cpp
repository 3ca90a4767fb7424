#include "event_index.hpp"

#include <algorithm>
#include <bit>

namespace pmu64::perfdata {
namespace {

namespace field = wire::sample_field;

std::uint32_t count_fields(const wire::EventAttr& attr, std::uint64_t fields) {
  return static_cast<std::uint32_t>(std::popcount(attr.sample_type & fields));
}

}  // namespace

std::size_t trailer_size(const wire::EventAttr& attr) {
  if ((attr.flags & wire::attr_flag::sample_id_all) == 0) return 0;
  return std::size_t{8} * count_fields(attr, field::tid | field::time | field::id |
                                                 field::stream_id | field::cpu | field::identifier);
}

EventIndex::EventIndex(std::span<const RecordedEvent> events, std::endian order) : order_(order) {
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    for (const std::uint64_t id : events[index].ids) by_id_.emplace_back(id, index);
  }
  std::ranges::sort(by_id_);

  const wire::EventAttr& attr = events.front().attr;
  if (events.size() == 1 || count_fields(attr, field::id | field::identifier) == 0) return;
  const bool at_the_ends = (attr.sample_type & field::identifier) != 0;
  in_sample_ =
      at_the_ends ? 0 : count_fields(attr, field::ip | field::tid | field::time | field::addr);
  if (trailer_size(attr) == 0) return;
  in_trailer_ = 1 + (at_the_ends ? 0 : count_fields(attr, field::stream_id | field::cpu));
}

std::optional<std::uint32_t> EventIndex::of_id(std::uint64_t id) const {
  const auto found = std::ranges::lower_bound(by_id_, std::pair(id, std::uint32_t{0}));
  if (found == by_id_.end() || found->first != id) return std::nullopt;
  return found->second;
}

std::optional<std::uint32_t> EventIndex::of_record(Record record) const {
  const bool is_sample = record.type() == wire::record_type::sample;
  if (!(is_sample ? in_sample_ : in_trailer_)) return 0;
  const Words words(record.body(), order_);
  const std::uint32_t position = is_sample ? *in_sample_ : words.size() - *in_trailer_;
  if (position >= words.size()) return std::nullopt;
  // Records that the writer made up itself have the id 0.
  return words[position] == 0 ? 0 : of_id(words[position]);
}

}  // namespace pmu64::perfdata
