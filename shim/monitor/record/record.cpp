#include "record.hpp"

#include <csignal>

#include "event_lists.hpp"
#include "messages.hpp"
#include "output_file.hpp"

namespace pmu64::monitor {
namespace {

void print_warnings(Recorder& recorder) {
  for (const std::string& warning : recorder.take_warnings()) warn(warning);
}

Result<void> record_until_over(Recorder& recorder, Workload& workload) {
  while (!workload.wait(Recorder::drain_interval_ms, recorder.descriptor())) {
    if (auto drained = recorder.drain(); !drained) return drained;
    print_warnings(recorder);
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
  OutputFile output(options.output);
  Workload workload(options.workload);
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

  const auto recorded = record_until_over(recorder, workload);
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
    warn("lost " + counted(lost, "sample") + "; enlarge the rings with -m, or sample less often");
  }
  return workload.exit_status();
}

}  // namespace pmu64::monitor
