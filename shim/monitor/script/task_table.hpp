// The name of each thread and the files that each process maps, as a recording reveals them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "pmu64/wire.hpp"

namespace pmu64::monitor {

struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t file_offset = 0;            // Of `start`. Equal to it where there is no file.
  std::shared_ptr<const std::string> file;  // Forks copy mappings, but need not copy names.
};

// Mappings that do not overlap: a new one covers what was there.
class AddressSpace {
 public:
  void map(Mapping mapping);
  const Mapping* find(std::uint64_t address) const;
  std::size_t size() const { return by_start_.size(); }

 private:
  std::map<std::uint64_t, Mapping> by_start_;
};

using TaskId = wire::ThreadIds;

class TaskTable {
 public:
  TaskTable();

  void rename(TaskId task, std::string_view name);
  void fork(TaskId parent, TaskId child, bool inherits_mappings);
  void exit(TaskId task);
  // Throws pmu64::Exception if the living processes have too many mappings.
  void map_user(std::uint32_t pid, Mapping mapping, bool executable);
  void map_kernel(Mapping mapping);

  // Empty if the recording never named the thread.
  std::string_view name(std::uint32_t tid) const;
  const Mapping* find_user(std::uint32_t pid, std::uint64_t address) const;
  const Mapping* find_kernel(std::uint64_t address) const { return kernel_.find(address); }

 private:
  struct Thread {
    std::string name;
    bool exited = false;
  };
  struct Process {
    std::shared_ptr<AddressSpace> space;  // Shared with forks until one of them maps something.
    std::uint32_t threads = 0;
  };

  Thread& thread(TaskId task);
  void forget(TaskId task);
  void replace_space(Process& process, std::shared_ptr<AddressSpace> space);

  std::unordered_map<std::uint32_t, Thread> threads_;
  std::unordered_map<std::uint32_t, Process> processes_;
  std::deque<TaskId> exited_;
  AddressSpace kernel_;
  std::size_t user_mappings_ = 0;

  // Most samples are of the same thread and file as the one before. Each change clears this.
  struct Recent {
    const Thread* thread = nullptr;
    std::uint32_t tid = 0;
    const Mapping* mapping = nullptr;
    std::uint32_t pid = 0;
  };
  mutable Recent recent_;
};

}  // namespace pmu64::monitor
