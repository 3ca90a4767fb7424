#include "running_tasks.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>

namespace pmu64 {
namespace {

std::string proc_path(std::int32_t id) { return "/proc/" + std::to_string(id); }

std::set<std::int32_t> numbered_entries(const std::string& folder) {
  std::set<std::int32_t> numbers;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; !gone && entry != end;
       entry.increment(gone)) {
    if (const int number = std::atoi(entry->path().filename().c_str())) numbers.insert(number);
  }
  return numbers;
}

std::int32_t status_number(std::int32_t id, const std::string& key) {
  std::ifstream status(proc_path(id) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::atoi(line.c_str() + key.size());
  }
  return 0;
}

}  // namespace

std::vector<std::int32_t> processes_of(const Target& target) {
  std::set<std::int32_t> pids;
  if (target.kind == Target::Kind::cpus) {
    pids = numbered_entries("/proc");
  } else {
    for (const std::int32_t id : target.ids)
      pids.insert(id == 0 ? getpid() : status_number(id, "Tgid:"));
  }
  return {pids.begin(), pids.end()};
}

// Addresses are read as u64: a 32-bit monitor watches 64-bit processes too.
void for_each_mapping(std::int32_t pid, const std::function<void(const MappingRecord&)>& visit) {
  std::ifstream maps(proc_path(living_thread(pid)) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    MappingRecord mapping;
    std::uint64_t end = 0;
    std::array<char, 5> access{};
    int name_start = 0;
    if (std::sscanf(line.c_str(),
                    "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %" SCNx32 ":%" SCNx32 " %" SCNu64
                    " %n",
                    &mapping.range.addr, &end, access.data(), &mapping.range.pgoff,
                    &mapping.inode.maj, &mapping.inode.min, &mapping.inode.ino, &name_start) != 7) {
      continue;
    }
    mapping.executable = access[2] == 'x';
    mapping.range.pid = mapping.range.tid = static_cast<std::uint32_t>(pid);
    mapping.range.len = end - mapping.range.addr;
    mapping.access.prot = (access[0] == 'r' ? PROT_READ : 0) | (access[1] == 'w' ? PROT_WRITE : 0) |
                          (mapping.executable ? PROT_EXEC : 0);
    mapping.access.flags = access[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
    mapping.filename = std::string_view(line).substr(static_cast<std::size_t>(name_start));
    if (mapping.filename.empty()) mapping.filename = "//anon";
    visit(mapping);
  }
}

std::vector<RunningThread> threads_of(std::int32_t pid) {
  const auto process = static_cast<std::uint32_t>(pid);
  std::vector<RunningThread> threads;
  const auto add = [&](std::uint32_t parent, std::int32_t tid) {
    RunningThread thread{{parent, parent}, {process, static_cast<std::uint32_t>(tid)}};
    std::ifstream file(thread_path(thread.ids) + "/comm");
    if (std::getline(file, thread.name)) threads.push_back(std::move(thread));
  };
  add(static_cast<std::uint32_t>(status_number(pid, "PPid:")), pid);
  for (const std::int32_t tid : numbered_entries(proc_path(pid) + "/task")) {
    if (tid != pid) add(process, tid);
  }
  return threads;
}

std::string thread_path(wire::ThreadIds thread) {
  return "/proc/" + std::to_string(thread.pid) + "/task/" + std::to_string(thread.tid);
}

char thread_state(wire::ThreadIds thread) {
  std::ifstream status(thread_path(thread) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:\t")) return line[7];
  }
  return 'X';
}

std::int32_t living_thread(std::int32_t pid) {
  const auto lives = [pid](std::int32_t tid) {
    return thread_state({static_cast<std::uint32_t>(pid), static_cast<std::uint32_t>(tid)}) != 'Z';
  };
  if (lives(pid)) return pid;
  const std::set<std::int32_t> threads = numbered_entries(proc_path(pid) + "/task");
  const auto found = std::ranges::find_if(threads, lives);
  return found != threads.end() ? *found : pid;
}

}  // namespace pmu64
