#include "omissions.hpp"

#include <algorithm>
#include <numeric>

#include "text.hpp"

namespace pmu64 {

void Omissions::add(Record record, const Decoder& decoder) {
  const std::uint32_t type = record.type();
  if (const auto loss = decoder.lost(record)) {
    (type == wire::record_type::lost ? lost_records : lost_samples) += loss->lost;
  } else if (type < file_record_type::first && record_type_name(type).empty()) {
    ++unknown_types[type];
  }
  throttling.add(record, decoder);
  has_hardware_trace = has_hardware_trace || type == file_record_type::auxtrace;
  has_counts = has_counts || type == file_record_type::stat;
}

// The kernel reports losses as they happen, and the writer reports their total again.
std::uint64_t Omissions::lost() const { return std::max(lost_records, lost_samples); }

std::vector<std::string> Omissions::sentences() const {
  std::vector<std::string> all;
  if (lost() > 0) all.push_back("the recording lost " + counted(lost(), "sample"));
  if (throttling.times() > 0) all.push_back(throttling.sentence());
  if (has_hardware_trace)
    all.emplace_back("hardware trace (AUXTRACE records) is not supported: left out");
  if (has_counts) all.emplace_back("the counts of perf stat record are not supported: left out");
  for (const auto& [type, count] : unknown_types) {
    all.push_back("records of type " + std::to_string(type) + " are not supported: left out " +
                  std::to_string(count));
  }
  constexpr std::array causes{
      "", "at the end of the stack's copy", "in code without unwind information",
      "at a return address that is not code", "since the kernel never delivered their user frames"};
  const std::uint64_t stacks =
      std::accumulate(stack_ends.begin(), stack_ends.end(), std::uint64_t{0});
  for (std::size_t end = 1; end < stack_ends.size(); ++end) {
    if (stack_ends[end] == 0) continue;
    all.push_back("truncated " + std::to_string(stack_ends[end]) + " of " +
                  counted(stacks, "stack") + " " + causes[end] +
                  (end == 1 && has_stack_copies ? " (record with -g)" : ""));
  }
  if (thumb_callchains > 0) {
    all.push_back("the callchains of " + counted(thumb_callchains, "sample") +
                  " in Thumb-2 code are false, since it has no frame pointer that the kernel can "
                  "follow; record with -g");
  }
  if (undecoded_tracepoints > 0) {
    all.push_back("left out the fields of " + counted(undecoded_tracepoints, "tracepoint sample") +
                  ": " + tracepoint_trouble);
  }
  return all;
}

}  // namespace pmu64
