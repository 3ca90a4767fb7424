// Follows the threads and processes of a recording: the name of each thread, and what each process
// has mapped where. Profile feeds it the records in time order, and asks it about each sample.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "pmu64/result.hpp"
#include "pmu64/wire.hpp"

namespace pmu64 {

struct CodeObject;

struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t file_offset = 0;  // Of `start`. Equal to it where there is no file.
  CodeObject* object = nullptr;
  bool executable = false;

  std::uint64_t offset_of(std::uint64_t address) const { return address - start + file_offset; }
};

// Mappings that do not overlap: a new one covers what was there.
class AddressSpace {
 public:
  void map(const Mapping& mapping);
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
  // Fails if the living processes have too many mappings.
  Result<void> map_user(std::uint32_t pid, const Mapping& mapping);
  void map_kernel(const Mapping& mapping) { kernel_.map(mapping); }

  // Empty if the recording never named the thread.
  std::string_view name(std::uint32_t tid) const;
  const Mapping* find_user(std::uint32_t pid, std::uint64_t address) const;
  const Mapping* find_kernel(std::uint64_t address) const { return kernel_.find(address); }

 private:
  struct Thread {
    std::string_view name;
    bool exited = false;
  };
  struct Process {
    std::shared_ptr<AddressSpace> space;  // Shared with forks until one of them maps something.
    std::uint32_t threads = 0;
  };

  Thread& thread(TaskId task);
  void forget(TaskId task);
  void replace_space(Process& process, std::shared_ptr<AddressSpace> space);

  std::unordered_set<std::string> names_;  // Kept, so that a name outlives its thread.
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

}  // namespace pmu64
