#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

#ifdef PMU64_TEST_SANITIZED

std::optional<std::uint32_t> pmu64::test::allocations() { return std::nullopt; }

#else

namespace {
thread_local std::uint32_t calls = 0;
}

std::optional<std::uint32_t> pmu64::test::allocations() { return calls; }

void* operator new(std::size_t size) {
  ++calls;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

#endif
