#include "cpu_arrivals.hpp"

#include <algorithm>

namespace pmu64 {
namespace {

// A number for each online CPU that changes when it has been away: the kernel then makes this
// folder anew. A notice cannot say so, since notices get lost and any program may cause one.
std::map<std::int32_t, std::uint64_t> online_lives() {
  std::map<std::int32_t, std::uint64_t> lives;
  const auto online = online_cpus();
  for (const std::int32_t cpu : online ? *online : std::vector<std::int32_t>{})
    lives[cpu] = sys::inode_of("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology");
  // Without its folder a CPU is on its way up or down, unless this kernel makes none.
  const auto has_no_folder = [](const auto& entry) { return entry.second == 0; };
  if (!std::ranges::all_of(lives, has_no_folder)) std::erase_if(lives, has_no_folder);
  return lives;
}

}  // namespace

CpuArrivals::CpuArrivals() : lives_(online_lives()) {}

bool CpuArrivals::has_news() { return notices_.error() != 0 || sys::discard_input(notices_.get()); }

std::vector<std::int32_t> CpuArrivals::take() {
  const auto before = std::exchange(lives_, online_lives());
  std::vector<std::int32_t> arrived;
  for (const auto& [cpu, life] : lives_) {
    const auto known = before.find(cpu);
    if (known == before.end() || known->second != life) arrived.push_back(cpu);
  }
  return arrived;
}

Result<std::vector<std::int32_t>> present_cpus() {
  const auto list = sys::read_line("/sys/devices/system/cpu/present");
  return list ? parse_cpu_list(*list) : online_cpus();
}

}  // namespace pmu64
