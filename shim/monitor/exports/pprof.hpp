// `pmu64 report --pprof`: writes samples as pprof's profile.proto.
#pragma once

#include "sample_table.hpp"

namespace pmu64::monitor {

class PprofExport {
 public:
  explicit PprofExport(Profile& profile) : table_(profile), events_(profile.reader().events()) {}

  void add(const ResolvedSample& sample);
  /// The file: gzipped, unless this build lacks zlib. pprof reads both.
  std::string bytes() const;

 private:
  struct Sum {
    std::uint64_t samples = 0;
    std::uint64_t period = 0;
  };

  SampleTable table_;
  std::span<const RecordedEvent> events_;
  // By thread and stack, and then by event.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Sum>> sums_;
  std::uint64_t first_time_ = UINT64_MAX;
  std::uint64_t last_time_ = 0;
};

}  // namespace pmu64::monitor
