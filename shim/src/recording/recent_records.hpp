// The memory of a Recorder that overwrites: the latest records, and the threads and mappings as
// they were before the oldest of them, without which those could not be named.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "pmu64/perf_data_writer.hpp"
#include "record_queue.hpp"

namespace pmu64 {

class RecentRecords {
 public:
  /// The decoder is for the records other than samples.
  RecentRecords(const Decoder& decoder, std::size_t capacity)
      : decoder_(decoder), capacity_(capacity) {}

  // What was there before the first record.
  void add_thread(wire::ThreadIds thread, std::string_view name);
  void add_mapping(const MappingRecord& mapping);

  void add(Record record);
  /// Gives the number of samples.
  std::uint64_t write(PerfDataWriter& writer) const;

 private:
  struct KeptMapping {
    std::uint64_t serial;
    MappingRecord record;  // Without its views, which the next two stand for.
    std::string filename;
    std::vector<std::byte> build_id;
  };
  struct Process {
    std::map<std::uint32_t, std::string> threads;
    std::map<std::uint64_t, std::shared_ptr<const KeptMapping>> mappings;  // By start.
  };

  void retire(Record record);

  const Decoder& decoder_;
  std::size_t capacity_;
  std::deque<std::vector<std::byte>> blocks_;  // Of whole records, oldest first.
  std::size_t size_ = 0;
  std::map<std::uint32_t, Process> processes_;
  std::uint64_t serial_ = 0;
};

}  // namespace pmu64
