// Where a Recorder's finished records go: straight to its file or pipe or, if it overwrites, to
// memory until it is asked for a recording.
#pragma once

#include <chrono>

#include "mapped_programs.hpp"
#include "pmu64/recorder.hpp"
#include "recent_records.hpp"
#include "running_tasks.hpp"

namespace pmu64 {

/// Its constructor throws pmu64::Exception.
class RecordingOutput {
 public:
  struct Settings {
    std::vector<RecordedEvent> events;
    RecordingInfo info;
    std::uint32_t compression = 0;
    std::size_t overwrite_bytes = 0;  ///< 0 to keep everything.
    bool is_live = false;
    std::uint64_t ring_bytes = 0;
  };
  /// Adds what ends a recording. It is told whether that is the last.
  using Closing = std::function<void(PerfDataWriter&, bool is_last)>;

  RecordingOutput(Settings settings, const MappedPrograms& programs, std::int32_t descriptor,
                  PerfDataLayout layout);

  // What was there before the sampling began.
  void add_thread(const RunningThread& thread);
  void add_mapping(const MappingRecord& mapping, CpuMode mode);

  void add(Record record);
  /// Call it after each drain. It writes what has gathered, unless that is little and recent.
  Result<void> end_drain();
  Result<void> finish(const Closing& close);
  Result<std::uint64_t> dump(std::int32_t descriptor, const Closing& close);

  std::uint64_t samples() const { return samples_; }
  std::uint64_t size() const { return writer_.size(); }

 private:
  PerfDataWriter start_writer(std::int32_t descriptor, PerfDataLayout layout) const;
  std::uint64_t write_recent(PerfDataWriter& writer) const;

  Settings settings_;
  const MappedPrograms& programs_;
  Decoder decoder_;
  PerfDataWriter writer_;
  std::optional<RecentRecords> recent_;
  std::vector<std::pair<MappingRecord, std::string>> kernel_mappings_;  // Each with its name.
  std::size_t listed_ = 0;
  std::uint64_t samples_ = 0;
  std::uint64_t round_bytes_ = 0;
  bool had_records_ = false;
  std::chrono::steady_clock::time_point round_start_ = std::chrono::steady_clock::now();
};

}  // namespace pmu64
