#include "pmu64/target.hpp"

#include <algorithm>

#include "system.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

// The kernel's own limit is 8192.
constexpr std::uint32_t most_cpus = 1U << 16;

Result<std::vector<std::int32_t>> threads_of(std::int32_t pid) {
  const auto names =
      sys::list_folder(pid == 0 ? "/proc/self/task" : "/proc/" + std::to_string(pid) + "/task");
  if (!names && errno != ENOENT) {
    return Error::from_errno("cannot list the threads of process " + std::to_string(pid), errno);
  }
  if (!names) {
    return Error{.code = Errc::no_such_target,
                 .cause = "there is no process " + std::to_string(pid) + " in /proc",
                 .system_error = ESRCH};
  }
  std::vector<std::int32_t> threads;
  for (const std::string& name : *names) {
    if (const auto thread = parse_integer<std::int32_t>(name)) threads.push_back(*thread);
  }
  return threads;
}

// An id that is given twice must not count twice.
std::vector<std::int32_t> without_repeats(std::vector<std::int32_t> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

Result<std::vector<Placement>> cpu_placements(const Target& target) {
  const std::vector<std::int32_t> chosen = without_repeats(target.ids);
  const auto online = online_cpus();
  if (!online) return online.error();
  std::vector<Placement> placements;
  for (const std::int32_t cpu : chosen.empty() ? *online : chosen) {
    if (!std::ranges::binary_search(*online, cpu)) {
      return Error{.code = Errc::no_such_target,
                   .cause = "CPU " + std::to_string(cpu) + " is not online"};
    }
    placements.push_back(*target.placement_on(cpu));
  }
  return placements;
}

}  // namespace

std::optional<Placement> Target::placement_on(std::int32_t cpu) const {
  if (!ids.empty() && std::ranges::find(ids, cpu) == ids.end()) return std::nullopt;
  return Placement{.thread = -1, .cpu = cpu, .cgroup = cgroup_descriptor};
}

Result<std::vector<Placement>> Target::placements() const {
  if (kind == Kind::cpus) return cpu_placements(*this);
  if (ids.empty() || std::ranges::min(ids) < 0) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "a target needs process or thread ids, none of them negative"};
  }
  std::vector<std::int32_t> threads;
  for (const std::int32_t id : ids) {
    const auto own = kind == Kind::processes ? threads_of(id) : std::vector{id};
    if (!own) return own.error();
    threads.insert(threads.end(), own->begin(), own->end());
  }
  std::vector<Placement> placements;
  for (const std::int32_t thread : without_repeats(threads))
    placements.push_back({.thread = thread});
  return placements;
}

Result<std::vector<std::int32_t>> parse_cpu_list(std::string_view list) {
  const Error malformed{.code = Errc::invalid_argument,
                        .cause = in_quotes(list) + " is not a list of CPUs",
                        .cure = "write one as 0-3,8"};
  std::vector<std::int32_t> cpus;
  for (const std::string_view range : split(list, ',')) {
    const auto [from, to] = cut(range, '-');
    const auto first = parse_integer<std::uint32_t>(from);
    const auto last = parse_integer<std::uint32_t>(to.value_or(from));
    if (!first || !last || *first > *last || *last >= most_cpus || cpus.size() > most_cpus) {
      return malformed;
    }
    for (auto cpu = *first; cpu <= *last; ++cpu) cpus.push_back(static_cast<std::int32_t>(cpu));
  }
  if (cpus.empty()) return malformed;
  return without_repeats(std::move(cpus));
}

Result<std::vector<std::int32_t>> online_cpus() {
  const std::string path = "/sys/devices/system/cpu/online";
  const auto list = sys::read_line(path);
  if (list) return parse_cpu_list(*list);
  const int failure = errno;
  return Error::from_errno("cannot read " + path, failure);
}

}  // namespace pmu64
