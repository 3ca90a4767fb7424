/* A monitor that is right on a 32-bit kernel and knows nothing of any other, for run_test.sh.
 * Its argument names what to try. It prints what it found, or exits with 3 if the kernel refuses.
 */
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef READS_COUNTERS
#include "pmu64/perf32.h"
#endif

static void require(int holds, const char* what) {
  if (holds) return;
  printf("%s: %s\n", what, strerror(errno));
  exit(3);
}

static int open_event(const struct perf_event_attr* attr) {
  const struct perf_event_attr before = *attr;
  const int event = (int)syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
  require(event >= 0, "refused");
  require(memcmp((const char*)&before, (const char*)attr, sizeof before) == 0, "the attr changed");
  return event;
}

static struct perf_event_mmap_page* map_event(int event, size_t data_pages) {
  void* page = mmap(NULL, (1 + data_pages) * getpagesize(), PROT_READ, MAP_SHARED, event, 0);
  require(page != MAP_FAILED, "mmap");
  return page;
}

static unsigned long long count_of(int event) {
  unsigned long long count = 0;
  require(read(event, &count, sizeof count) == sizeof count, "read");
  return count;
}

__attribute__((noinline)) static void first(void) { __asm__ volatile("nop"); }
__attribute__((noinline)) static void second(void) { __asm__ volatile("nop; nop"); }

static struct perf_event_attr breakpoint(uint32_t access, uint64_t address, uint64_t length) {
  const struct perf_event_attr attr = {.type = PERF_TYPE_BREAKPOINT,
                                       .size = sizeof attr,
                                       .exclude_kernel = 1,
                                       .bp_type = access,
                                       .bp_addr = address,
                                       .bp_len = length};
  return attr;
}

static struct perf_event_attr on_function(void (*function)(void)) {
#ifdef __arm__
  return breakpoint(HW_BREAKPOINT_X, (uintptr_t)function, sizeof(uint64_t));
#else
  return breakpoint(HW_BREAKPOINT_X, (uintptr_t)function, sizeof(long));
#endif
}

/* The attr lies in memory that the program may only read. */
static void try_execute(void) {
  struct perf_event_attr* attr =
      mmap(NULL, sizeof *attr, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *attr = on_function(first);
  mprotect(attr, sizeof *attr, PROT_READ);
  const int event = open_event(attr);
#ifndef __arm__ /* There a breakpoint that nobody steps over never lets the program go on. */
  first(), first(), second();
  struct perf_event_attr moved = on_function(second);
  require(ioctl(event, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &moved) == 0, "modify");
  first(), second(), second(), second();
#else
  (void)second;
#endif
  printf("hits %llu\n", count_of(event));
}

static void try_pointer(int counts_kernel) {
  volatile int on_stack = 0;
  struct perf_event_attr attr = breakpoint(HW_BREAKPOINT_W, (int64_t)(intptr_t)&on_stack, 4);
  attr.exclude_kernel = !counts_kernel;
  const int event = open_event(&attr);
#ifndef __arm__
  for (int write = 0; write < 4; ++write) on_stack = write;
#endif
  printf("writes %llu\n", count_of(event));
}

/* It knows its samples by a struct, and so would notice a register more or less. */
static void try_registers(void) {
  struct sample {
    struct perf_event_header header;
    uint64_t abi, registers[16], stack_size, stack[8], stack_used;
  };
  const struct perf_event_attr attr = {
      .type = PERF_TYPE_SOFTWARE,
      .size = sizeof attr,
      .config = PERF_COUNT_SW_PAGE_FAULTS,
      .sample_period = 1,
      .sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
      .exclude_kernel = 1,
      .sample_regs_user = 0xffff,
      .sample_stack_user = 64};
  const char* ring = (const char*)map_event(open_event(&attr), 8);
  *(volatile char*)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
  const struct sample* sample = (const struct sample*)(ring + getpagesize());
#ifdef __arm__
  const uint64_t stack_pointer = sample->registers[13];
#else
  const uint64_t stack_pointer = sample->registers[7];
#endif
  const int is_whole = sample->header.size == sizeof *sample && sample->stack_size == 64;
  const int is_near = (uintptr_t)&attr - stack_pointer < 65536;
  printf("the sample is %s\n", is_whole && is_near ? "right" : "wrong");
}

static unsigned long long read_own_count(int event, const struct perf_event_mmap_page* page) {
  if (!page->cap_user_rdpmc || page->index == 0) return count_of(event);
#ifdef READS_COUNTERS
  uint64_t counter = 0;
  const int unused_bits = 64 - page->pmc_width;
  perf32_cpu_counter(page->index - 1, 32, &counter);
  return page->offset + ((int64_t)(counter << unused_bits) >> unused_bits);
#else
  return page->offset; /* As libperf on ARM32, whose reader of counters returns 0. */
#endif
}

static void try_user_read(uint64_t config1) {
  const struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                       .size = sizeof attr,
                                       .config = PERF_COUNT_HW_CPU_CYCLES,
                                       .exclude_kernel = 1,
                                       .config1 = config1};
  const int event = open_event(&attr);
  const struct perf_event_mmap_page* page = map_event(event, 0);
  for (int round = 0; round < 100000; ++round) __asm__ volatile("");
  const unsigned long long before = count_of(event);
  for (int round = 0; round < 1000; ++round) __asm__ volatile("");
  const unsigned long long own = read_own_count(event, page);
  const int is_between = before + 1000 < own && own <= count_of(event);
  printf("the count is %s, by %s, at width %d\n", is_between ? "right" : "wrong",
         page->cap_user_rdpmc ? "the page" : "read()", page->pmc_width);
}

static void on_alarm(int number) { (void)number; }

static void* open_often(void* unused) {
  for (int round = 0; round < 50; ++round) {
    const struct perf_event_attr attr = on_function(first);
    close(open_event(&attr));
  }
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  require(!sigismember(&blocked, SIGALRM), "a signal stayed blocked");
  return unused;
}

static void try_threads_and_signals(void) {
  const struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
  const struct itimerval often = {{0, 1000}, {0, 1000}};
  sigaction(SIGALRM, &action, NULL);
  setitimer(ITIMER_REAL, &often, NULL);
  pthread_t threads[3];
  for (int index = 0; index < 3; ++index) pthread_create(&threads[index], NULL, open_often, NULL);
  open_often(NULL);
  for (int index = 0; index < 3; ++index) pthread_join(threads[index], NULL);
  require(waitpid(-1, NULL, WNOHANG | __WALL) < 0, "it has a child");
  puts("all opened");
}

static void try_mistakes(void) {
  struct perf_event_attr attr = on_function(first);
  attr.size = 8;
  const int too_small = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0 && errno == E2BIG;
  const int null = syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0) < 0 && errno == EFAULT;
  const int no_event = ioctl(-1, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr) < 0 && errno == EBADF;
  printf("refusals %d\n", too_small + (attr.size >= 64) + null + no_event);
}

int main(int argc, char** argv) {
  const char* what = argc > 1 ? argv[1] : "";
  const uint64_t number = argc > 2 ? strtoull(argv[2], NULL, 16) : 0;
  if (strcmp(what, "bits") == 0) printf("%d\n", (int)(8 * sizeof(long)));
  if (strcmp(what, "execute") == 0) try_execute();
  if (strcmp(what, "pointer") == 0) try_pointer(number != 0);
  if (strcmp(what, "registers") == 0) try_registers();
  if (strcmp(what, "user-read") == 0) try_user_read(number);
  if (strcmp(what, "threads") == 0) try_threads_and_signals();
  if (strcmp(what, "mistakes") == 0) try_mistakes();
  if (strcmp(what, "watch") == 0) {
    struct perf_event_attr attr = breakpoint(HW_BREAKPOINT_W, number, 1);
    attr.exclude_kernel = 0;
    /* So that the low half is an address of the program too. */
    require(mmap((void*)(uintptr_t)number, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
                MAP_FAILED,
            "mmap");
    syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    puts("asked");
  }
  return 0;
}
