#include "sample_filter.hpp"

#include <cmath>
#include <sstream>

#include "messages.hpp"
#include "pmu64/target.hpp"

namespace pmu64::monitor {
namespace {

using TimeRange = std::pair<std::uint64_t, std::uint64_t>;

template <class List, class Value>
bool passes(const List& list, const Value& value) {
  return list.empty() || std::ranges::find(list, value) != list.end();
}

[[noreturn]] void refuse_times(const std::string& text) {
  Error{Errc::invalid_argument, "--time: '" + printable(text) + "' is not a range of time",
        "write START,STOP in seconds, as script prints them, or 10%/2, or 0%-10%"}
      .raise();
}

// Exactly, which a double would not be.
std::optional<std::uint64_t> nanoseconds_in(const std::string& seconds) {
  const std::size_t point = std::min(seconds.find('.'), seconds.size());
  std::string fraction = seconds.substr(std::min(point + 1, seconds.size()));
  if (point > 10 || fraction.size() > 9) return std::nullopt;
  fraction.resize(9, '0');
  const std::string digits = seconds.substr(0, point) + fraction;
  if (digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  return std::stoull(digits);
}

std::vector<TimeRange> ranges_in_seconds(const std::string& text) {
  std::vector<TimeRange> ranges;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::size_t comma = std::min(word.find(','), word.size());
    const std::string stop = word.substr(std::min(comma + 1, word.size()));
    const auto from = nanoseconds_in(word.substr(0, comma));
    const auto to = stop.empty() ? ~std::uint64_t{0} : nanoseconds_in(stop);
    if (!from || !to || *to < *from) refuse_times(word);
    ranges.emplace_back(*from, *to);
  }
  return ranges;
}

TimeRange times_of_samples(const std::string& path) {
  if (path == "-")
    Error{Errc::invalid_argument, "--time in percent needs a file, not a pipe"}.raise();
  TimeRange whole{~std::uint64_t{0}, 0};
  // The reading proper reports any damage.
  static_cast<void>(
      value_about(path, Profile::open(path))
          .read(
              [&](const ResolvedSample& one) {
                whole = {std::min(whole.first, one.sample.time()),
                         std::max(whole.second, one.sample.time())};
              },
              {.detail = ProfileOptions::Detail::commands, .stacks = false, .sort_window = 0}));
  return {std::min(whole.first, whole.second), whole.second};
}

std::vector<TimeRange> ranges_in_percent(const std::string& text, TimeRange whole) {
  const auto time_at = [&](double percent) {
    return whole.first +
           std::llround(percent / 100 * static_cast<double>(whole.second - whole.first));
  };
  std::vector<TimeRange> ranges;
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    double from = 0;
    double to = 0;
    unsigned slice = 1;
    int used = 0;
    const auto is_all = [&] { return std::cmp_equal(used, item.size()); };
    if (std::sscanf(item.c_str(), " %lf%%-%lf%%%n", &from, &to, &used) != 2 || !is_all()) {
      const int found = std::sscanf(item.c_str(), " %lf%%%n/%3u%n", &to, &used, &slice, &used);
      if (found < 1 || !is_all()) refuse_times(item);
      from = to * (static_cast<double>(slice) - 1);
      to *= slice;
    }
    const bool is_within = from >= 0 && from < to && to <= 100.000001;
    if (!is_within) refuse_times(item);
    ranges.emplace_back(time_at(from), time_at(to) - (to < 100 ? 1 : 0));
  }
  return ranges;
}

void require_field(const PerfDataReader& reader, std::uint64_t field, const Error& otherwise) {
  const auto has_it = [&](const RecordedEvent& event) {
    return (event.attr.sample_type & field) != 0;
  };
  if (std::ranges::none_of(reader.events(), has_it)) otherwise.raise();
}

}  // namespace

bool FilterOptions::takes(const Location& frame) const {
  return passes(symbols, frame.symbol) &&
         (passes(objects, frame.object) ||
          passes(objects, frame.object.substr(frame.object.rfind('/') + 1)));
}

bool FilterOptions::takes_thread(const ResolvedSample& sample) const {
  return passes(commands, sample.command) && passes(pids, sample.sample.pid()) &&
         passes(tids, sample.sample.tid());
}

SampleRange::SampleRange(const FilterOptions& options, const PerfDataReader& reader,
                         const std::string& path) {
  if (!options.cpus.empty()) {
    require_field(
        reader, wire::sample_field::cpu,
        {Errc::invalid_argument, "the samples do not have their CPU", "record with --sample-cpu"});
    cpus_ = parse_cpu_list(options.cpus).value();
  }
  if (options.times.empty()) return;
  require_field(reader, wire::sample_field::time,
                {Errc::invalid_argument, "the samples do not have their time"});
  times_ = options.times.find('%') == std::string::npos
               ? ranges_in_seconds(options.times)
               : ranges_in_percent(options.times, times_of_samples(path));
}

bool SampleRange::holds(const Sample& sample) const {
  const auto holds_time = [&](const TimeRange& range) {
    return range.first <= sample.time() && sample.time() <= range.second;
  };
  return passes(cpus_, static_cast<std::int32_t>(sample.cpu())) &&
         (times_.empty() || std::ranges::any_of(times_, holds_time));
}

}  // namespace pmu64::monitor
