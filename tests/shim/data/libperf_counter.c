/* Counts 10 million instructions with the kernel's libperf, as its own tests do with user reads. */
#include <linux/perf_event.h>
#include <perf/core.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <stdio.h>

int main(void) {
  struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                 .config = PERF_COUNT_HW_INSTRUCTIONS,
                                 .exclude_kernel = 1,
                                 .config1 = 2};
  libperf_init(NULL);
  struct perf_thread_map* threads = perf_thread_map__new_dummy();
  perf_thread_map__set_pid(threads, 0, 0);
  struct perf_evsel* event = perf_evsel__new(&attr);
  if (perf_evsel__open(event, NULL, threads) != 0 || perf_evsel__mmap(event, 0) != 0) return 3;
  struct perf_counts_values before = {0}, after = {0};
  unsigned rounds = 5000000;
  perf_evsel__read(event, 0, 0, &before);
  __asm__ volatile("1: subs %0, %0, #1; bne 1b" : "+r"(rounds) : : "cc");
  perf_evsel__read(event, 0, 0, &after);
  printf("libperf counts %llu\n", (unsigned long long)(after.val - before.val));
  return 0;
}
