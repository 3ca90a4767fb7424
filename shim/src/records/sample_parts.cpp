#include "pmu64/sample_parts.hpp"

namespace pmu64 {
namespace {

std::uint32_t count_of(std::uint32_t format, std::uint64_t items) {
  return std::popcount(static_cast<std::uint32_t>(format & items));
}

// One event:  value, times, id, lost.   A group:  count, times, then value, id, lost for each.
std::uint32_t time_words(std::uint32_t format) {
  return count_of(format,
                  wire::read_format::total_time_enabled | wire::read_format::total_time_running);
}

std::uint32_t words_per_value(std::uint32_t format) {
  return 1 + count_of(format, wire::read_format::id | wire::read_format::lost);
}

}  // namespace

std::optional<ReadValues> ReadValues::parse(Bytes bytes, std::uint64_t read_format,
                                            std::endian order) {
  ReadValues values;
  values.format_ = static_cast<std::uint32_t>(read_format);
  const Words words(bytes, order);
  const bool group = (read_format & wire::read_format::group) != 0;
  if (words.empty()) return std::nullopt;
  const std::uint64_t count = group ? words[0] : 1;
  if (count > words.size()) return std::nullopt;
  const std::uint64_t needed =
      (group ? 1 : 0) + time_words(values.format_) + count * words_per_value(values.format_);
  if (needed > words.size()) return std::nullopt;
  values.count_ = static_cast<std::uint32_t>(count);
  values.words_ = Words(bytes.first(static_cast<std::size_t>(needed) * 8), order);
  return values;
}

std::uint64_t ReadValues::time_enabled() const {
  return (format_ & wire::read_format::total_time_enabled) != 0 ? words_[1] : 0;
}

std::uint64_t ReadValues::time_running() const {
  return (format_ & wire::read_format::total_time_running) != 0 ? words_[time_words(format_)] : 0;
}

ReadValue ReadValues::operator[](std::uint32_t index) const {
  std::uint32_t next = 1 + time_words(format_) + index * words_per_value(format_);
  ReadValue result{.value = words_[(format_ & wire::read_format::group) != 0 ? next++ : 0]};
  if ((format_ & wire::read_format::id) != 0) result.id = words_[next++];
  if ((format_ & wire::read_format::lost) != 0) result.lost = words_[next];
  return result;
}

Branch BranchStack::operator[](std::uint32_t index) const {
  const std::uint64_t flags = entries_[index * 3 + 2];
  const auto field = [&](std::uint32_t first, std::uint32_t width) {
    return (flags & wire::bit_field_mask(first, width, entries_.order())) >>
           wire::bit_field_shift(first, width, entries_.order());
  };
  return {.from = entries_[index * 3],
          .to = entries_[index * 3 + 1],
          .counters = index < counters_.size() ? counters_[index] : 0,
          .cycles = static_cast<std::uint16_t>(field(4, 16)),
          .type = static_cast<std::uint8_t>(field(20, 4)),
          .speculation = static_cast<std::uint8_t>(field(24, 2)),
          .new_type = static_cast<std::uint8_t>(field(26, 4)),
          .privilege = static_cast<std::uint8_t>(field(30, 3)),
          .mispredicted = field(0, 1) != 0,
          .predicted = field(1, 1) != 0,
          .in_transaction = field(2, 1) != 0,
          .aborted = field(3, 1) != 0};
}

}  // namespace pmu64
