// Opens the events of a Recorder with the sample fields and ring sizes that its options call for,
// and settles for less, with a warning, where the kernel or the user's limits demand it.
#pragma once

#include "pmu64/recorder.hpp"

namespace pmu64 {

struct RecordedSampler {
  Sampler sampler;
  std::vector<RecordedEvent> events;
};

/// Throws pmu64::Exception.
RecordedSampler open_for_recording(const std::vector<EventGroup>& groups, const Target& target,
                                   const RecorderOptions& options,
                                   std::vector<std::string>& warnings);

}  // namespace pmu64
