// Counts what a recording holds or lacks that its samples do not show, so that Profile can say so.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "pmu64/profile.hpp"
#include "throttling.hpp"

namespace pmu64 {

struct Omissions {
  /// Takes note of a record that describes no task and no mapping.
  void add(Record record, const Decoder& decoder);
  std::uint64_t lost() const;
  std::vector<std::string> sentences() const;

  std::uint64_t lost_records = 0;
  std::uint64_t lost_samples = 0;
  Throttling throttling;
  bool has_hardware_trace = false;
  bool has_counts = false;
  std::map<std::uint32_t, std::uint64_t> unknown_types;
  std::array<std::uint64_t, 5> stack_ends{};  ///< By StackEnd.
  bool has_stack_copies = false;
  std::uint64_t thumb_callchains = 0;
  std::uint64_t undecoded_tracepoints = 0;
  std::string tracepoint_trouble = "their formats are missing or do not fit";
};

}  // namespace pmu64
