// Bounds on what one header may cost. Each is far above real input. docs/limits.md states them.

#pragma once

#include <cstdint>

namespace abiparity::limits {

inline constexpr std::uint64_t expanded_tokens_per_header = 10'000'000;
inline constexpr std::uint64_t expanded_tokens_per_constant = 200'000;
inline constexpr std::uint64_t inclusions_per_header = 100'000;
inline constexpr std::uint64_t included_bytes_per_header = std::uint64_t{256} << 20;
inline constexpr std::uint64_t readings_per_header = 2'000;
/// Past this many, options are still read one by one, but no longer two at a time.
inline constexpr std::uint64_t readings_with_pairs = 100;
inline constexpr unsigned record_depth = 256;
inline constexpr std::uint64_t members_per_record = 100'000;
inline constexpr std::uint64_t record_bytes = std::uint64_t{1} << 53;
inline constexpr std::uint64_t name_length = 65'536;

}  // namespace abiparity::limits
