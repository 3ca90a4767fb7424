// What a perf.data file says about its records. See perf_data_reader.hpp and perf_data_writer.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pmu64/wire.hpp"

namespace pmu64 {

struct RecordedEvent {
  std::string name;
  wire::EventAttr attr{};  ///< In this machine's byte order.
  /// The numbers that its records carry: one for each thread and CPU that it was opened on.
  std::vector<std::uint64_t> ids;
  /// How many of the events that follow it are in the group that it leads.
  std::uint32_t followers = 0;
};

/// Where and how a recording was made. What a file does not say is empty or 0.
struct RecordingInfo {
  std::string hostname;
  std::string os_release;
  std::string architecture;  ///< The kernel's, as uname(2) spells it.
  std::string writer_version;
  std::vector<std::string> command_line;
  std::uint32_t cpus_online = 0;
  std::uint32_t cpus_available = 0;
  /// Up to 20 bytes. Keeps perf from naming kernel addresses by another kernel's symbols.
  std::vector<std::byte> kernel_build_id;
  /// The tracepoints' formats, in perf's encoding. perf opens no file of tracepoints without it.
  std::vector<std::byte> tracing_data;
};

/// A program or library that was mapped during a recording, and the build that it then was.
struct RecordedFile {
  std::string path;
  std::vector<std::byte> build_id;  ///< Up to 20 bytes. An old perf pads a shorter one with zeros.
};

/// The record types that perf.data adds to wire::record_type.
namespace file_record_type {
inline constexpr std::uint32_t first = 64;
inline constexpr std::uint32_t attr = 64;
inline constexpr std::uint32_t tracing_data = 66;
inline constexpr std::uint32_t build_id = 67;
inline constexpr std::uint32_t finished_round = 68;
inline constexpr std::uint32_t auxtrace = 71;
inline constexpr std::uint32_t stat = 76;
inline constexpr std::uint32_t feature = 80;
inline constexpr std::uint32_t compressed = 81;
inline constexpr std::uint32_t compressed2 = 83;
}  // namespace file_record_type

/// In the `misc` of a fork record that the writer made up: the child's mappings come separately.
inline constexpr std::uint16_t fork_without_mappings = 1U << 13;

}  // namespace pmu64
