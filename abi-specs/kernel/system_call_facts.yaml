# What the code of a system call does not say.
#
# ending, native, own  a 32-bit entry whose name ends so is defined to take the record `own` where the
#                      native one takes `native`. Without `own`, the native entry only declares its
#                      pointer so, and takes other records.
# machine-state        the calls and sub-commands that move a processor's registers or words. Where a
#                      32-bit program has its own entry for one, that is meant to differ: `unknown`.
# gathers              the entries that only unpack another call's arguments, and that no 64-bit
#                      program has: `unknown`. The calls behind them have their own verdicts.
# marked               the calls in whose `flags` the kernel keeps the top bit for itself
# notes                the types in which the kernel only notes which kind of program called
# widths               the members that say, for later calls, whether their program has 32 bits

- {ending: "32", native: struct __kernel_timespec, own: struct old_timespec32}
- {ending: getevents, native: struct __kernel_timespec, own: struct old_timespec32}
- {ending: "32", native: struct __kernel_itimerspec, own: struct old_itimerspec32}
- {ending: "32", native: struct __kernel_timex, own: struct old_timex32}
- {ending: "64", native: struct flock, own: struct compat_flock64}
- {ending: "64", native: struct stat, own: struct stat64}
- {ending: "64", native: struct statfs, own: struct compat_statfs64}
- {ending: msgctl, native: struct msqid_ds}
- {ending: shmctl, native: struct shmid_ds}
- {ending: semctl, native: struct semid_ds}

- machine-state: [rt_sigreturn, PTRACE_PEEKUSR, PTRACE_POKEUSR, PTRACE_GETREGS, PTRACE_SETREGS,
                  PTRACE_GETFPREGS, PTRACE_SETFPREGS, PTRACE_PEEKTEXT, PTRACE_PEEKDATA,
                  PTRACE_POKETEXT, PTRACE_POKEDATA]
- gathers: [sys_socketcall, sys_ipc]
- marked: [sys_sendmsg, sys_sendmmsg, sys_recvmsg, sys_recvmmsg]
- notes: [enum timespec_type]
- widths: ["io_uring_types.h:compat"]
