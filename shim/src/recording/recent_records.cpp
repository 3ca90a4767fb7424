#include "recent_records.hpp"

namespace pmu64 {
namespace {

template <class Visit>
void for_each_record(Bytes block, Visit visit) {
  while (const auto record = Record::parse(block)) {
    visit(*record);
    block = block.subspan(record->size());
  }
}

}  // namespace

void RecentRecords::add_thread(wire::ThreadIds thread, std::string_view name) {
  processes_[thread.pid].threads[thread.tid] = name;
}

void RecentRecords::add_mapping(const MappingRecord& mapping) {
  processes_[mapping.range.pid].mappings[mapping.range.addr] = std::make_shared<const KeptMapping>(
      KeptMapping{++serial_,
                  mapping,
                  std::string(mapping.filename),
                  {mapping.build_id.begin(), mapping.build_id.end()}});
}

void RecentRecords::add(Record record) {
  const std::size_t block_size = capacity_ / 32;
  if (blocks_.empty() || blocks_.back().size() + record.size() > block_size)
    blocks_.emplace_back().reserve(block_size);
  blocks_.back().insert(blocks_.back().end(), record.bytes().begin(), record.bytes().end());
  for (size_ += record.size(); size_ > capacity_ && blocks_.size() > 1; blocks_.pop_front()) {
    for_each_record(blocks_.front(), [this](Record oldest) { retire(oldest); });
    size_ -= blocks_.front().size();
  }
}

void RecentRecords::retire(Record record) {
  if (record.type() == wire::record_type::sample) return;
  if (const auto mapping = decoder_.mapping(record)) return add_mapping(*mapping);
  if (const auto comm = decoder_.comm(record)) {
    if (comm->by_exec) processes_[comm->thread.pid] = {};
    return add_thread(comm->thread, comm->name);
  }
  const auto task = decoder_.task(record);
  if (!task) return;
  Process& process = processes_[task->pid];
  if (record.type() == wire::record_type::exit) {
    process.threads.erase(task->tid);
  } else if (const auto parent = processes_.find(task->ppid); parent != processes_.end()) {
    if (task->pid != task->ppid) process = {.mappings = parent->second.mappings};
    const auto name = parent->second.threads.find(task->ptid);
    process.threads[task->tid] = name != parent->second.threads.end() ? name->second : "";
  }
  if (process.threads.empty()) processes_.erase(task->pid);
}

std::uint64_t RecentRecords::write(PerfDataWriter& writer) const {
  for (const auto& [pid, process] : processes_) {
    for (const auto& [tid, name] : process.threads) {
      if (tid != pid) writer.add_fork({pid, pid}, {pid, tid});
      writer.add_comm({pid, tid}, name);
    }
    // In their first order, since a later one may cover a part of an earlier one.
    std::map<std::uint64_t, const KeptMapping*> in_order;
    for (const auto& [start, mapping] : process.mappings) in_order[mapping->serial] = mapping.get();
    for (const auto& [serial, kept] : in_order) {
      MappingRecord mapping = kept->record;
      mapping.range.pid = mapping.range.tid = pid;
      mapping.filename = kept->filename;
      mapping.build_id = kept->build_id;
      writer.add_mapping(mapping, CpuMode::user);
    }
  }
  std::uint64_t samples = 0;
  for (const std::vector<std::byte>& block : blocks_) {
    for_each_record(block, [&](Record record) {
      writer.add(record);
      samples += record.type() == wire::record_type::sample ? 1 : 0;
    });
    static_cast<void>(writer.end_round());  // finish() reports a failure.
  }
  return samples;
}

}  // namespace pmu64
