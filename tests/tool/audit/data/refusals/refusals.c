/* Compat code that does the native work, but lets in more. And longs that are hard to see. */
#include <linux/capability.h>
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#include <linux/user_namespace.h>

#include "refusals.h"

struct dial32 { compat_long_t level; u32 flags; u32 reserved[2]; };

#define NARROW(number) _IOW('r', _IOC_NR(number), struct dial32)

static long level;
static u32 flags;
static bool is_busy;
static u8 raw[16];

static long turn(const struct dial *dial)
{
	if (dial->flags > 15)
		return -EINVAL;
	is_busy = dial->flags;
	level = dial->level;
	flags = dial->flags;
	return 0;
}

static long refusals_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = (void __user *)argument;
	struct dial32 narrow;
	struct dial dial;
	u32 turns;

	switch (number) {
	case RAW_BY_LONG:
		return copy_to_user(address, raw, sizeof(long)) ? -EFAULT : 0;
	case RAW_BY_NUMBER:
		return copy_to_user(address, raw, 8) ? -EFAULT : 0;
	case RAW_ON_FIFTH_TURN:
		if (get_user(turns, (u32 __user *)address))
			return -EFAULT;
		for (u32 turn = 0; turn < turns; turn++) {
			if (turn == 4)
				return put_user(level, (long __user *)address);
		}
		return 0;
	case PICK_BY_OWN_STRIDE:
		if (in_compat_syscall())
			return get_user(level, (compat_long_t __user *)address + flags);
		return get_user(level, (long __user *)address + flags);
	case TWIN_WITHOUT_RECORD:
		if (in_compat_syscall())
			return copy_from_user(&narrow, address, sizeof(narrow)) ? -EFAULT : narrow.level & 1;
		return copy_from_user(raw, address, 1) ? -EFAULT : raw[0] & 1;
	case RAW_BY_POINTER:
		return copy_from_user(raw, address, sizeof(void *)) ? -EFAULT : 0;
	case CLEARED_BY_LONG:
		return clear_user(address, sizeof(long)) ? -EFAULT : 0;
	case SIGNED_INTO_64_BITS:
		file->f_pos += (long)argument;
		return 0;
	case DIAL_ERROR_DROPPED:
	case DIAL_ALL_TESTS:
	case DIAL_NO_PERMISSION:
	case DIAL_NO_MODE:
	case DIAL_NO_RANGE:
	case DIAL_NO_RESERVED:
	case DIAL_FLAGS_MASKED:
	case DIAL_OTHER_ERROR:
	case DIAL_NO_BUSY:
	case DIAL_NO_BUSY_RANGE:
		if (is_busy)
			return -EBUSY;
		if (!capable(CAP_SYS_ADMIN))
			return -EPERM;
		if (!(file->f_mode & FMODE_WRITE))
			return -EBADF;
		if (!argument || !file->private_data)
			return -EBADF;
		if (signal_pending(current))
			return -EINTR;
		if (copy_from_user(&dial, address, sizeof(dial)))
			return -EFAULT;
		if (dial.level > 100)
			return -ERANGE;
		if (dial.reserved[0] || dial.reserved[1])
			return -EINVAL;
		return turn(&dial);
	}
	return -ENOTTY;
}

static long refusals_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct dial32 narrow;
	struct dial dial = {};

	if (number < NARROW(DIAL_ERROR_DROPPED) || number > NARROW(DIAL_NO_BUSY_RANGE))
		return refusals_ioctl(file, number, argument);
	if (number < NARROW(DIAL_NO_BUSY) && is_busy)
		return -EBUSY;
	if (number != NARROW(DIAL_NO_PERMISSION) && !ns_capable(&init_user_ns, CAP_SYS_ADMIN))
		return number == NARROW(DIAL_OTHER_ERROR) ? -EACCES : -EPERM;
	if (number != NARROW(DIAL_NO_MODE) && !(file->f_mode & FMODE_WRITE))
		return -EBADF;
	if (copy_from_user(&narrow, compat_ptr(argument), sizeof(narrow)))
		return -EFAULT;
	if (number != NARROW(DIAL_NO_RANGE) && number != NARROW(DIAL_NO_BUSY_RANGE) && narrow.level > 100)
		return -ERANGE;
	if (number != NARROW(DIAL_NO_RESERVED) && (narrow.reserved[0] || narrow.reserved[1]))
		return -EINVAL;
	dial.level = narrow.level;
	dial.flags = number == NARROW(DIAL_FLAGS_MASKED) ? narrow.flags & 15 : narrow.flags;
	return turn(&dial) * (number != NARROW(DIAL_ERROR_DROPPED));
}

const struct file_operations refusals = {
	.unlocked_ioctl = refusals_ioctl,
	.compat_ioctl = refusals_compat_ioctl,
};

static struct miscdevice refusals_device = { .minor = MISC_DYNAMIC_MINOR, .name = "refusals", .fops = &refusals };
module_misc_device(refusals_device);
MODULE_DESCRIPTION("A driver that refuses 32-bit programs too little");
MODULE_LICENSE("Dual MIT/GPL");
