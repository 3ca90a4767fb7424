/* System calls whose two entries differ only as the kernel means them to. */
#include <linux/compat.h>
#include <linux/fcntl.h>
#include <linux/syscalls.h>

#include "doors.h"

unsigned long start, limit;
int mode;
struct timespec64 deadline;
char text[64];

SYSCALL_DEFINE1(tests_address, unsigned long, address)
{
	if (address >= TASK_SIZE)
		return -EINVAL;
	start = address;
	return 0;
}

SYSCALL_DEFINE1(opens_large, int, flags) { mode = flags | (force_o_largefile() ? O_LARGEFILE : 0); return 0; }
COMPAT_SYSCALL_DEFINE1(opens_large, int, flags) { mode = flags; return 0; }

SYSCALL_DEFINE1(warns_once, int, value) { pr_warn_once("old"); mode = value; return 0; }
COMPAT_SYSCALL_DEFINE1(warns_once, int, value) { pr_warn_once("old"); mode = value; return 0; }

static long sleep(enum timespec_type type)
{
	current->restart_block.nanosleep.type = type;
	return 0;
}

SYSCALL_DEFINE1(notes_caller, int, unused) { return sleep(TT_NATIVE); }
COMPAT_SYSCALL_DEFINE1(notes_caller, int, unused) { return sleep(TT_COMPAT); }

/* It gives its answer only when a signal ends it. */
SYSCALL_DEFINE1(is_interrupted, unsigned long __user *, left) { return put_user(limit, left) ?: -EINTR; }

SYSCALL_DEFINE1(saturates, unsigned long __user *, most) { return put_user(limit, most); }
COMPAT_SYSCALL_DEFINE1(saturates, u32 __user *, most) { return put_user(limit > INT_MAX ? INT_MAX : limit, most); }

SYSCALL_DEFINE1(cuts_short, unsigned long __user *, most) { return put_user(limit, most); }
COMPAT_SYSCALL_DEFINE1(cuts_short, u32 __user *, most) { return put_user(limit > 9999 ? 9999 : limit, most); }

SYSCALL_DEFINE1(takes_size, size_t, bytes) { limit = bytes; return 0; }
COMPAT_SYSCALL_DEFINE1(takes_size, compat_ssize_t, bytes) { limit = bytes; return 0; }

SYSCALL_DEFINE2(tells_size, int, value, struct level __user *, level) { return put_user(value, &level->value); }
COMPAT_SYSCALL_DEFINE3(tells_size, int, value, compat_size_t, bytes, struct level __user *, level)
{
	return bytes != sizeof(*level) ? -EINVAL : put_user(value, &level->value);
}

/* The text begins in the record's padding. */
static long take_letter(long kind, const char __user *from, unsigned int bytes)
{
	limit = kind;
	return bytes > sizeof(text) || copy_from_user(text, from, bytes) ? -EINVAL : 0;
}

SYSCALL_DEFINE2(sends_letter, struct letter __user *, letter, unsigned int, bytes)
{
	long kind;

	return get_user(kind, &letter->kind) ?: take_letter(kind, letter->mtext, bytes);
}

COMPAT_SYSCALL_DEFINE2(sends_letter, compat_long_t __user *, letter, unsigned int, bytes)
{
	compat_long_t kind;

	return get_user(kind, letter) ?: take_letter(kind, (char __user *)(letter + 1), bytes);
}

/* The time that one side works out in place is no error. */
long ticks(void);
SYSCALL_DEFINE1(tells_time, int, unused) { return ticks(); }
COMPAT_SYSCALL_DEFINE1(tells_time, int, unused) { return limit * 2 / 5; }

/* Only 32-bit programs have these. */
SYSCALL_DEFINE1(setuid16, u16, user) { mode = user; return 0; }
SYSCALL_DEFINE1(olduname, struct span __user *, span) { return put_user(limit, &span->to); }
COMPAT_SYSCALL_DEFINE1(old_select, u32, unused) { return 0; }
