#pragma once

#include <cstdint>
#include <optional>

namespace pmu64::test {

/// How often this thread has called operator new. Nothing under a sanitizer, which has its own.
std::optional<std::uint32_t> allocations();

}  // namespace pmu64::test
