/* For exports_test.sh, which knows these line numbers. Two threads spend their time on line 8. */
#include <pthread.h>
#include <sys/prctl.h>

static volatile unsigned sink;

__attribute__((always_inline)) static inline void lookup(unsigned key) {
  for (unsigned step = 0; step < 1000; ++step) sink += key;
}

__attribute__((noinline)) static void* serve(void* name) {
  prctl(PR_SET_NAME, name);
  for (unsigned key = 0; key < ROUNDS; ++key) lookup(key);
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, serve, "a\"<b>\\\xff");
  serve("first");
  return pthread_join(other, 0);
}
