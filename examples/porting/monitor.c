/* A monitor as one writes it for 64 bits: it samples itself, and prints one address in the kernel.
   It has two faults on 32 bits, on purpose. docs/porting.md finds and mends them. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct sample {
  struct perf_event_header header;
  __u64 ip;
};

int main(void) {
  struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                 .size = sizeof attr,
                                 .config = PERF_COUNT_SW_CPU_CLOCK,
                                 .sample_period = 1000000,
                                 .sample_type = PERF_SAMPLE_IP,
                                 .exclude_user = 1};
  const int event = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
  const size_t page_size = sysconf(_SC_PAGESIZE);
  struct perf_event_mmap_page* page =
      mmap(NULL, 2 * page_size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
  if (page == MAP_FAILED) {
    perror("cannot sample the kernel");
    return 1;
  }

  /* System calls give the kernel something to do until the first sample is there. */
  while (page->data_head == 0) getppid();
  __atomic_thread_fence(__ATOMIC_ACQUIRE);

  const struct sample* sample = (const struct sample*)((const char*)page + page_size);
  unsigned long where = sample->ip;
  printf("0x%llx\n", (unsigned long long)where);
  return 0;
}
