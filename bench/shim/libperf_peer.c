/* libperf has no decoder, so these loops cast each record to its known layout and check nothing. */
#include "libperf_peer.h"

/* Linters see this file without the kernel's source. */
#if __has_include(<internal/mmap.h>)

#include <internal/mmap.h>
#include <perf/core.h>
#include <perf/cpumap.h>
#include <perf/event.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>
#include <stdlib.h>
#include <sys/mman.h>

struct sample {
  struct perf_event_header header;
  uint64_t ip;
  uint32_t pid;
  uint32_t tid;
  uint64_t time;
  uint64_t period;
  uint64_t entry_count;
  uint64_t entries[];
};

struct perf_mmap* peer_map_ring(int descriptor, uint32_t data_size) {
  libperf_init(NULL);
  struct perf_mmap* ring = calloc(1, sizeof *ring);
  struct perf_mmap_param mapping = {.prot = PROT_READ | PROT_WRITE, .mask = (int)data_size - 1};
  perf_mmap__init(ring, NULL, false, NULL);
  if (perf_mmap__mmap(ring, &mapping, descriptor, (struct perf_cpu){0}) != 0) abort();
  refcount_set(&ring->refcnt, 2);
  return ring;
}

/* Splits the callchain at its markers, as a user of libperf must. */
static inline uint64_t use_contexts(const uint64_t* entries, uint32_t count) {
  uint64_t sum = 0;
  bool in_user_space = false;
  for (uint32_t start = 0, end = 0; start < count; start = ++end) {
    while (end < count && entries[end] < PERF_CONTEXT_MAX) ++end;
    if (end > start) sum += use_frames(in_user_space, entries + start, end - start);
    if (end < count) in_user_space = entries[end] == PERF_CONTEXT_USER;
  }
  return sum;
}

static inline __attribute__((always_inline)) uint64_t drain(struct perf_mmap* ring, bool chains) {
  uint64_t sum = 0;
  if (perf_mmap__read_init(ring) < 0) return 0;
  for (union perf_event* event; (event = perf_mmap__read_event(ring)) != NULL;) {
    if (event->header.type == PERF_RECORD_SAMPLE) {
      const struct sample* sample = (const struct sample*)event;
      sum += sample->ip + sample->tid + sample->time + sample->period;
      if (chains) sum += use_contexts(sample->entries, (uint32_t)sample->entry_count);
    }
    perf_mmap__consume(ring);
  }
  perf_mmap__read_done(ring);
  return sum;
}

uint64_t peer_drain_flat(struct perf_mmap* ring) { return drain(ring, false); }
uint64_t peer_drain_callchains(struct perf_mmap* ring) { return drain(ring, true); }

struct perf_evsel* peer_open_page_faults(void) {
  struct perf_event_attr attr = {
      .type = PERF_TYPE_SOFTWARE,
      .config = PERF_COUNT_SW_PAGE_FAULTS,
      .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
      .exclude_kernel = 1};
  struct perf_thread_map* threads = perf_thread_map__new_dummy();
  perf_thread_map__set_pid(threads, 0, 0);
  struct perf_evsel* counter = perf_evsel__new(&attr);
  if (perf_evsel__open(counter, NULL, threads) != 0) abort();
  return counter;
}

uint64_t peer_read(struct perf_evsel* counter, uint32_t times) {
  uint64_t sum = 0;
  for (struct perf_counts_values counts; times > 0; --times) {
    if (perf_evsel__read(counter, 0, 0, &counts) != 0) abort();
    sum += counts.val;
  }
  return sum;
}

#endif
