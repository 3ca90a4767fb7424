/* The C library's records that have the name of one of the kernel's, and often another layout.
   The library's functions translate between the two. `mirror` reads this on the program's ABI, to
   tell a copy of the library's record from a faulty copy of the kernel's. */

#define _GNU_SOURCE 1
#include <dirent.h>
#include <fcntl.h>
#include <mqueue.h>
#include <net/if.h>
#include <net/route.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <sys/msg.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <sys/timex.h>
#include <sys/ucontext.h>
#include <sys/un.h>
#include <termios.h>

union c_library_records {
  struct cmsghdr cmsghdr;
  struct dirent dirent;
  struct dirent64 dirent64;
  struct flock flock;
  struct flock64 flock64;
  struct ifreq ifreq;
  struct ipc_perm ipc_perm;
  struct mq_attr mq_attr;
  struct msghdr msghdr;
  struct msqid_ds msqid_ds;
  struct rlimit rlimit;
  struct rlimit64 rlimit64;
  struct rtentry rtentry;
  struct rusage rusage;
  struct sched_param sched_param;
  struct semid_ds semid_ds;
  struct shmid_ds shmid_ds;
  struct sigaction sigaction;
  struct sigevent sigevent;
  struct sockaddr_storage sockaddr_storage;
  struct stat stat;
  struct stat64 stat64;
  struct statfs statfs;
  struct statfs64 statfs64;
  struct sysinfo sysinfo;
  struct tcp_info tcp_info;
  struct termios termios;
  struct timex timex;
  siginfo_t siginfo;
  sigset_t sigset;
  ucontext_t ucontext;
};
