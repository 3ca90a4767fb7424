#include "time_order.hpp"

#include <algorithm>
#include <utility>

namespace pmu64::perfdata {
namespace {

constexpr std::uint32_t max_window_bytes = 1U << 30;

}  // namespace

TimeOrder::TimeOrder(std::uint32_t window_bytes, std::endian order, Sink sink)
    : window_bytes_(std::min(window_bytes, max_window_bytes)),
      order_(order),
      sink_(std::move(sink)) {}

void TimeOrder::add(Record record, std::uint32_t event, std::uint64_t time) {
  while (!held_.empty() && room_needed() + record.size() > window_bytes_) {
    sort();
    const std::size_t older_half = (held_.size() + 1) / 2;
    released_early_until_ = std::max(released_early_until_, held_[older_half - 1].time);
    release(older_half);
    compact();
  }
  if (time < released_early_until_) ++out_of_order_;
  held_.push_back({time, static_cast<std::uint32_t>(bytes_.size()), event});
  bytes_.insert(bytes_.end(), record.bytes().begin(), record.bytes().end());
}

// Sorting and compacting each work on a second copy.
std::size_t TimeOrder::room_needed() const {
  return 2 * (bytes_.size() + held_.size() * sizeof(Held));
}

void TimeOrder::end_round() {
  if (held_.empty()) return;
  sort();
  const std::uint64_t safe_until = std::exchange(previous_round_end_, held_.back().time);
  const auto first_kept = std::ranges::upper_bound(held_, safe_until, {}, &Held::time);
  release(static_cast<std::size_t>(first_kept - held_.begin()));

  // All that is left came in this round, so it lies at the end.
  auto unused = static_cast<std::uint32_t>(bytes_.size());
  for (const Held& held : held_) unused = std::min(unused, held.offset);
  for (Held& held : held_) held.offset -= unused;
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(unused));
}

void TimeOrder::finish() {
  sort();
  release(held_.size());
}

// Each ring's records are in order already, so merging neighbouring runs takes few passes.
void TimeOrder::sort() {
  const auto run_end = [this](auto start) {
    return std::ranges::is_sorted_until(start, held_.end(), {}, &Held::time);
  };
  while (run_end(held_.begin()) != held_.end()) {
    merged_.resize(held_.size());
    auto out = merged_.begin();
    for (auto first = held_.begin(); first != held_.end();) {
      const auto second = run_end(first);
      const auto last = run_end(second);
      out = std::ranges::merge(first, second, second, last, out, {}, &Held::time, &Held::time).out;
      first = last;
    }
    held_.swap(merged_);
  }
}

Record TimeOrder::record_of(const Held& held) const {
  return *Record::parse(Bytes(bytes_).subspan(held.offset), order_);
}

void TimeOrder::release(std::size_t count) {
  for (const Held& held : std::span(held_).first(count)) sink_(record_of(held), held.event);
  held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(count));
}

void TimeOrder::compact() {
  spare_bytes_.clear();
  for (Held& held : held_) {
    const Bytes kept = record_of(held).bytes();
    held.offset = static_cast<std::uint32_t>(spare_bytes_.size());
    spare_bytes_.insert(spare_bytes_.end(), kept.begin(), kept.end());
  }
  bytes_.swap(spare_bytes_);
}

}  // namespace pmu64::perfdata
