// Any bytes as perf.data, through the reader and all of pmu64 script. Run with -close_fd_mask=3.
#include <cstddef>
#include <cstdint>

#include "../memory_file.hpp"
#include "pmu64/perf_data_reader.hpp"
#include "script.hpp"

namespace {

using namespace pmu64;

// Naming a field that an event lacks would end the run before any record.
std::string recorded_fields(const PerfDataReader& reader) {
  namespace field = wire::sample_field;
  std::uint64_t common = ~std::uint64_t{0};
  for (const RecordedEvent& event : reader.events()) common &= event.attr.sample_type;
  std::string fields = "+misc";
  for (const auto& [bit, name] : {std::pair{field::tid, ",+pid"},
                                  {field::addr, ",+addr"},
                                  {field::weight, ",+weight"},
                                  {field::branch_stack, ",+brstack"},
                                  {field::phys_addr, ",+phys_addr"}}) {
    if ((common & bit) != 0) fields += name;
  }
  return fields;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const MemoryFile file({reinterpret_cast<const char*>(data), size});
  auto reader = PerfDataReader::attach(file.descriptor());
  if (!reader) return 0;
  (void)reader->read([](const PerfDataEntry&) {}, {.sort_window = 256});
  try {
    return monitor::run_script({.input = {file.path()},
                                .fields = recorded_fields(*reader),
                                .layout = {.call_graph = size % 2 == 0},
                                .header = true});
  } catch (const Exception&) {
    return 0;
  }
}
