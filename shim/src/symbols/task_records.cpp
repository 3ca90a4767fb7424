#include "task_records.hpp"

#include "text.hpp"

namespace pmu64 {

Result<void> add_mapping(const MappingRecord& record, CpuMode mode, TaskTable& tasks,
                         ObjectStore& objects) {
  using Kind = CodeObject::Kind;
  if (mode != CpuMode::kernel && mode != CpuMode::user) return {};
  const wire::MmapBody& range = record.range;
  CodeObject& object = objects.object_of(record, mode);
  Mapping mapping{range.addr, range.addr + std::min(range.len, ~range.addr), range.pgoff, &object,
                  record.executable};
  if (mode == CpuMode::kernel || object.kind == Kind::generated)
    mapping.file_offset = mapping.start;
  if (object.kind == Kind::vdso32 || object.kind == Kind::vdso64) mapping.file_offset = 0;
  // Where kptr_restrict hid the kernel's place, it may be anywhere.
  if (object.kind == Kind::kernel && mapping.end == 0) mapping.end = ~std::uint64_t{0};
  if (mode == CpuMode::user) return tasks.map_user(range.pid, mapping);
  tasks.map_kernel(mapping);
  return {};
}

bool add_task_record(Record record, const Decoder& decoder, TaskTable& tasks) {
  if (const auto comm = decoder.comm(record)) {
    tasks.rename(comm->thread, printable(comm->name));
    return true;
  }
  const auto task = decoder.task(record);
  if (!task) return false;
  if (record.type() == wire::record_type::exit) {
    tasks.exit({task->pid, task->tid});
  } else {
    tasks.fork({task->ppid, task->ptid}, {task->pid, task->tid},
               (record.misc() & fork_without_mappings) == 0);
  }
  return true;
}

}  // namespace pmu64
