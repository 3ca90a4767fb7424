// Counts calls of operator new, for tests that a path does not allocate.
#pragma once

#include <cstdint>
#include <optional>

namespace pmu64::test {

/// How often this thread has called operator new. Nothing under a sanitizer, which has its own.
std::optional<std::uint32_t> allocations();

}  // namespace pmu64::test
