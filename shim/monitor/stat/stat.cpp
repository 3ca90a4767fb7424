#include "stat.hpp"

#include <cerrno>
#include <chrono>
#include <cstdio>

#include "stat_counters.hpp"
#include "stat_runs.hpp"

namespace pmu64::monitor {
namespace {

using Clock = std::chrono::steady_clock;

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

void print_intervals(Workload& workload, StatCounters& counters, const StatTable& table,
                     Output& output, Clock::time_point start, std::chrono::milliseconds interval) {
  output.write(table.interval_heading());
  auto last = start;
  for (bool over = false; !over;) {
    // Aim at multiples of the interval, so that the time spent printing does not add up.
    const auto left = interval - (Clock::now() - start) % interval;
    over = counters.wait(workload, static_cast<std::int32_t>(
                                       std::chrono::ceil<std::chrono::milliseconds>(left).count()));
    const auto now = Clock::now();
    output.write(table.interval(counters.read(), now - start, now - last));
    last = now;
  }
}

std::optional<CpuTimes> cpu_times(const Workload& workload) {
  if (!workload.usage() || workload.target().kind != Target::Kind::command) return std::nullopt;
  const auto duration = [](timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  };
  return CpuTimes{duration(workload.usage()->ru_utime), duration(workload.usage()->ru_stime)};
}

}  // namespace

int run_stat(const StatOptions& options) {
  if (options.runs > 1 && options.workload.command.empty())
    Error{Errc::invalid_argument, "-r needs a command to repeat"}.raise();
  const StatTable table{options.separator, options.json, options.per_cpu, options.workload.cgroup};
  std::optional<Output> output;
  StatRuns runs;
  for (std::uint32_t run = 1;; ++run) {
    Workload workload(options.workload);
    StatCounters counters(options, workload.target());
    // Only now, so that a mistake leaves an earlier file alone.
    if (!output) output.emplace(options.output);

    if (workload.target().kind != Target::Kind::command) counters.enable();
    const auto start = Clock::now();
    workload.start();
    if (options.interval_ms != 0) {
      print_intervals(workload, counters, table, *output, start,
                      std::chrono::milliseconds(options.interval_ms));
    } else {
      counters.wait(workload, -1);
      counters.disable();
      const auto elapsed = Clock::now() - start;
      runs.add({workload.description(), counters.read(), elapsed, cpu_times(workload)});
      if (run < options.runs && !workload.was_interrupted()) continue;
      output->write(table.totals(runs.means()));
    }
    // Programs that read the columns expect nothing else on the stream.
    if (table.is_for_people()) output->write(counters.notes());
    return workload.exit_status();
  }
}

}  // namespace pmu64::monitor
