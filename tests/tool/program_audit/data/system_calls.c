// Each comment that starts with an arrow says what the audit must find on its line.
#define _FILE_OFFSET_BITS 64
#define _TIME_BITS 64
#include <linux/time_types.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifndef SYS_futex_time64
#define SYS_futex_time64 SYS_futex
#endif
#define WAIT(call, word, limit) syscall(call, word, 0, 0, limit)

struct short_time {
  long tv_sec, tv_nsec;
};
static const int sleep_call = SYS_nanosleep;

void values(int fd, char *to, off_t at, uint64_t size, long any) {
  syscall(SYS_lseek, fd, at, 0);  // => error syscall-argument
  syscall(SYS_lseek, fd, (long)at, 0);
  syscall(SYS_read, fd, to, (size_t)size);
  syscall(SYS_pread64, fd, to, 1, at);    // => error syscall-argument on arm,ppc
  syscall(SYS_preadv, fd, to, 1, at);     // => error syscall-argument on ppc
  syscall(SYS_fallocate, fd, 0, at, at);  // => error syscall-argument on arm,ppc
  syscall(SYS_dup2, fd, 1ULL);            // => error syscall-argument on ppc
  syscall(any, size, 0);                  // => warning syscall-argument
}

void times(int *word, struct timespec *limit, struct short_time *old, int fd) {
  struct itimerval timer;
  struct timespec both[2];
  struct __kernel_timespec fixed;
  struct rlimit room;
  off_t offset;
  WAIT(SYS_futex, word, limit);  // => error syscall-argument
  WAIT(SYS_futex, word, old);
  WAIT(SYS_futex, word, NULL);
  WAIT(SYS_futex_time64, word, limit);
  WAIT(SYS_futex_time64, word, old);  // => error syscall-argument
  WAIT(sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex, word, limit);
  if (sizeof(time_t) == sizeof(long)) WAIT(SYS_futex, word, limit);
  syscall(sleep_call, (void *)&fixed, NULL);  // => error syscall-argument
  syscall(__NR_getitimer, 0, (long)&timer);   // => error syscall-argument
  syscall(SYS_utimensat, fd, NULL, both, 0);  // => error syscall-argument
  syscall(SYS_setrlimit, 0, &room);           // => error syscall-argument
  syscall(SYS_sendfile, fd, fd, &offset, 1);  // => error syscall-argument
  syscall(162, limit, NULL);                  // => warning syscall-argument
  syscall(SYS_prlimit64, 0, 0, &room, NULL);
  syscall(SYS_write, fd, limit, sizeof *limit);
}
