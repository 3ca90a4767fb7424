/* perf32.h by itself: strict C99, with no other header of the project and no library. */
#include "pmu64/perf32.h"

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

long syscall(long number, ...); /* Strict C99 hides it. */

static int failures;
#define CHECK(holds) failures += (holds) ? 0 : printf("FAILED: line %d: %s\n", __LINE__, #holds)
#define SAME_PLACE(member) \
  CHECK(offsetof(struct perf32_page, member) == offsetof(struct perf_event_mmap_page, member))

static int open_event(uint32_t type, uint64_t config, uint64_t period) {
  struct perf_event_attr attr;
  memset(&attr, 0, sizeof attr);
  attr.type = type;
  attr.size = sizeof attr;
  attr.config = config;
  attr.config1 = type == PERF_TYPE_HARDWARE ? PERF32_USER_READS : 0;
  attr.sample_period = period;
  attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attr.exclude_kernel = 1;
  return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

static void check_ring(int event) {
  static volatile char fresh[1 << 20];
  struct perf_event_mmap_page* page =
      mmap(NULL, 3 * (size_t)sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
  struct perf32_count count = {0, 0, 0};
  uint64_t head;
  for (size_t at = 0; at < sizeof fresh; at += 1 << 16) fresh[at] = 1;
  head = perf32_load(&page->data_head);
  CHECK(perf32_distance(page->data_tail, head) >= 8 * sizeof(struct perf_event_header));
  perf32_store(&page->data_tail, head);
  CHECK(page->data_tail == head);
  CHECK(perf32_read(event, page, &count) == 0 && count.raw >= 8 && count.time_running > 0);
  CHECK(perf32_set_period(event, (uint64_t)1 << 32) == 0);
  CHECK(perf32_kernel_bits(event) >= (int)(8 * sizeof(long)));
}

static void check_counter(int event) {
  const void* page = mmap(NULL, (size_t)sysconf(_SC_PAGESIZE), PROT_READ, MAP_SHARED, event, 0);
  struct perf32_count before = {0, 0, 0}, own = before, after = before;
  CHECK(perf32_read(event, NULL, &before) == 0 && perf32_read(event, page, &own) == 0 &&
        perf32_read(event, NULL, &after) == 0);
  CHECK(before.raw < own.raw && own.raw < after.raw);
}

int main(void) {
  const int faults = open_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 1);
  const int instructions = open_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 0);
  SAME_PLACE(index);
  SAME_PLACE(capabilities);
  SAME_PLACE(time_mult);
  SAME_PLACE(time_mask);
  CHECK(perf32_address((void*)0xf7f77000) == 0xf7f77000);
  CHECK(perf32_distance(0xfff80000, 0x7ff80) == 0xfff80);
  CHECK(perf32_scale(4400305255, 6000000000, 3000000000) == 8800610510);
  CHECK(perf32_kernel_bits(-1) == -1);
  if (faults >= 0) check_ring(faults);
  if (instructions >= 0) check_counter(instructions);
  if (faults < 0) puts("skipped: no event can be opened here");
  return failures != 0;
}
