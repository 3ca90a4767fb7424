#include "task_table.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <utility>

namespace pmu64::monitor {
namespace {

// A thread is still sampled after its exit record, so it is forgotten only this many exits later.
constexpr std::size_t remembered_exits = 4096;

constexpr std::string_view kernel_image = "[kernel.kallsyms]";

bool has_no_file(std::string_view name) {
  constexpr std::array<std::string_view, 6> prefixes{"//anon", "/dev/zero", "/anon_hugepage",
                                                     "[stack", "/SYSV",     "[heap]"};
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

void AddressSpace::map(Mapping mapping) {
  if (mapping.end <= mapping.start) return;
  auto covered = by_start_.lower_bound(mapping.start);
  if (covered != by_start_.begin() && std::prev(covered)->second.end > mapping.start) --covered;
  while (covered != by_start_.end() && covered->first < mapping.end) {
    Mapping& old = covered->second;
    if (old.end > mapping.end) {
      by_start_[mapping.end] = {mapping.end, old.end, old.file_offset + (mapping.end - old.start),
                                old.file};
    }
    old.end = mapping.start;
    covered = old.start < mapping.start ? std::next(covered) : by_start_.erase(covered);
  }
  const std::uint64_t start = mapping.start;
  by_start_[start] = std::move(mapping);
}

const Mapping* AddressSpace::find(std::uint64_t address) const {
  const auto above = by_start_.upper_bound(address);
  if (above == by_start_.begin()) return nullptr;
  const Mapping& below = std::prev(above)->second;
  return address < below.end ? &below : nullptr;
}

// No record names the idle task.
TaskTable::TaskTable() { rename({0, 0}, "swapper"); }

void TaskTable::rename(TaskId task, std::string_view name) { thread(task).name = name; }

void TaskTable::fork(TaskId parent, TaskId child, bool inherits_mappings) {
  std::string inherited(name(parent.tid));
  thread(child) = {.name = std::move(inherited)};
  if (child.pid == parent.pid) return;
  const auto source = processes_.find(parent.pid);
  auto space = inherits_mappings && source != processes_.end() ? source->second.space : nullptr;
  processes_[child.pid].space = std::move(space);
}

void TaskTable::exit(TaskId task) {
  thread(task).exited = true;
  exited_.push_back(task);
  if (exited_.size() <= remembered_exits) return;
  forget(exited_.front());
  exited_.pop_front();
}

void TaskTable::map_user(std::uint32_t pid, Mapping mapping, bool executable) {
  if (has_no_file(mapping.file)) {
    mapping.file_offset = mapping.start;
    // perf names such code after the file in which a JIT compiler would list its symbols.
    if (executable) mapping.file = "/tmp/perf-" + std::to_string(pid) + ".map";
  }
  if (mapping.file == "[vdso]") mapping.file_offset = 0;
  auto& space = processes_[pid].space;
  if (!space) space = std::make_shared<AddressSpace>();
  if (space.use_count() > 1) space = std::make_shared<AddressSpace>(*space);
  space->map(std::move(mapping));
}

void TaskTable::map_kernel(Mapping mapping) {
  if (mapping.file.starts_with(kernel_image)) {
    mapping.file = kernel_image;  // Without the symbol that follows it.
    // Where kptr_restrict hid the kernel's place, it may be anywhere.
    if (mapping.end == 0) mapping.end = std::numeric_limits<std::uint64_t>::max();
  }
  mapping.file_offset = mapping.start;
  kernel_.map(std::move(mapping));
}

std::string_view TaskTable::name(std::uint32_t tid) const {
  const auto found = threads_.find(tid);
  return found == threads_.end() ? std::string_view() : found->second.name;
}

const Mapping* TaskTable::find_user(std::uint32_t pid, std::uint64_t address) const {
  const auto found = processes_.find(pid);
  if (found == processes_.end() || !found->second.space) return nullptr;
  return found->second.space->find(address);
}

TaskTable::Thread& TaskTable::thread(TaskId task) {
  const auto [entry, is_new] = threads_.try_emplace(task.tid);
  if (is_new) ++processes_[task.pid].threads;
  return entry->second;
}

void TaskTable::forget(TaskId task) {
  const auto found = threads_.find(task.tid);
  if (found == threads_.end() || !found->second.exited) return;  // Its id is in use again.
  threads_.erase(found);
  const auto process = processes_.find(task.pid);
  if (process != processes_.end() && process->second.threads-- <= 1) processes_.erase(process);
}

}  // namespace pmu64::monitor
