#include "task_table.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace pmu64 {
namespace {

// A thread is still sampled after its exit record, so it is forgotten only this many exits later.
constexpr std::size_t remembered_exits = 4096;

// Under 500 MB. Without a limit, a small file of mappings and forks could ask for their product.
constexpr std::size_t max_user_mappings = 4'000'000;

}  // namespace

void AddressSpace::map(const Mapping& mapping) {
  if (mapping.end <= mapping.start) return;
  auto covered = by_start_.lower_bound(mapping.start);
  if (covered != by_start_.begin() && std::prev(covered)->second.end > mapping.start) --covered;
  while (covered != by_start_.end() && covered->first < mapping.end) {
    Mapping& old = covered->second;
    if (old.end > mapping.end) {
      by_start_[mapping.end] = {mapping.end, old.end, old.offset_of(mapping.end), old.object,
                                old.executable};
    }
    old.end = mapping.start;
    covered = old.start < mapping.start ? std::next(covered) : by_start_.erase(covered);
  }
  by_start_[mapping.start] = mapping;
}

const Mapping* AddressSpace::find(std::uint64_t address) const {
  const auto above = by_start_.upper_bound(address);
  if (above == by_start_.begin()) return nullptr;
  const Mapping& below = std::prev(above)->second;
  return address < below.end ? &below : nullptr;
}

// No record names the idle task.
TaskTable::TaskTable() { rename({0, 0}, "swapper"); }

void TaskTable::rename(TaskId task, std::string_view name) {
  thread(task).name = *names_.emplace(name).first;
}

void TaskTable::fork(TaskId parent, TaskId child, bool inherits_mappings) {
  const std::string_view inherited = name(parent.tid);
  thread(child) = {.name = inherited};
  recent_ = {};
  if (child.pid == parent.pid) return;
  const auto source = processes_.find(parent.pid);
  auto space = inherits_mappings && source != processes_.end() ? source->second.space : nullptr;
  replace_space(processes_[child.pid], std::move(space));
}

void TaskTable::exit(TaskId task) {
  thread(task).exited = true;
  exited_.push_back(task);
  if (exited_.size() <= remembered_exits) return;
  forget(exited_.front());
  exited_.pop_front();
}

Result<void> TaskTable::map_user(std::uint32_t pid, const Mapping& mapping) {
  recent_ = {};
  auto& space = processes_[pid].space;
  if (!space) space = std::make_shared<AddressSpace>();
  if (space.use_count() > 1) {
    space = std::make_shared<AddressSpace>(*space);
  } else {
    user_mappings_ -= space->size();
  }
  space->map(mapping);
  user_mappings_ += space->size();
  if (user_mappings_ <= max_user_mappings) return {};
  return Error{
      Errc::limit_reached,
      "its processes have over " + std::to_string(max_user_mappings) + " mappings at one time",
      "in pmu64 script, leave out the fields dso and sym, and --show-call-graph"};
}

std::string_view TaskTable::name(std::uint32_t tid) const {
  if (!recent_.thread || recent_.tid != tid) {
    const auto found = threads_.find(tid);
    if (found == threads_.end()) return {};
    recent_.thread = &found->second;
    recent_.tid = tid;
  }
  return recent_.thread->name;
}

const Mapping* TaskTable::find_user(std::uint32_t pid, std::uint64_t address) const {
  const Mapping* last = recent_.mapping;
  if (last && recent_.pid == pid && last->start <= address && address < last->end) return last;
  const auto found = processes_.find(pid);
  if (found == processes_.end() || !found->second.space) return nullptr;
  recent_.pid = pid;
  return recent_.mapping = found->second.space->find(address);
}

TaskTable::Thread& TaskTable::thread(TaskId task) {
  const auto [entry, is_new] = threads_.try_emplace(task.tid);
  if (is_new) ++processes_[task.pid].threads;
  return entry->second;
}

void TaskTable::forget(TaskId task) {
  const auto found = threads_.find(task.tid);
  if (found == threads_.end() || !found->second.exited) return;  // Its id is in use again.
  recent_ = {};
  threads_.erase(found);
  const auto process = processes_.find(task.pid);
  if (process == processes_.end() || process->second.threads-- > 1) return;
  replace_space(process->second, nullptr);
  processes_.erase(process);
}

void TaskTable::replace_space(Process& process, std::shared_ptr<AddressSpace> space) {
  if (process.space.use_count() == 1) user_mappings_ -= process.space->size();
  process.space = std::move(space);
}

}  // namespace pmu64
