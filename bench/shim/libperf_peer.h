/* libperf's side of the comparison. In C, because its internal headers are. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct perf_mmap;
struct perf_evsel;

/* What the caller does with one context's frames. compare.cpp defines it. */
uint64_t use_frames(bool in_user_space, const void* frames, uint32_t count);

struct perf_mmap* peer_map_ring(int descriptor, uint32_t data_size);
/* Each drains the ring, and returns the sum of the fields that it read. */
uint64_t peer_drain_flat(struct perf_mmap* ring);
uint64_t peer_drain_callchains(struct perf_mmap* ring);

struct perf_evsel* peer_open_page_faults(void);
uint64_t peer_read(struct perf_evsel* counter, uint32_t times);

#ifdef __cplusplus
}
#endif
