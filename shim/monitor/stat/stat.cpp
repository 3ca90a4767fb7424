#include "stat.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>

#include "pmu64/counters.hpp"
#include "stat_table.hpp"

namespace pmu64::monitor {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<EventGroup> chosen_events(std::vector<std::string> lists, const Target& target) {
  if (lists.empty()) {
    lists = {
        target.kind == Target::Kind::cpus ? "cpu-clock" : "task-clock",
        "context-switches,cpu-migrations,page-faults,cycles,instructions,branches,branch-misses"};
  }
  std::vector<EventGroup> groups;
  for (const std::string& list : lists) {
    for (const EventGroup& group : parse_events(list).value()) groups.push_back(group);
  }
  return groups;
}

class Output {
 public:
  explicit Output(const std::string& path)
      : name_(path.empty() ? "stderr" : path),
        file_(path.empty() ? stderr : std::fopen(path.c_str(), "we")) {
    if (file_ == nullptr) fail();
  }
  Output(const Output&) = delete;
  ~Output() {
    if (file_ != stderr) std::fclose(file_);
  }

  void write(const std::string& text) {
    if (std::fputs(text.c_str(), file_) < 0 || std::fflush(file_) != 0) fail();
  }

 private:
  [[noreturn]] void fail() const {
    const int failure = errno;
    Error::from_errno("cannot write to " + name_, failure).raise();
  }

  std::string name_;
  std::FILE* file_;
};

std::vector<StatRow> rows_since(Counters& counters, std::vector<Count>& previous) {
  const std::vector<Count> counts = counters.read().value();
  std::vector<StatRow> rows;
  for (std::uint32_t index = 0; index < counters.size(); ++index) {
    const bool first = previous[index] == Count{};
    rows.push_back({&counters.spec(index),
                    first ? counts[index] : counts[index].since(previous[index]),
                    counters.refusal(index) == nullptr});
  }
  previous = counts;
  return rows;
}

// Only for people: programs that read the columns expect nothing else on the stream.
std::string refusal_notes(const Counters& counters) {
  std::vector<std::string> cures;
  std::string notes;
  for (std::uint32_t index = 0; index < counters.size(); ++index) {
    const Error* refusal = counters.refusal(index);
    if (refusal == nullptr || std::ranges::find(cures, refusal->cure) != cures.end()) continue;
    cures.push_back(refusal->cure);
    notes += " note: " + refusal->message() + "\n";
  }
  return notes;
}

}  // namespace

int run_stat(const StatOptions& options) {
  Workload workload(options.workload);
  const Target& target = workload.target();
  Counters counters =
      Counters::open(chosen_events(options.events, target), target, {.skip_unsupported = true})
          .value();
  Output output(options.output);
  const StatTable table{options.separator};
  std::vector<Count> previous(counters.size());

  if (target.kind != Target::Kind::command) counters.enable().value();
  const auto start = Clock::now();
  workload.start();
  if (options.interval_ms == 0) {
    workload.wait(-1);
    counters.disable().value();
    const auto elapsed = Clock::now() - start;
    output.write(table.totals(rows_since(counters, previous), workload.description(), elapsed));
  } else {
    output.write(table.interval_heading());
    const std::chrono::milliseconds interval(options.interval_ms);
    auto last = start;
    for (bool over = false; !over;) {
      // Aim at multiples of the interval, so that the time spent printing does not add up.
      const auto left = interval - (Clock::now() - start) % interval;
      over = workload.wait(
          static_cast<std::int32_t>(std::chrono::ceil<std::chrono::milliseconds>(left).count()));
      const auto now = Clock::now();
      output.write(table.interval(rows_since(counters, previous), now - start, now - last));
      last = now;
    }
  }
  if (options.separator.empty()) output.write(refusal_notes(counters));
  return workload.exit_status();
}

}  // namespace pmu64::monitor
