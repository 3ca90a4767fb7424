/* A program whose every stack is known, for the tests of unwinding. usage: call_tree ROUNDS
 *   main or worker > outer > outer > outer > middle > in_library > tiny > leaf
 * A signal may interrupt that anywhere with on_signal > tiny > leaf. The functions are short, so
 * that many samples fall in prologues and epilogues. */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

unsigned in_library(unsigned (*callback)(unsigned), unsigned value);

static volatile unsigned sink;

SEPARATE unsigned leaf(unsigned value) {
  for (unsigned step = value % 4; step < 6; ++step) value = value * 33 + sink;
  return value;
}

SEPARATE unsigned tiny(unsigned value) {
  volatile double scaled[3] = {value, 2.5, 0};
  if (value % 16 == 0) return value + 1;
  scaled[2] = scaled[0] * scaled[1] + leaf(value);
  return leaf(value + 1) + (scaled[2] > 0);
}

/* Its frame has no fixed size, and it calls the C library and the vDSO. */
SEPARATE unsigned middle(unsigned value) {
  unsigned char fixed[64];
  const size_t size = 64 + (value % 2 ? value % 512 : 0);
  unsigned char* room = size > sizeof fixed ? alloca(size) : fixed;
  struct timespec now;
  memset(room, (int)value, size);
  for (int call = 0; call < 8; ++call) value += in_library(tiny, value + room[value % 64]);
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return value + 1;
}

SEPARATE unsigned outer(unsigned value, int depth) {
  volatile unsigned large[160];
  large[value % 160] = depth > 1 ? outer(value, depth - 1) : middle(value);
  return large[value % 160] + 1;
}

SEPARATE void on_signal(int number) {
  for (unsigned call = 0; call < 10000; ++call) sink = tiny(call + number) % 2;
  /* Set anew each time, so that the rest of the program runs however slow the machine is. */
  const struct itimerval soon = {{0, 0}, {0, 4000}};
  setitimer(ITIMER_PROF, &soon, NULL); /* NOLINT(bugprone-signal-handler): a bare system call. */
}

SEPARATE void* worker(void* rounds) {
  for (long round = 0; round < *(long*)rounds; ++round) sink = outer(round, 3) % 2;
  return NULL;
}

int main(int argc, char** argv) {
  long rounds = argc > 1 ? atol(argv[1]) : 0;
  /* The kernel builds another kind of frame with SA_SIGINFO. */
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_SIGINFO};
  pthread_t thread;
  sigaction(SIGPROF, &action, NULL);
  for (int count = 0; count < 20; ++count) raise(SIGPROF);
  pthread_create(&thread, NULL, worker, &rounds);
  pthread_join(thread, NULL);
  signal(SIGPROF, on_signal);
  for (long round = 0; round < rounds; ++round) sink = outer(round, 3) % 2;
  exit(0);
}
