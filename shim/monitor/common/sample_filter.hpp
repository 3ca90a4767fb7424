// Chooses the samples that `script`, `report` and `diff` show, by perf's options for that.
#pragma once

#include <string>
#include <vector>

#include "pmu64/profile.hpp"

namespace pmu64::monitor {

/// An empty one lets everything pass.
struct FilterOptions {
  std::vector<std::string> commands;
  std::vector<std::uint32_t> pids;
  std::vector<std::uint32_t> tids;
  std::vector<std::string> objects;  ///< Paths, or the names of files.
  std::vector<std::string> symbols;
  std::string cpus;
  std::string times;

  bool operator==(const FilterOptions&) const = default;
  bool takes(const Location& frame) const;
  bool takes_thread(const ResolvedSample& sample) const;
};

/// The times and CPUs of a recording that count at all. Throws pmu64::Exception.
class SampleRange {
 public:
  /// For times in percent, it reads the recording at `path` once by itself.
  SampleRange(const FilterOptions& options, const PerfDataReader& reader, const std::string& path);

  bool holds(const Sample& sample) const;

 private:
  std::vector<std::int32_t> cpus_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> times_;  // Both ends are inside.
};

}  // namespace pmu64::monitor
