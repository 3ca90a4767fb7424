// The instructions that read a hardware counter and the clock from user space.
#pragma once

#include <cstdint>
#include <utility>

#include "pmu64/self_counter.hpp"

namespace pmu64 {

#if defined(__i386__) || defined(__x86_64__)

struct ThisCpu {
  static constexpr ReadMethod method = ReadMethod::rdpmc;
  static constexpr std::uint64_t config1_for_user_reads = 0;

  static bool can_read(std::uint32_t /*counter*/, std::uint32_t /*width*/) { return true; }
  static std::uint64_t counter(std::uint32_t number) {
    return __builtin_ia32_rdpmc(static_cast<int>(number));
  }
  static std::uint64_t clock() { return __builtin_ia32_rdtsc(); }
};

#elif defined(__aarch64__) || (defined(__arm__) && __ARM_ARCH >= 7)

struct ThisCpu {
  static constexpr bool is_64_bit = sizeof(void*) == 8;
  static constexpr ReadMethod method = is_64_bit ? ReadMethod::mrs : ReadMethod::mrc;
  // The PMU's "rdpmc" term. Its "long" term is left off: AArch32 cannot read 64 bits.
  static constexpr std::uint64_t config1_for_user_reads = 2;
  static constexpr std::uint32_t cycle_counter = 31;

  static bool can_read(std::uint32_t counter, std::uint32_t width) {
    return counter <= cycle_counter && (is_64_bit || width <= 32);
  }

  // The register's number is part of the instruction, so each counter has its own function.
  static std::uint64_t counter(std::uint32_t number) {
    return [number]<std::uint32_t... N>(std::integer_sequence<std::uint32_t, N...>) {
      static constexpr std::uintptr_t (*readers[])() = {read_register<N>...};
      return readers[number]();
    }(std::make_integer_sequence<std::uint32_t, cycle_counter + 1>{});
  }

  template <std::uint32_t N>
  static std::uintptr_t read_register() {
    std::uintptr_t value = 0;
#ifdef __aarch64__
    if constexpr (N == cycle_counter) {
      asm volatile("mrs %0, pmccntr_el0" : "=r"(value));
    } else {
      asm volatile("mrs %0, pmevcntr%c1_el0" : "=r"(value) : "i"(N));
    }
#else
    if constexpr (N == cycle_counter) {
      asm volatile("mrc p15, 0, %0, c9, c13, 0" : "=r"(value));
    } else {
      asm volatile("mrc p15, 0, %0, c14, c%c1, %c2" : "=r"(value) : "i"(8 + N / 8), "i"(N % 8));
    }
#endif
    return value;
  }

  // Without the barrier the CPU may read the clock early, before the page's times were written.
  static std::uint64_t clock() {
    std::uint64_t value = 0;
#ifdef __aarch64__
    asm volatile("isb; mrs %0, cntvct_el0" : "=r"(value));
#else
    asm volatile("isb; mrrc p15, 1, %Q0, %R0, c14" : "=r"(value));
#endif
    return value;
  }
};

#else

struct ThisCpu {
  static constexpr ReadMethod method = ReadMethod::system_call;
  static constexpr std::uint64_t config1_for_user_reads = 0;

  static bool can_read(std::uint32_t /*counter*/, std::uint32_t /*width*/) { return false; }
  static std::uint64_t counter(std::uint32_t /*number*/) { return 0; }
  static std::uint64_t clock() { return 0; }
};

#endif

}  // namespace pmu64
