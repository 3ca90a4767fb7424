#include <linux/compat.h>
#include <linux/syscalls.h>

#include "doors.h"

loff_t position;
struct level level;

static long seek(loff_t to)
{
	if (to < 0)
		return -EINVAL;
	position = to;
	return 0;
}

SYSCALL_DEFINE1(keeps_sign, off_t, to) { return seek(to); }
COMPAT_SYSCALL_DEFINE1(keeps_sign, compat_off_t, to) { return seek(to); }

SYSCALL_DEFINE1(lets_in_negative, off_t, to) { return seek(to); }
COMPAT_SYSCALL_DEFINE1(lets_in_negative, compat_ulong_t, to) { return seek(to); }

SYSCALL_DEFINE1(stores_negative, long, step) { position = step; return 0; }
COMPAT_SYSCALL_DEFINE1(stores_negative, u32, step) { position = step; return 0; }

SYSCALL_DEFINE1(joins_halves, loff_t, to) { return seek(to); }
COMPAT_SYSCALL_DEFINE2(joins_halves, u32, low, u32, high) { return seek((u64)high << 32 | low); }

SYSCALL_DEFINE1(swaps_halves, loff_t, to) { return seek(to); }
COMPAT_SYSCALL_DEFINE2(swaps_halves, u32, high, u32, low) { return seek((u64)high << 32 | low); }

SYSCALL_DEFINE1(lacks_halves, loff_t, to) { return seek(to); }

SYSCALL_DEFINE1(takes_more, int, to) { return seek(to); }
COMPAT_SYSCALL_DEFINE3(takes_more, int, to, int, two, int, three) { return seek(to); }

SYSCALL_DEFINE2(turn, int, knob, unsigned long, with)
{
	struct query query;

	switch (knob) {
	case KNOB_LEVEL:
		return copy_from_user(&level, (void __user *)with, sizeof(level)) ? -EFAULT : 0;
	case KNOB_QUERY:
		if (copy_from_user(&query, (void __user *)with, sizeof(query)))
			return -EFAULT;
		return put_user(query.id, (u32 __user *)query.answer);
	case KNOB_ADDRESS:
		return put_user((unsigned long)position, (unsigned long __user *)with);
	case KNOB_NOTHING:
		return 0;
	}
	return -EINVAL;
}
