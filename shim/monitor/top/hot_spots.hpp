// Adds up one event's samples for one table of `pmu64 top`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "pmu64/profile.hpp"

namespace pmu64::monitor {

enum class HotSpotColumn { command, process, thread, object, symbol };

/// As -s spells them.
const std::map<std::string, HotSpotColumn>& column_names();

struct HotSpotOptions {
  std::vector<HotSpotColumn> columns{HotSpotColumn::object, HotSpotColumn::symbol};
  bool sample_counts = false;
  bool hides_kernel = false;
  bool hides_user = false;
};

/// It keeps copies of the names, so it may outlive the sampler.
class HotSpots {
 public:
  void add(const ResolvedSample& sample, const HotSpotOptions& options);
  std::uint64_t samples() const { return all_.samples; }
  /// A heading and at most `rows` rows, hottest first. Shares are of all samples, hidden ones too.
  std::vector<std::string> table(const HotSpotOptions& options, std::size_t rows) const;

 private:
  struct Sum {
    std::uint64_t samples = 0;
    std::uint64_t period = 0;
  };

  std::map<std::string, Sum> by_cells_;  // Each cell ends in a tab, which no name has.
  std::string cells_;
  Sum all_;
};

}  // namespace pmu64::monitor
