/* perf32.h: what a monitor needs to use perf_event_open(2) rightly as a 32-bit program, on a 32-bit
 * and on a 64-bit kernel. It is right in a 64-bit program too.
 *
 * Copy this file. It is C99 or C++, for GCC and Clang, and links nothing: not libatomic either.
 * libpmu64 runs on this same code.
 *
 * Copyright (c) 2026 The abiparity and pmu64 authors. SPDX-License-Identifier: MIT */
#ifndef PERF32_H
#define PERF32_H

#include <errno.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Addresses and the kernel's width */

/* For a u64 member such as bp_addr. A plain cast would extend the pointer's sign. */
static inline uint64_t perf32_address(const volatile void* pointer) { return (uintptr_t)pointer; }

/* 32 or 64, or -1 with errno set. `event` is any event's descriptor. uname(2) lies under linux32,
 * but only a 64-bit kernel knows PERF_EVENT_IOC_ID by a number that holds a pointer size of 8. */
static inline int perf32_kernel_bits(int event) {
  uint64_t id = 0;
  if (ioctl(event, _IOR('$', 7, uint64_t), &id) == 0) return 64;
  return errno == ENOTTY ? 32 : -1;
}

/* The bp_addr and bp_len of a breakpoint on the instruction at `address`. */
struct perf32_breakpoint {
  uint64_t address;
  uint64_t length;
};

static inline struct perf32_breakpoint perf32_execute_breakpoint(uint64_t address,
                                                                 int kernel_bits) {
  struct perf32_breakpoint breakpoint = {address, 4};
#if defined(__i386__) || defined(__x86_64__)
  if (kernel_bits == 64) breakpoint.length = 8; /* The kernel's long, not the program's. */
#elif defined(__arm__) || defined(__aarch64__)
  /* T32 code: the low bit of a function's address marks it, and only it lies between words. */
  if (address % 4 != 0) {
    breakpoint.address -= address % 2;
    breakpoint.length = 2;
  }
#endif
  (void)kernel_bits;
  return breakpoint;
}

/* PERF_EVENT_IOC_PERIOD, which reads 8 bytes whatever a long has. 0, or -1 with errno set. */
static inline int perf32_set_period(int event, uint64_t period) {
  return ioctl(event, _IOW('$', 4, uint64_t), &period);
}

/* Rings */

typedef uint32_t __attribute__((__may_alias__)) perf32_half;
/* Stating the alignment keeps Clang for i386 from calling libatomic. */
typedef uint64_t __attribute__((__may_alias__, __aligned__(8))) perf32_word;
enum { PERF32_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

/* Loads data_head, aux_head or another 64-bit word that the kernel writes meanwhile. A plain load
 * would tear, and a 64-bit atomic one may be a compare-and-swap, which faults on a read-only
 * mapping, or take a lock that the kernel knows nothing of.
 * Acquire: pairs with the kernel's write barrier between storing the data and storing the head. */
static inline uint64_t perf32_load(const volatile void* word) {
#if UINTPTR_MAX > 0xffffffff
  return __atomic_load_n((const volatile perf32_word*)word, __ATOMIC_ACQUIRE);
#else
  const volatile perf32_half* low = (const volatile perf32_half*)word + PERF32_BIG_ENDIAN;
  const volatile perf32_half* high = (const volatile perf32_half*)word + !PERF32_BIG_ENDIAN;
  for (;;) {
    const uint32_t upper = __atomic_load_n(high, __ATOMIC_ACQUIRE);
    const uint32_t lower = __atomic_load_n(low, __ATOMIC_ACQUIRE);
    if (upper == __atomic_load_n(high, __ATOMIC_ACQUIRE)) return (uint64_t)upper << 32 | lower;
  }
#endif
}

/* Stores data_tail or aux_tail. The kernel masks a data tail to the ring's size, but stops a trace
 * at a torn AUX tail, so the store is whole wherever the CPU can do that.
 * Release: pairs with the kernel's control dependency between loading the tail and storing data. */
static inline void perf32_store(volatile void* word, uint64_t value) {
#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8
  __atomic_store_n((volatile perf32_word*)word, value, __ATOMIC_RELEASE);
#else
  volatile perf32_half* halves = (volatile perf32_half*)word;
  __atomic_store_n(halves + !PERF32_BIG_ENDIAN, (uint32_t)(value >> 32), __ATOMIC_RELEASE);
  __atomic_store_n(halves + PERF32_BIG_ENDIAN, (uint32_t)value, __ATOMIC_RELEASE);
#endif
}

/* The bytes from a ring's tail up to its head. A 32-bit kernel's positions have no high half, and
 * wrap, so `tail < head` is no test for new records there. */
static inline uint64_t perf32_distance(uint64_t tail, uint64_t head) {
  return (tail | head) >> 32 == 0 ? (head - tail) & 0xffffffff : head - tail;
}

/* Counts */

/* floor(value * numerator / denominator), exact through a 128-bit product. UINT64_MAX if that does
 * not fit, and 0 if `denominator` is. A count is scaled by time_enabled / time_running. */
static inline uint64_t perf32_scale(uint64_t value, uint64_t numerator, uint64_t denominator) {
  const uint64_t half = 0xffffffff;
  const uint64_t first =
      (value >> 32) * (numerator & half) + (((value & half) * (numerator & half)) >> 32);
  const uint64_t second = (value & half) * (numerator >> 32) + (first & half);
  uint64_t high = (value >> 32) * (numerator >> 32) + (first >> 32) + (second >> 32);
  uint64_t low = value * numerator;
  int bit;
  if (denominator == 0) return 0;
  if (high == 0) return low / denominator;
  if (high >= denominator) return ~(uint64_t)0;
  /* Long division: `high` is the remainder, and the quotient is shifted into `low`. */
  for (bit = 0; bit < 64; ++bit) {
    const uint64_t carry = high >> 63;
    high = high << 1 | low >> 63;
    low <<= 1;
    if (carry != 0 || high >= denominator) {
      high -= denominator;
      low |= 1;
    }
  }
  return low;
}

/* As read(2) gives it with PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING. */
struct perf32_count {
  uint64_t raw;
  uint64_t time_enabled;
  uint64_t time_running;
};

/* The start of struct perf_event_mmap_page, stated here so that old headers do not matter. */
struct __attribute__((__may_alias__)) perf32_page {
  uint32_t version, compat_version, lock, index;
  uint64_t offset, time_enabled, time_running, capabilities;
  uint16_t pmc_width, time_shift;
  uint32_t time_mult;
  uint64_t time_offset, time_zero;
  uint32_t size, reserved;
  uint64_t time_cycles, time_mask;
};

/* The capabilities are bit-fields, which a big-endian compiler fills in from the top. */
enum perf32_capability { PERF32_USER_RDPMC = 2, PERF32_USER_TIME = 3, PERF32_USER_TIME_SHORT = 5 };

static inline int perf32_has(uint64_t capabilities, enum perf32_capability bit) {
  return (int)(capabilities >> (PERF32_BIG_ENDIAN ? 63 - bit : bit) & 1);
}

/* The instructions that read a hardware counter and the clock. PERF32_USER_READS is what a hardware
 * event's config1 needs for them. On Arm that is the PMU's "rdpmc" term; leave its "long" term off,
 * since AArch32 cannot read 64 bits. */
#if defined(__i386__) || defined(__x86_64__)

enum { PERF32_USER_READS = 0 };

static inline int perf32_cpu_counter(uint32_t number, uint32_t width, uint64_t* value) {
  (void)width;
  *value = __builtin_ia32_rdpmc((int)number);
  return 1;
}

static inline uint64_t perf32_cpu_clock(void) { return __builtin_ia32_rdtsc(); }

#elif defined(__aarch64__) || (defined(__arm__) && __ARM_ARCH >= 7)

enum { PERF32_USER_READS = 2 };

#ifdef __aarch64__
#define PERF32_CYCLE_COUNTER "mrs %0, pmccntr_el0"
#define PERF32_EVENT_COUNTER "mrs %0, s3_3_c14_c%c1_%c2"
#define PERF32_CLOCK "mrs %0, cntvct_el0"
#else
#define PERF32_CYCLE_COUNTER "mrc p15, 0, %0, c9, c13, 0"
#define PERF32_EVENT_COUNTER "mrc p15, 0, %0, c14, c%c1, %c2"
#define PERF32_CLOCK "mrrc p15, 1, %Q0, %R0, c14"
#endif

/* The register's number is part of the instruction. */
#define PERF32_CASE(n)                                                                        \
  case n:                                                                                     \
    __asm__ __volatile__(PERF32_EVENT_COUNTER : "=r"(word) : "i"(8 + (n) / 8), "i"((n) % 8)); \
    break
#define PERF32_CASES(n) \
  PERF32_CASE(n);       \
  PERF32_CASE((n) + 1); \
  PERF32_CASE((n) + 2); \
  PERF32_CASE((n) + 3); \
  PERF32_CASE((n) + 4)

static inline int perf32_cpu_counter(uint32_t number, uint32_t width, uint64_t* value) {
  uintptr_t word;
  if (width > 8 * sizeof word) return 0;
  switch (number) {
    PERF32_CASES(0);
    PERF32_CASES(5);
    PERF32_CASES(10);
    PERF32_CASES(15);
    PERF32_CASES(20);
    PERF32_CASES(25);
    PERF32_CASE(30);
    case 31:
      __asm__ __volatile__(PERF32_CYCLE_COUNTER : "=r"(word));
      break;
    default:
      return 0;
  }
  *value = word;
  return 1;
}

/* Without the barrier the CPU may read the clock early, before the page's times were written. */
static inline uint64_t perf32_cpu_clock(void) {
  uint64_t value;
  __asm__ __volatile__("isb; " PERF32_CLOCK : "=r"(value));
  return value;
}

#else

enum { PERF32_USER_READS = 0 };

static inline int perf32_cpu_counter(uint32_t number, uint32_t width, uint64_t* value) {
  (void)number, (void)width, (void)value;
  return 0;
}

static inline uint64_t perf32_cpu_clock(void) { return 0; }

#endif

/* The nanoseconds since the kernel wrote the page's times, given the CPU's clock. */
static inline uint64_t perf32_time_since_update(const volatile struct perf32_page* page,
                                                uint64_t cycles) {
  const uint32_t shift = page->time_shift & 63;
  const uint64_t factor = page->time_mult;
  if (perf32_has(page->capabilities, PERF32_USER_TIME_SHORT)) {
    const uint64_t base = page->time_cycles;
    cycles = base + ((cycles - base) & page->time_mask);
  }
  /* In two parts, so that the product does not overflow. */
  return page->time_offset + (cycles >> shift) * factor +
         (((cycles & (((uint64_t)1 << shift) - 1)) * factor) >> shift);
}

/* perf32_read_page() on a CPU that the caller plays, for tests. */
__attribute__((__always_inline__)) static inline int perf32_read_page_with(
    const volatile void* mapped, int (*read_counter)(uint32_t, uint32_t, uint64_t*),
    uint64_t (*read_clock)(void), struct perf32_count* count) {
  const volatile struct perf32_page* page = (const volatile struct perf32_page*)mapped;
  /* The kernel writes the page while this thread is interrupted, as a signal handler would, so
   * compiler barriers pair with its own. The lock also covers the tearing of 64-bit loads. */
  uint32_t sequence;
  do {
    uint32_t slot, width;
    uint64_t capabilities, counter, sign;
    sequence = page->lock;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    capabilities = page->capabilities;
    slot = page->index; /* 0: not on a hardware counter now. */
    width = page->pmc_width;
    count->time_enabled = page->time_enabled;
    count->time_running = page->time_running;
    if (sequence % 2 != 0 || !perf32_has(capabilities, PERF32_USER_RDPMC) || slot == 0 ||
        width == 0 || width > 64) {
      return 0;
    }
    if (perf32_has(capabilities, PERF32_USER_TIME)) {
      const uint64_t elapsed = perf32_time_since_update(page, read_clock());
      count->time_enabled += elapsed;
      count->time_running += elapsed;
    } else if (count->time_enabled != count->time_running) {
      return 0; /* Multiplexed, with no clock to scale by. */
    }
    if (!read_counter(slot - 1, width, &counter)) return 0;
    /* The kernel starts a counter below zero, so that it overflows when a period is over. */
    sign = (uint64_t)1 << (width - 1);
    count->raw = page->offset + ((counter & (sign - 1)) - (counter & sign));
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  } while (page->lock != sequence);
  return 1;
}

/* Reads a count from an event's mapped page, without a system call. 1 if it did, and 0 whenever
 * read(2) must be used. Only the thread that the event counts may call it. */
static inline int perf32_read_page(const volatile void* page, struct perf32_count* count) {
  return perf32_read_page_with(page, perf32_cpu_counter, perf32_cpu_clock, count);
}

/* The same, but falls back to read(2), also where `page` is null. The event's read_format must be
 * that of struct perf32_count. 0, or -1 with errno set. */
static inline int perf32_read(int event, const volatile void* page, struct perf32_count* count) {
  ssize_t size;
  if (page && perf32_read_page(page, count)) return 0;
  size = read(event, count, sizeof *count);
  if (size == (ssize_t)sizeof *count) return 0;
  if (size >= 0) errno = size == 0 ? EBUSY : EINVAL; /* 0: pinned, and no counter was free. */
  return -1;
}

#endif
