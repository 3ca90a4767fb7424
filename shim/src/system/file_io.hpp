// Opens, reads and writes files that may pass 4 GiB, for the perf.data reader and writer. A missing
// offset means the position of the descriptor itself.
#pragma once

#include <cstdint>
#include <optional>

#include "pmu64/bytes.hpp"
#include "pmu64/result.hpp"
#include "system.hpp"

namespace pmu64::sys {

Result<Descriptor> open_file(const std::string& path);
// Private, as perf's are: samples show addresses and may hold stack contents.
Result<Descriptor> create_file(const std::string& path);

// Empty for a pipe, a socket or a device.
Result<std::optional<std::uint64_t>> regular_file_size(std::int32_t descriptor);

// 0 at the end.
Result<std::size_t> read_some(std::int32_t descriptor, std::span<std::byte> room,
                              std::optional<std::uint64_t> offset);

Result<void> write_all(std::int32_t descriptor, Bytes bytes, std::optional<std::uint64_t> offset);

Result<void> truncate(std::int32_t descriptor, std::uint64_t size);

}  // namespace pmu64::sys
