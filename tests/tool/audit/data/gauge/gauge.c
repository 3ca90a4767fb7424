/* With GENERATED it has the handler that 'abiparity gen compat' writes, and else only passes on. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "gauge.h"

static long level = -40;

static long gauge_serve(struct file *file, unsigned int number, void *record)
{
	struct gauge_reading *reading = record;

	switch (number) {
	case GAUGE_READ:
		reading->offset += level;
		reading->taken_at += reading->channel;
		return copy_to_user((char __user *)reading->unit, "kPa", 4) ? -EFAULT : 0;
	case GAUGE_LEVEL:
		*(long *)record = level;
		return 0;
	case GAUGE_CHANNELS:
		*(u32 *)record = 6;
		return 0;
	case GAUGE_PEAK:
		*(struct gauge_peak *)record = (struct gauge_peak){ 3, 0x700000001ULL };
		return 0;
	case GAUGE_LIMITS:
		*(struct gauge_limits *)record = (struct gauge_limits){ -100, 900 };
		return 0;
	}
	return -ENOTTY;
}

static long gauge_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	size_t size = number == GAUGE_LIMITS ? sizeof(struct gauge_limits) : _IOC_SIZE(number);
	void __user *address = (void __user *)argument;
	u64 record[4] = {};
	long result;

	if (size > sizeof(record))
		return -ENOTTY;
	if ((_IOC_DIR(number) & _IOC_WRITE) && copy_from_user(record, address, size))
		return -EFAULT;
	result = gauge_serve(file, number, record);
	return result ?: copy_to_user(address, record, size) ? -EFAULT : 0;
}

#ifdef GENERATED
#include "gauge_compat.h"
#else
#define compat_gauge_serve compat_ptr_ioctl
#endif

static const struct file_operations gauge_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = gauge_ioctl,
	.compat_ioctl = compat_gauge_serve,
};

static struct miscdevice gauge = { .minor = MISC_DYNAMIC_MINOR, .name = "gauge", .fops = &gauge_operations };
module_misc_device(gauge);
MODULE_DESCRIPTION("A gauge to test with");
MODULE_LICENSE("Dual MIT/GPL");
