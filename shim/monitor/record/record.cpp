#include "record.hpp"

#include <array>
#include <chrono>
#include <csignal>
#include <ctime>

#include "control.hpp"
#include "event_lists.hpp"
#include "messages.hpp"
#include "output_file.hpp"

namespace pmu64::monitor {
namespace {

void print_warnings(Recorder& recorder) {
  for (const std::string& warning : recorder.take_warnings()) warn(warning);
}

// As perf names the files of --switch-output: the date and the time to a hundredth of a second.
std::string dump_path(const std::string& output) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d%H%M%S", localtime_r(&now.tv_sec, &local));
  return output + printed(".%s%02d", date.data(), static_cast<int>(now.tv_nsec / 10'000'000));
}

// One that fails does not end the recording.
void dump(Recorder& recorder, const RecordOptions& options) try {
  OutputFile file(dump_path(options.output));
  const std::uint64_t samples = value_about(file.name(), recorder.dump(file.descriptor()));
  file.replace_previous();
  if (!options.quiet) warn("wrote " + counted(samples, "sample") + " to " + file.name());
} catch (const Exception& exception) {
  warn(exception.what());
}

// False if one of them ends the recording.
bool obey_commands(Control& control, Recorder& recorder, const RecordOptions& options) {
  while (const auto command = control.next_command()) {
    if (*command == "enable" || *command == "disable") {
      const auto done = *command == "enable" ? recorder.resume() : recorder.pause();
      if (!done || !options.quiet) warn(done ? "events " + *command + "d" : done.error().message());
    } else if (*command == "snapshot" && options.recorder.overwrite) {
      dump(recorder, options);
    } else if (*command == "snapshot") {
      if (!options.quiet)
        warn("there is nothing to dump without --overwrite; the recording goes on");
    } else if (*command != "stop" && *command != "ping") {
      warn("'" + printable(*command) + "' is not enable, disable, snapshot, stop or ping");
    }
    control.acknowledge();
    if (*command == "stop") return false;
  }
  return true;
}

Result<void> record_until_over(Recorder& recorder, Workload& workload, Control& control,
                               const RecordOptions& options) {
  using Clock = std::chrono::steady_clock;
  auto start = options.delay_ms > 0 ? Clock::now() + std::chrono::milliseconds(options.delay_ms)
                                    : Clock::time_point::max();
  const auto patience = [&] {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(start - Clock::now()).count();
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(left, 0, Recorder::drain_interval_ms));
  };
  control.watch(recorder.descriptor());
  // A ring tells only the first who asks that it is ready, and watch() has just asked. One that is
  // full by now would not be emptied before the next interval.
  if (auto drained = recorder.drain(); !drained) return drained;
  while (!workload.wait(patience(), control.descriptor())) {
    if (Clock::now() >= start) {
      start = Clock::time_point::max();
      if (auto resumed = recorder.resume(); !resumed) return resumed;
    }
    if (auto drained = recorder.drain(); !drained) return drained;
    print_warnings(recorder);
    if (!obey_commands(control, recorder, options)) break;
    if (options.max_size != 0 && recorder.size() >= options.max_size) {
      warn("stopping, since the recording has reached --max-size");
      break;
    }
  }
  return recorder.finish();
}

}  // namespace

int run_record(const RecordOptions& options) {
  RecorderOptions recording = options.recorder;
  std::vector<EventGroup> groups;
  for (const EventList& list : options.lists) {
    for (EventGroup& group : parse_event_list(list.events)) {
      recording.filters.insert(recording.filters.end(), group.size(), list.filter);
      groups.push_back(std::move(group));
    }
  }
  recording.can_pause = !options.control.empty();
  recording.starts_paused = options.delay_ms != 0;
  Control control(options.control);
  OutputFile output(options.output);
  if (recording.overwrite && output.layout() == PerfDataLayout::pipe)
    Error{Errc::invalid_argument, "--overwrite needs a regular file, after which to name its dumps"}
        .raise();
  Workload workload(options.workload);
  control.take_signal();
  // After the fork, so that the command keeps the defaults. A failed write then explains itself.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  auto started =
      Recorder::start(groups, workload.target(), recording, output.descriptor(), output.layout());
  if (!started && started.error().cause.starts_with("cannot write"))
    raise_about(output.name(), started.error());
  Recorder& recorder = started.value();
  for (const std::string& warning : recorder.take_warnings()) {
    // On many boards this holds for every run.
    if (!options.quiet || !warning.starts_with("the kernel hides")) warn(warning);
  }
  workload.start();
  output.replace_previous();

  const auto recorded = record_until_over(recorder, workload, control, options);
  print_warnings(recorder);
  if (!recorded) {
    Error error = recorded.error();
    error.cause += "; the recording stops after " + counted(recorder.size(), "byte");
    raise_about(output.name(), error);
  }
  if (!options.quiet) {
    warn("wrote " + counted(recorder.samples(), "sample") + " to " + output.name() + " (" +
         counted(recorder.size(), "byte") + ")");
  }
  if (const std::uint64_t lost = recorder.lost(); lost > 0) {
    warn("lost " + counted(lost, "sample") + "; " + recorder.advice_on_losses());
  }
  return workload.exit_status();
}

}  // namespace pmu64::monitor
