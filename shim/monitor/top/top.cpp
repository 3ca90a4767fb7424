#include "top.hpp"

#include <chrono>
#include <mutex>

#include "messages.hpp"
#include "pmu64/background_sampler.hpp"
#include "pmu64/kernel.hpp"
#include "screen.hpp"

namespace pmu64::monitor {
namespace {

using Clock = std::chrono::steady_clock;

class Top {
 public:
  Top(const TopOptions& options, const Workload& workload)
      : options_(options), subject_(workload.description()), sampler_(start(workload.target())) {}

  // The samples since the last table.
  std::vector<std::string> next_table(std::size_t screen_rows) {
    const BackgroundSampler::Status status = sampler_.status();
    std::map<std::uint32_t, HotSpots> by_event;
    {
      const std::lock_guard alone(adding_);
      by_event.swap(by_event_);
    }
    const auto now = Clock::now();
    const std::chrono::duration<double> length = now - std::exchange(table_start_, now);
    std::vector<std::string> lines{printed("%.1f s of ", length.count()) + printable(subject_)};
    if (const std::uint64_t lost = status.lost - std::exchange(lost_, status.lost); lost > 0)
      lines[0] = "LOST " + counted(lost, "sample") + " in " + lines[0];
    if (const auto times = status.throttles - std::exchange(throttles_, status.throttles);
        times > 0)
      lines[0] = "THROTTLED " + counted(times, "time") + ": " + lines[0];

    constexpr std::size_t heading_rows = 3;
    const std::size_t share = (std::max<std::size_t>(screen_rows, 1) - 1) / status.events.size();
    const std::size_t rows =
        options_.entries != 0 ? options_.entries : std::max(share, heading_rows + 1) - heading_rows;
    for (std::uint32_t event = 0; event < status.events.size(); ++event) {
      const HotSpots& spots = by_event[event];
      lines.emplace_back();
      lines.push_back(counted(spots.samples(), "sample") + " of " +
                      printable(status.events[event]));
      for (std::string& line : spots.table(options_.table, rows)) lines.push_back(std::move(line));
    }
    return lines;
  }

  void stop() { sampler_.stop().value(); }
  /// After stop().
  bool has_samples() const { return !by_event_.empty(); }
  const std::vector<std::string>& warnings() const { return sampler_.warnings(); }

 private:
  BackgroundSampler start(const Target& target) {
    constexpr std::int64_t usual_hz = 1000;
    RecorderOptions recording = options_.recorder;
    if (recording.period == 0 && recording.frequency == 0) {
      recording.frequency =
          std::min(usual_hz, kernel_setting("perf_event_max_sample_rate").value_or(usual_hz));
    }
    std::string events;
    for (const std::string& list : options_.events) events += (events.empty() ? "" : ",") + list;
    const auto add = [this](const ResolvedSample& sample) {
      const std::lock_guard alone(adding_);
      by_event_[sample.event].add(sample, options_.table);
    };
    return BackgroundSampler::start(events, add, target, recording, {.stacks = false}).value();
  }

  const TopOptions& options_;
  std::string subject_;
  std::mutex adding_;
  std::map<std::uint32_t, HotSpots> by_event_;
  std::uint64_t lost_ = 0;
  std::uint64_t throttles_ = 0;
  BackgroundSampler sampler_;  // After what its thread uses.
  Clock::time_point table_start_ = Clock::now();
};

// False once the watching is over, or the user quits.
bool wait_for_next_table(Workload& workload, const Screen& screen, double seconds) {
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return true;
    if (workload.wait(static_cast<std::int32_t>(left), screen.keys()) || screen.reads_quit())
      return false;
  }
}

}  // namespace

int run_top(const TopOptions& options) {
  Workload workload(options.workload);
  Top top(options, workload);
  workload.start();
  // A command gets the keyboard itself.
  const Screen screen(options.workload.command.empty());
  std::uint32_t shown = 0;
  const auto wants_more = [&] { return options.iterations == 0 || shown < options.iterations; };
  for (; wants_more() && wait_for_next_table(workload, screen, options.delay_seconds); ++shown)
    screen.show(top.next_table(screen.rows()));
  top.stop();
  if (wants_more() && (shown == 0 || top.has_samples())) screen.show(top.next_table(screen.rows()));
  for (const std::string& warning : top.warnings()) warn(warning);
  return workload.exit_status();
}

}  // namespace pmu64::monitor
