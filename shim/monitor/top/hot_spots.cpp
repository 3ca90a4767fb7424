#include "hot_spots.hpp"

#include <array>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// By HotSpotColumn.
constexpr std::array headings{"Command", "Pid:Command", "Tid:Command", "Shared Object", "Symbol"};
// So that the last column has room in a terminal of 80.
constexpr std::size_t widest_cell = 24;

std::string_view or_unknown(std::string_view name) { return name.empty() ? "[unknown]" : name; }

void append_cell(std::string& cells, HotSpotColumn column, const ResolvedSample& sample) {
  const Location& place = sample.location;
  if (column == HotSpotColumn::object) {
    cells += or_unknown(place.object.substr(place.object.rfind('/') + 1));
  } else if (column == HotSpotColumn::symbol) {
    cells.append(place.mode == CpuMode::kernel ? "[k] " : "[.] ").append(or_unknown(place.symbol));
  } else {
    if (column == HotSpotColumn::process) cells += std::to_string(sample.sample.pid()) + ':';
    if (column == HotSpotColumn::thread) cells += std::to_string(sample.sample.tid()) + ':';
    cells += or_unknown(sample.command);
  }
  cells += '\t';
}

std::vector<std::string> split_cells(const std::string& cells) {
  std::vector<std::string> parts;
  std::istringstream text(cells);
  for (std::string part; std::getline(text, part, '\t');) parts.push_back(part);
  return parts;
}

}  // namespace

const std::map<std::string, HotSpotColumn>& column_names() {
  static const std::map<std::string, HotSpotColumn> names{
      {"comm", HotSpotColumn::command},  {"pid", HotSpotColumn::process},
      {"tid", HotSpotColumn::thread},    {"dso", HotSpotColumn::object},
      {"symbol", HotSpotColumn::symbol}, {"sym", HotSpotColumn::symbol}};
  return names;
}

void HotSpots::add(const ResolvedSample& sample, const HotSpotOptions& options) {
  ++all_.samples;
  all_.period += sample.period;
  if (sample.location.mode == CpuMode::kernel ? options.hides_kernel : options.hides_user) return;
  cells_.clear();
  for (const HotSpotColumn column : options.columns) append_cell(cells_, column, sample);
  Sum& sum = by_cells_[cells_];
  ++sum.samples;
  sum.period += sample.period;
}

std::vector<std::string> HotSpots::table(const HotSpotOptions& options, std::size_t rows) const {
  std::vector<std::pair<std::string, Sum>> ranked(by_cells_.begin(), by_cells_.end());
  std::ranges::sort(ranked, [](const auto& left, const auto& right) {
    return std::tie(right.second.period, left.first) < std::tie(left.second.period, right.first);
  });
  ranked.resize(std::min(ranked.size(), rows));

  std::vector<std::string> lines{options.sample_counts ? "Overhead  Samples" : "Overhead"};
  std::vector<std::vector<std::string>> cells(1);
  for (const HotSpotColumn column : options.columns)
    cells[0].emplace_back(headings[static_cast<std::size_t>(column)]);
  for (const auto& [text, sum] : ranked) {
    cells.push_back(split_cells(text));
    lines.push_back(
        printed("%7.2f%%", 100 * static_cast<double>(sum.period) /
                               static_cast<double>(std::max<std::uint64_t>(all_.period, 1))));
    if (options.sample_counts) lines.back() += printed(" %8s", std::to_string(sum.samples).c_str());
  }
  for (std::size_t column = 0; column < options.columns.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : cells) width = std::max(width, row[column].size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string& cell = cells[line][column];
      const bool is_last = column + 1 == options.columns.size();
      lines[line] += "  " + cell;
      if (!is_last)
        lines[line].append(std::max(std::min(width, widest_cell), cell.size()) - cell.size(), ' ');
    }
  }
  return lines;
}

}  // namespace pmu64::monitor
