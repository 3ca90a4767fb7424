// A 64-bit total for the threads of a program to add their counts to. It replaces
// std::atomic<std::uint64_t>, which needs libatomic on several 32-bit targets.
#pragma once

#include <cstdint>

#include "pmu64/export.hpp"

namespace pmu64 {

/// A 64-bit total that any number of threads add to exactly, on 32-bit targets too.
/// It orders no other memory access.
class PMU64_API SharedCounter {
 public:
  constexpr explicit SharedCounter(std::uint64_t value = 0) : value_(value) {}
  SharedCounter(const SharedCounter&) = delete;
  SharedCounter& operator=(const SharedCounter&) = delete;

  /// Returns the total before the addition.
  std::uint64_t add(std::uint64_t amount) noexcept;
  std::uint64_t load() const noexcept;

  /// False where the CPU has no 64-bit compare-and-swap: ppc32, mips32, riscv32 and ARM before v6K.
  /// There the counter takes a lock, so it must not be used in a signal handler, nor shared with
  /// a 64-bit process.
  static bool is_lock_free() noexcept;

 private:
  alignas(8) std::uint64_t value_;
  [[maybe_unused]] mutable std::uint32_t lock_ = 0;
  [[maybe_unused]] std::uint32_t reserved_ = 0;
};

}  // namespace pmu64
