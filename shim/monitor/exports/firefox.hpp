// `pmu64 report --firefox`: writes samples in the Firefox Profiler's processed format, version 47,
// which later viewers upgrade. Unlike its Gecko format, that has weights and inlined frames.
#pragma once

#include <deque>

#include "sample_table.hpp"

namespace pmu64::monitor {

class FirefoxExport {
 public:
  explicit FirefoxExport(Profile& profile) : table_(profile), reader_(profile.reader()) {}

  void add(const ResolvedSample& sample) { samples_.push_back(table_.add(sample)); }
  /// The JSON. Each thread has a track for each event, and those of later events are named so.
  std::string bytes() const;

 private:
  SampleTable table_;
  const PerfDataReader& reader_;
  std::deque<SampleTable::Sample> samples_;
};

}  // namespace pmu64::monitor
