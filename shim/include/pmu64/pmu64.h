/* The C API of libpmu64. Its structs have one layout on every ABI, and never change.
 *
 * A function that can fail returns PMU64_OK or another status; pmu64_error_message() then has the
 * cause and the cure. One thread at a time may use a handle. */
#ifndef PMU64_PMU64_H
#define PMU64_PMU64_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A uint64_t that i386 aligns as the other ABIs do. */
typedef uint64_t pmu64_u64 __attribute__((aligned(8)));

typedef int32_t pmu64_status;
enum {
  PMU64_OK = 0,
  PMU64_INVALID_ARGUMENT = 1,
  PMU64_UNKNOWN_EVENT = 2,
  PMU64_NOT_SUPPORTED = 3,
  PMU64_PERMISSION_DENIED = 4,
  PMU64_LIMIT_REACHED = 5,
  PMU64_NO_SUCH_TARGET = 6,
  PMU64_MALFORMED_DATA = 7,
  PMU64_SYSTEM = 8
};

/* Of this thread's last failure; valid until its next. */
const char* pmu64_error_message(void);
const char* pmu64_version(void);
/* 32 or 64. */
pmu64_status pmu64_kernel_bits(uint32_t* bits);
/* floor(value * numerator / denominator), exactly; UINT64_MAX if that does not fit. */
uint64_t pmu64_scale(uint64_t value, uint64_t numerator, uint64_t denominator);
/* A pointer as the kernel wants it. A direct cast sign-extends under 32-bit GCC. */
uint64_t pmu64_address_of(const volatile void* pointer);

/* What to watch. A null target is the calling thread. */
enum {
  PMU64_TARGET_THREAD = 0,  /* id: a thread, or 0 for this one */
  PMU64_TARGET_PROCESS = 1, /* id: a process, or 0 for this one; with its threads and children */
  PMU64_TARGET_COMMAND = 2, /* id: a forked child, watched like a process from its next exec */
  PMU64_TARGET_CPU = 3      /* id: a CPU, or -1 for all */
};
typedef struct pmu64_target {
  uint32_t kind;
  int32_t id;
} pmu64_target;

/* Counting. `events` is a list as `perf stat -e` takes it. */

typedef struct pmu64_count {
  pmu64_u64 value; /* raw, scaled up for the time spent waiting for a hardware counter */
  pmu64_u64 raw;
  pmu64_u64 time_enabled; /* nanoseconds */
  pmu64_u64 time_running;
} pmu64_count;

typedef struct pmu64_counters pmu64_counters;

pmu64_status pmu64_counters_start(const char* events, const pmu64_target* target,
                                  pmu64_counters** counters);
pmu64_status pmu64_counters_enable(pmu64_counters* counters);
pmu64_status pmu64_counters_disable(pmu64_counters* counters);
pmu64_status pmu64_counters_reset(pmu64_counters* counters);
uint32_t pmu64_counters_size(const pmu64_counters* counters);
/* Null past the last event. */
const char* pmu64_counters_name(const pmu64_counters* counters, uint32_t index);
/* `capacity` is at least pmu64_counters_size(). */
pmu64_status pmu64_counters_read(pmu64_counters* counters, pmu64_count* counts, uint32_t capacity);
void pmu64_counters_close(pmu64_counters* counters);

/* Self-monitoring: without a system call where the kernel allows. */

enum { PMU64_BY_SYSTEM_CALL = 0, PMU64_BY_RDPMC = 1, PMU64_BY_MRS = 2, PMU64_BY_MRC = 3 };

typedef struct pmu64_self_counter pmu64_self_counter;

pmu64_status pmu64_self_counter_open(const char* event, pmu64_self_counter** counter);
/* `method` may be null. */
pmu64_status pmu64_self_counter_read(const pmu64_self_counter* counter, pmu64_count* count,
                                     uint32_t* method);
const char* pmu64_read_method_name(uint32_t method);
void pmu64_self_counter_close(pmu64_self_counter* counter);

/* Sampling. */

enum { PMU64_SAMPLE_CALLCHAINS = 1, PMU64_SAMPLE_ADDRESSES = 2, PMU64_SAMPLE_OVERWRITE = 4 };

/* A member left 0 takes its default, as do all if the options are null. */
typedef struct pmu64_sampler_options {
  pmu64_u64 period;    /* sample once in this many events, or else */
  pmu64_u64 frequency; /* this many times a second (4000) */
  uint32_t pages;      /* in each ring, a power of two (as many as make 256 KiB) */
  uint32_t flags;      /* PMU64_SAMPLE_ values */
  /* If `recorded` is not 0, only the first event samples, and records the events whose numbers
   * are set here: their totals, or for those also in `since_last` their counts since the last
   * sample. The target is then a thread or CPUs. */
  pmu64_u64 recorded;
  pmu64_u64 since_last;
  pmu64_u64 reserved[3];
} pmu64_sampler_options;

/* Whose code an address is in. */
enum {
  PMU64_MODE_UNKNOWN = 0,
  PMU64_MODE_KERNEL = 1,
  PMU64_MODE_USER = 2,
  PMU64_MODE_HYPERVISOR = 3,
  PMU64_MODE_GUEST_KERNEL = 4,
  PMU64_MODE_GUEST_USER = 5
};

typedef struct pmu64_sample {
  pmu64_u64 ip;
  pmu64_u64 time;
  pmu64_u64 addr; /* with PMU64_SAMPLE_ADDRESSES */
  pmu64_u64 period;
  uint32_t pid;
  uint32_t tid;
  uint32_t cpu;
  uint32_t mode;
  uint32_t event; /* its number in the list */
  uint32_t frame_count;
  uint32_t value_count;
  uint32_t reserved;
} pmu64_sample;

typedef struct pmu64_frame {
  pmu64_u64 address;
  uint32_t mode;
  uint32_t reserved;
} pmu64_frame;

/* `frames` run from the innermost out; `values` go by the events' numbers. All three are valid
 * only during the call. */
typedef void pmu64_sample_visitor(void* context, const pmu64_sample* sample,
                                  const pmu64_frame* frames, const uint64_t* values);

typedef struct pmu64_sampler pmu64_sampler;

pmu64_status pmu64_sampler_start(const char* events, const pmu64_target* target,
                                 const pmu64_sampler_options* options, pmu64_sampler** sampler);
pmu64_status pmu64_sampler_enable(pmu64_sampler* sampler);
pmu64_status pmu64_sampler_disable(pmu64_sampler* sampler);
/* Sleeps until a ring is a quarter full or the time is up (-1: never). `running`, which may be
 * null, becomes 0 once every watched thread has exited. */
pmu64_status pmu64_sampler_wait(pmu64_sampler* sampler, int32_t timeout_ms, uint32_t* running);
pmu64_status pmu64_sampler_drain(pmu64_sampler* sampler, pmu64_sample_visitor* visit,
                                 void* context);
/* Records that the kernel dropped because a ring was full. */
uint64_t pmu64_sampler_lost(const pmu64_sampler* sampler);
void pmu64_sampler_close(pmu64_sampler* sampler);

/* A total that threads add to exactly. Start it as {0}, and touch it only through these. */
typedef struct pmu64_shared_counter {
  pmu64_u64 opaque[2];
} pmu64_shared_counter;

/* Returns the total before the addition. */
uint64_t pmu64_shared_counter_add(pmu64_shared_counter* counter, uint64_t amount);
uint64_t pmu64_shared_counter_load(const pmu64_shared_counter* counter);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
