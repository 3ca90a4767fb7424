// Computes a count from the page that the kernel maps for an event, without a system call.
// SelfReader calls it; the CPU is a parameter, so that tests can simulate one.
#pragma once

#include <atomic>
#include <optional>

#include "pmu64/count.hpp"
#include "pmu64/wire.hpp"

namespace pmu64 {

/// The nanoseconds since the kernel wrote the page's times, given the CPU's clock.
inline std::uint64_t time_since_update(const volatile wire::MmapPage& page, std::uint64_t cycles) {
  if ((page.capabilities & wire::capability::user_time_short) != 0) {
    const std::uint64_t base = page.time_cycles;
    cycles = base + ((cycles - base) & page.time_mask);
  }
  // In two parts, so that the product does not overflow.
  const std::uint32_t shift = page.time_shift & 63;
  const std::uint64_t factor = page.time_mult;
  const std::uint64_t remainder = cycles & ((std::uint64_t{1} << shift) - 1);
  return page.time_offset + (cycles >> shift) * factor + ((remainder * factor) >> shift);
}

/// Nothing whenever read(2) must be used. `Cpu` has can_read(counter, width), counter(counter)
/// and clock(). Only the thread that the event counts may call this.
template <class Cpu>
std::optional<Count> read_user_page(const volatile wire::MmapPage& page, Cpu&& cpu) {
  // The kernel writes the page while this thread is interrupted, as a signal handler would, so
  // compiler barriers pair with its own. The lock also covers the tearing of 64-bit loads.
  for (;;) {
    const std::uint32_t sequence = page.lock;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const std::uint64_t capabilities = page.capabilities;
    const std::uint32_t index = page.index;  // 0: not on a hardware counter now.
    const std::uint32_t width = page.pmc_width;
    std::uint64_t enabled = page.time_enabled;
    std::uint64_t running = page.time_running;
    const bool has_clock = (capabilities & wire::capability::user_time) != 0;
    if (sequence % 2 != 0 || (capabilities & wire::capability::user_rdpmc) == 0 || index == 0 ||
        width == 0 || width > 64 || !cpu.can_read(index - 1, width) ||
        (enabled != running && !has_clock)) {
      return std::nullopt;
    }
    if (has_clock) {
      const std::uint64_t elapsed = time_since_update(page, cpu.clock());
      enabled += elapsed;
      running += elapsed;
    }
    // The kernel starts a counter below zero, so that it overflows when a period is over.
    const std::uint32_t unused_bits = 64 - width;
    const std::int64_t counter =
        static_cast<std::int64_t>(cpu.counter(index - 1) << unused_bits) >> unused_bits;
    const std::uint64_t raw = static_cast<std::uint64_t>(page.offset) + counter;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (page.lock == sequence) return Count::scaled(raw, enabled, running);
  }
}

}  // namespace pmu64
