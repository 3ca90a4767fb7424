#include "stat_counters.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>

#include "event_lists.hpp"
#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// What each further -d adds.
constexpr std::array detailed_events{
    "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
    "L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
    "L1-dcache-prefetches,L1-dcache-prefetch-misses"};

std::vector<EventGroup> chosen_events(const StatOptions& options, const Target& target) {
  std::vector<std::string> lists = options.events;
  if (lists.empty()) {
    lists = {
        target.kind == Target::Kind::cpus && !options.per_thread ? "cpu-clock" : "task-clock",
        "context-switches,cpu-migrations,page-faults,cycles,instructions,branches,branch-misses"};
  }
  lists.insert(
      lists.end(), detailed_events.begin(),
      detailed_events.begin() + std::clamp<int>(options.detail, 0, detailed_events.size()));
  std::vector<EventGroup> groups;
  for (const std::string& list : lists) {
    for (const EventGroup& group : parse_event_list(list)) groups.push_back(group);
  }
  return groups;
}

std::vector<Target> every_process() {
  std::vector<Target> processes;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (const int pid = std::atoi(entry.path().filename().c_str()))
      processes.push_back(Target::process(pid));
  }
  return processes;
}

}  // namespace

StatCounters::StatCounters(const StatOptions& options, const Target& target) {
  const std::vector<EventGroup> groups = chosen_events(options, target);
  const bool is_cpus = target.kind == Target::Kind::cpus;
  if (options.per_cpu) {
    if (!is_cpus) Error{Errc::invalid_argument, "-A needs -a or -C"}.raise();
    if (target.ids.empty()) groups_for_new_cpus_ = groups;
    cgroup_descriptor_ = target.cgroup_descriptor;
    for (const Placement placement : target.placements().value()) {
      add_cpu(groups, placement.cpu);
    }
  } else if (options.per_thread) {
    if (target.kind == Target::Kind::command || (is_cpus && !target.ids.empty()) ||
        target.cgroup_descriptor >= 0) {
      Error{Errc::invalid_argument, "--per-thread needs -p, -t or -a"}.raise();
    }
    add_threads(groups, target);
  } else {
    add(groups, target, "").value();
  }
}

void StatCounters::add_cpu(const std::vector<EventGroup>& groups, std::int32_t cpu) {
  add(groups, Target::cgroup(cgroup_descriptor_, {cpu}), std::to_string(cpu), cpu).value();
}

void StatCounters::add_threads(const std::vector<EventGroup>& groups, const Target& target) {
  hides_idle_threads_ = target.kind == Target::Kind::cpus;
  // As in perf, what a thread goes on to start counts as that thread's.
  std::vector<EventGroup> following = groups;
  for (EventGroup& group : following) {
    if (target.kind == Target::Kind::threads || group.size() > 1) continue;
    group.front().attr.flags |= wire::attr_flag::inherit;
  }
  for (const Target& owner : hides_idle_threads_ ? every_process() : std::vector{target}) {
    const auto threads = owner.placements();
    if (!threads && hides_idle_threads_) continue;  // It has exited since it was listed.
    for (const Placement placement : threads.value()) {
      const std::string id = std::to_string(placement.thread);
      std::string name;
      std::getline(std::ifstream("/proc/" + id + "/comm"), name);
      const auto added =
          add(following, Target::thread(placement.thread), printable(name) + '-' + id);
      if (!added &&
          (added.error().code != Errc::no_such_target || target.kind == Target::Kind::threads))
        added.value();
    }
  }
  if (parts_.empty()) Error{Errc::no_such_target, "the threads to watch have all exited"}.raise();
}

Result<void> StatCounters::add(const std::vector<EventGroup>& groups, const Target& target,
                               std::string label, std::int32_t cpu) {
  auto counters = Counters::open(groups, target, {.skip_unsupported = true});
  if (!counters) return counters.error();
  std::vector<Count> none(counters->size());
  parts_.push_back({std::move(label), cpu, std::move(*counters), std::move(none)});
  return {};
}

void StatCounters::enable() {
  for (Part& part : parts_) part.counters.enable().value();
}

void StatCounters::disable() {
  for (Part& part : parts_) part.counters.disable().value();
}

bool StatCounters::wait(Workload& workload, std::int32_t timeout_ms) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::milliseconds(timeout_ms);
  for (std::int32_t left = timeout_ms;;) {
    if (workload.wait(left, parts_.front().counters.descriptor())) return true;
    add_new_cpus();
    if (timeout_ms < 0) continue;
    left = static_cast<std::int32_t>(
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count());
    if (left <= 0) return false;
  }
}

void StatCounters::add_new_cpus() {
  for (Part& part : parts_) part.counters.add_new_cpus().value();
  if (groups_for_new_cpus_.empty()) return;
  for (const std::int32_t cpu : online_cpus().value()) {
    if (std::ranges::find(parts_, cpu, &Part::cpu) != parts_.end()) continue;
    add_cpu(groups_for_new_cpus_, cpu);
    parts_.back().counters.enable().value();
  }
}

std::vector<StatRow> StatCounters::read() {
  std::vector<std::vector<Count>> totals;
  totals.reserve(parts_.size());
  for (Part& part : parts_) totals.push_back(part.counters.read().value());
  std::vector<StatRow> rows;
  for (std::uint32_t event = 0; event < parts_.front().counters.size(); ++event) {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Part& part = parts_[index];
      const EventSpec& spec = part.counters.spec(event);
      const Count& total = totals[index][event];
      const Count previous = std::exchange(part.previous[event], total);
      const Count count = previous == Count{} ? total : total.since(previous);
      // A PMU that CPUs share is shown once, for the CPU that reads it.
      const bool is_repeat =
          part.cpu >= 0 && !spec.cpus.empty() && !std::ranges::binary_search(spec.cpus, part.cpu);
      if (is_repeat || (hides_idle_threads_ && count.value == 0)) continue;
      rows.push_back({part.label, event, spec, count, part.counters.refusal(event) == nullptr});
    }
  }
  return rows;
}

std::string StatCounters::notes() const {
  const Counters& counters = parts_.front().counters;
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

}  // namespace pmu64::monitor
