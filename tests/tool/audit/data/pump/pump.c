// SPDX-License-Identifier: MIT
/* Each ioctl is broken for 32-bit programs in another way, and so is write(). */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "pump.h"

static struct pump_totals totals = { 3, 5000000000ULL, { { -7, 1 }, { 9, 2 } } };
static struct pump_wear wear = { 77 };
static struct pump_curve curve;
static long flow = -40;

static long pump_plan(void __user *argp)
{
	struct pump_stroke strokes[2];
	struct pump_plan plan;

	if (copy_from_user(&plan, argp, sizeof(plan)))
		return -EFAULT;
	if (plan.count != 1 && plan.count != 2)
		return -E2BIG;
	if (copy_from_user(strokes, plan.strokes, plan.count * sizeof(*strokes)))
		return -EFAULT;
	return strokes[plan.count - 1].valve;
}

static long pump_queue(void __user *argp)
{
	struct pump_plan *plan = memdup_user(argp, sizeof(*plan));
	long count;

	if (IS_ERR(plan))
		return PTR_ERR(plan);
	count = plan->count & 0xff;
	kfree(plan);
	return count;
}

static long pump_limit(const struct pump_limit *limit)
{
	return (limit->least > 0) + (limit->most & 6);
}

static long pump_trim(const struct pump_trim *trim)
{
	return trim->by < 0 ? 1 : 2;
}

static long pump_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	void __user *argp = (void __user *)arg;
	struct pump_limit limit;
	struct pump_pause pause;
	struct pump_trim trim;
	struct pump_seal seal;

	switch (cmd) {
	case PUMP_STOP:
		return 0;
	case PUMP_TOTALS:
		return copy_to_user(argp, &totals, sizeof(totals)) ? -EFAULT : 0;
	case PUMP_PLAN:
		return pump_plan(argp);
	case PUMP_QUEUE:
		return pump_queue(argp);
	case PUMP_CURVE:
		return copy_from_user(&curve, argp, sizeof(curve)) ? -EFAULT : curve.points[99] < 0;
	case PUMP_FLOW:
		return put_user(flow, (long __user *)argp);
	case PUMP_NUDGE:
		return (long)arg < 0 ? 1 : 2;
	case PUMP_LIMIT:
		return copy_from_user(&limit, argp, sizeof(limit)) ? -EFAULT : pump_limit(&limit);
	case PUMP_TRIM:
		return copy_from_user(&trim, argp, sizeof(trim)) ? -EFAULT : pump_trim(&trim);
	case PUMP_WEAR:
		return copy_to_user(argp, &wear, sizeof(wear)) ? -EFAULT : 0;
	case PUMP_PAUSE:
		if (copy_from_user(&pause, argp, sizeof(pause)))
			return -EFAULT;
		return pause.length.tv_sec > 0 ? pause.valve & 1 : 2;
	case PUMP_SEAL:
		return copy_from_user(&seal, argp, sizeof(seal)) ? -EFAULT : seal.pressure & 0xff;
	}
	return -ENOTTY;
}

static ssize_t pump_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct pump_stroke stroke;

	if (count != sizeof(stroke))
		return -EINVAL;
	if (copy_from_user(&stroke, buf, sizeof(stroke)))
		return -EFAULT;
	totals.last[0].volume = stroke.volume;
	return sizeof(stroke);
}

#ifdef CONFIG_COMPAT
struct pump_limit32 {
	compat_long_t least;
	u32 most;
};

struct pump_trim32 {
	compat_ulong_t by;
};

#define PUMP_LIMIT32 _IOW('P', 7, struct pump_limit32)
#define PUMP_TRIM32 _IOW('P', 8, struct pump_trim32)
#define PUMP_WEAR32 _IOW('P', 9, compat_ulong_t)

static long pump_compat_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	void __user *argp = compat_ptr(arg);
	struct pump_limit32 limit32;
	struct pump_limit limit = {};
	struct pump_trim32 trim32;
	struct pump_trim trim;

	switch (cmd) {
	case PUMP_QUEUE:
	case PUMP_NUDGE:
		return pump_ioctl(file, cmd, (unsigned long)argp);
	case PUMP_LIMIT32:
		if (copy_from_user(&limit32, argp, sizeof(limit32)))
			return -EFAULT;
		limit.least = limit32.least;
		return pump_limit(&limit);
	case PUMP_TRIM32:
		if (copy_from_user(&trim32, argp, sizeof(trim32)))
			return -EFAULT;
		trim.by = trim32.by;
		return pump_trim(&trim);
	case PUMP_WEAR32:
		return put_user(wear.hours, (compat_ulong_t __user *)argp);
	}
	return -ENOIOCTLCMD;
}
#endif

static const struct file_operations pump_fops = {
	.owner = THIS_MODULE,
	.write = pump_write,
	.unlocked_ioctl = pump_ioctl,
#ifdef CONFIG_COMPAT
	.compat_ioctl = pump_compat_ioctl,
#endif
};

static struct miscdevice pump_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pump",
	.fops = &pump_fops,
};
module_misc_device(pump_device);
MODULE_DESCRIPTION("A driver that 32-bit programs cannot use");
MODULE_LICENSE("Dual MIT/GPL");
