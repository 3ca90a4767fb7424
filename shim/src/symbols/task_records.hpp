// Applies a recording's records of threads and mappings to a TaskTable, for whoever reads them: a
// Profile afterwards, or a Recorder as they come.
#pragma once

#include "object_store.hpp"
#include "task_table.hpp"

namespace pmu64 {

/// Fails as TaskTable::map_user() does.
Result<void> add_mapping(const MappingRecord& record, CpuMode mode, TaskTable& tasks,
                         ObjectStore& objects);

/// False if the record is no comm, fork or exit.
bool add_task_record(Record record, const Decoder& decoder, TaskTable& tasks);

}  // namespace pmu64
