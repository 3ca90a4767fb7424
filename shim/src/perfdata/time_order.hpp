// Sorts the records of a perf.data file by time, in bounded memory. The reader needs it because the
// writer stores one ring buffer after another.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "pmu64/record.hpp"

namespace pmu64::perfdata {

// Merges the records of several rings by time. A writer drains all its rings in each round, so
// when a round ends, nothing can still come that is older than the round before it.
class TimeOrder {
 public:
  using Sink = std::function<void(Record, std::uint32_t event)>;

  TimeOrder(std::uint32_t window_bytes, std::endian order, Sink sink);

  void add(Record record, std::uint32_t event, std::uint64_t time);
  void end_round();
  void finish();

  std::uint64_t out_of_order() const { return out_of_order_; }

 private:
  struct Held {
    std::uint64_t time;
    std::uint32_t offset;  // In bytes_.
    std::uint32_t event;
  };

  std::size_t room_needed() const;
  void sort();
  Record record_of(const Held& held) const;
  void release(std::size_t count);
  void compact();

  std::uint32_t window_bytes_;
  std::endian order_;
  Sink sink_;
  std::vector<Held> held_;
  std::vector<Held> merged_;
  std::vector<std::byte> bytes_;
  std::vector<std::byte> spare_bytes_;
  std::uint64_t previous_round_end_ = 0;
  std::uint64_t released_early_until_ = 0;
  std::uint64_t out_of_order_ = 0;
};

}  // namespace pmu64::perfdata
