// The structs of a perf.data file. All are in the byte order of the machine that wrote it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "pmu64/reflect.hpp"
#include "pmu64/result.hpp"

namespace pmu64::perfdata {

// "PERFILE2" as a little-endian u64; a big-endian machine's file starts with "2ELIFREP".
inline constexpr std::uint64_t magic = 0x32454c4946524550;

struct alignas(8) Section {
  std::uint64_t offset;
  std::uint64_t size;
};

// The whole header of the pipe layout, whose `size` says so.
struct alignas(8) Signature {
  std::uint64_t magic;
  std::uint64_t size;
};

struct alignas(8) FileHeader {
  Signature signature;
  std::uint64_t attr_entry_size;  // An attr, then the Section of its ids.
  Section attrs;
  Section data;  // Its size stays 0 until the recording is finished.
  Section unused;
  // One Section follows the data for each bit. perf stores the bits as `unsigned long`.
  std::array<std::uint64_t, 4> features;
};
static_assert(WireStruct<FileHeader> && sizeof(FileHeader) == 104);

// Follows a record's header, and is followed by the file's name.
struct BuildIdBody {
  std::int32_t pid;
  std::array<std::uint8_t, 20> id;
  std::uint8_t size;  // Only with build_id_has_size.
  std::array<std::uint8_t, 3> reserved;
};
inline constexpr std::uint16_t build_id_has_size = 1U << 15;

namespace feature {
inline constexpr std::uint32_t tracing_data = 1;
inline constexpr std::uint32_t build_id = 2;
inline constexpr std::uint32_t hostname = 3;
inline constexpr std::uint32_t os_release = 4;
inline constexpr std::uint32_t version = 5;
inline constexpr std::uint32_t architecture = 6;
inline constexpr std::uint32_t cpu_counts = 7;
inline constexpr std::uint32_t command_line = 11;
inline constexpr std::uint32_t event_names = 12;
inline constexpr std::uint32_t groups = 17;
inline constexpr std::uint32_t sample_times = 21;
inline constexpr std::uint32_t directory = 24;
inline constexpr std::uint32_t compression = 27;
// pmu64's own. perf counts up from 0, and passes over a feature that it does not know.
inline constexpr std::uint32_t attachments = 255;
}  // namespace feature

// Far above real files, and low enough that a damaged header cannot exhaust memory.
inline constexpr std::uint32_t max_events = 65536;
inline constexpr std::uint32_t max_ids = 4 * 1024 * 1024;
inline constexpr std::uint32_t max_feature_bytes = 64 * 1024 * 1024;

inline Error malformed(std::string cause) { return {Errc::malformed_data, std::move(cause)}; }

}  // namespace pmu64::perfdata
