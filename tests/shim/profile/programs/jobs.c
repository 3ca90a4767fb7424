/* The programs that jobs.sh profiles. usage: jobs MODE
 * Each works for a given CPU time, so that a busy or emulated machine gives as many samples. */
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif
#define INLINED static inline __attribute__((always_inline))

#ifndef CHANGED_MS
#define CHANGED_MS 10
#endif

static volatile unsigned sink;

SEPARATE static long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

INLINED void step(void) {
  for (int count = 0; count < 20000; ++count) sink = sink * 33 + 1; /* the hot line */
}

INLINED void work(long duration_us) {
  for (const long end = microseconds() + duration_us; microseconds() < end;) step();
}

/* Each adds to sink afterwards, so that none of its calls is a jump. */
#define WORKER(name)                            \
  SEPARATE static void name(long duration_us) { \
    work(duration_us);                          \
    ++sink;                                     \
  }
WORKER(steady)
WORKER(changed)
WORKER(for_left)
WORKER(for_right)
WORKER(early)
WORKER(late)

/* The kernel's copy of the stack ends at the first page that was never touched. */
#define ROOMY(name, bytes)                                           \
  SEPARATE static void name(void (*inner)(long), long duration_us) { \
    volatile char room[bytes];                                       \
    room[0] = 0;                                                     \
    inner(duration_us);                                              \
    sink += room[0];                                                 \
  }
ROOMY(roomy, 30000)
ROOMY(vast, 300000)

SEPARATE static void deep(int levels) {
  volatile char room[100];
  room[0] = 0;
  levels > 1 ? deep(levels - 1) : steady(200000);
  sink += room[0];
}

/* Their frames are alike, so only the return address, far from the sample, tells them apart. */
SEPARATE static void left(void) {
  vast(for_left, 700);
  ++sink;
}
SEPARATE static void right(void) {
  vast(for_right, 400);
  ++sink;
}

SEPARATE static void often(void) {
  steady(60000);
  ++sink;
}
SEPARATE static void seldom(void) {
  steady(20000);
  ++sink;
}

SEPARATE static void* helper(void* unused) {
  prctl(PR_SET_NAME, "helper");
  changed(20000);
  return unused;
}

INLINED void fault(int pages, long pause_us) {
  volatile char* page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int count = 0; count < pages; ++count) {
    sink += *page;
    madvise((void*)page, 1, MADV_DONTNEED);
    if (pause_us > 0) work(pause_us);
  }
}
SEPARATE static void few_faults(void) { fault(300, 200); }
SEPARATE static void many_faults(void) { fault(30000, 0); }

SEPARATE static void naps(void) {
  for (int count = 0; count < 20; ++count) usleep(500);
  ++sink;
}
SEPARATE static void nap(long duration_us) {
  usleep(duration_us);
  ++sink;
}

/* Takes turns with the script, through two fifos. */
SEPARATE static void await_script(void) {
  char letter = 0;
  close(open("done", O_WRONLY));
  const int fifo = open("go", O_RDONLY);
  sink += read(fifo, &letter, 1);
  close(fifo);
}

SEPARATE static void* outlive_main(void* main_thread) {
  pthread_join(*(pthread_t*)main_thread, NULL);
  await_script();
  late(30000);
  return NULL;
}

int main(int argc, char** argv) {
  static pthread_t thread;
  const char* mode = argv[argc - 1];
  if (strcmp(mode, "frames") == 0) {
    roomy(early, 200000);
    vast(late, 200000);
    deep(1500);
  } else if (strcmp(mode, "turns") == 0) {
    for (int round = 0; round < 150; ++round) left(), right();
  } else if (strcmp(mode, "callers") == 0) {
    pthread_create(&thread, NULL, helper, NULL);
    often();
    seldom();
    pthread_join(thread, NULL);
  } else if (strcmp(mode, "builds") == 0) {
    steady(30000);
    changed(CHANGED_MS * 1000L);
  } else if (strcmp(mode, "faults") == 0) {
    few_faults();
    many_faults();
  } else if (strcmp(mode, "waits") == 0) {
    naps();
    roomy(nap, 600000);
  } else if (strcmp(mode, "phases") == 0) {
    early(20000);
    await_script();
    changed(100000);
    await_script();
    late(100000);
  } else if (strcmp(mode, "orphan") == 0) {
    pthread_t other;
    thread = pthread_self();
    pthread_create(&other, NULL, outlive_main, &thread);
    pthread_exit(NULL);
  }
  return 0;
}
