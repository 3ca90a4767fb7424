#include "running_tasks.hpp"

#include <sys/mman.h>
#include <unistd.h>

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

void add_thread(PerfDataWriter& writer, wire::ThreadIds parent, wire::ThreadIds thread) {
  std::ifstream file(proc_path(static_cast<std::int32_t>(thread.tid)) + "/comm");
  std::string name;
  if (!std::getline(file, name)) return;
  writer.add_fork(parent, thread);
  writer.add_comm(thread, name);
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
  std::ifstream maps(proc_path(pid) + "/maps");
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

void add_threads(PerfDataWriter& writer, std::int32_t pid) {
  const auto process = static_cast<std::uint32_t>(pid);
  const auto parent = static_cast<std::uint32_t>(status_number(pid, "PPid:"));
  add_thread(writer, {parent, parent}, {process, process});
  for (const std::int32_t tid : numbered_entries(proc_path(pid) + "/task")) {
    if (tid == pid) continue;
    add_thread(writer, {process, process}, {process, static_cast<std::uint32_t>(tid)});
  }
}

}  // namespace pmu64
