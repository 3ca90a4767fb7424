// Opens the events of a Recorder with the sample fields and ring sizes that its options call for,
// and settles for less, with a warning, where the kernel or the user's limits demand it.
#pragma once

#include "pmu64/recorder.hpp"

namespace pmu64 {

struct RecordedSampler {
  Sampler sampler;
  /// With RecorderOptions::off_cpu, offcpu-time is the last.
  std::vector<RecordedEvent> events;
  /// With RecorderOptions::can_pause, this reports the threads and mappings, and is never paused.
  std::optional<Sampler> tracker;
};

/// Whether CallGraph::unwound can be had on this machine.
bool can_unwind();

/// Throws pmu64::Exception.
RecordedSampler open_for_recording(const std::vector<EventGroup>& groups, const Target& target,
                                   const RecorderOptions& options,
                                   std::vector<std::string>& warnings);

}  // namespace pmu64
