/* Differences that show no fault, each beside one that does. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "doubts.h"

#define AS(number, type) _IOC(_IOC_DIR(number), 'd', _IOC_NR(number), sizeof(type))
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)
#define QUOTA_INFINITY 0xffffffff

struct script { unsigned long words[64]; };

struct desk {
	unsigned long limit, wrap, length;
	struct script *script;
	struct label label;
	struct letter letter;
	struct notice notice;
};

void post(struct desk *desk, const struct letter *asked)
{
	desk->letter.u.out.size = asked->u.in.size;
	desk->notice.u.up.since = asked->u.in.cookie;
	desk->notice.u.down.size = 0;
}

static int load_script(struct desk *desk, void __user *address)
{
	struct script *script = kzalloc(sizeof(*script), GFP_KERNEL);
	struct pairs list;
	struct pair *first;

	if (copy_from_user(&list, address, sizeof(list)))
		return -EFAULT;
	if (list.count > 64)
		return -E2BIG;
	first = (struct pair *)(unsigned long)list.address;
	desk->script = script;
	return copy_from_user(script->words, (void __user *)first, sizeof(*first) * list.count) ? -EFAULT : 0;
}

/* A label has as many bytes as the record that points to it, on 64 bits. */
static int set_label(struct desk *desk, const char __user *text, u32 length)
{
	if (length > sizeof(struct label) || length < 8)
		return -EINVAL;
	return copy_from_user(&desk->label, text, length) ? -EFAULT : 0;
}

static long doubts_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct desk *desk = file->private_data;
	void __user *address = (void __user *)argument;
	struct ring ring = {desk->wrap};
	struct labelled labelled;

	switch (number) {
	case LIMIT_WIDENED:
	case LIMIT_DROPPED:
		return get_user(desk->limit, (unsigned long __user *)address);
	case PAIRS_IN_LONGS:
		return load_script(desk, address);
	case ARM_ONLY_TAKEN:
		return GIVE(desk->letter);
	case ARM_FILLED:
		return GIVE(desk->notice);
	case SIZE_BY_CHANCE:
		if (copy_from_user(&labelled, address, sizeof(labelled)))
			return -EFAULT;
		return set_label(desk, (char __user *)labelled.text, labelled.length);
	case WRAP_ANEW:
	case WRAP_CUT:
		return desk->length ? GIVE(ring) : -EBADFD;
	}
	return -ENOTTY;
}

static long doubts_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct desk *desk = file->private_data;
	u32 __user *address = compat_ptr(argument);
	u32 word, length;

	switch (number) {
	case AS(LIMIT_WIDENED, u32):
		if (get_user(word, address))
			return -EFAULT;
		desk->limit = word == U32_MAX ? ULONG_MAX : word;
		return 0;
	case AS(LIMIT_DROPPED, u32):
		if (get_user(word, address))
			return -EFAULT;
		desk->limit = word == QUOTA_INFINITY ? 0 : word;
		return 0;
	case AS(SIZE_BY_CHANCE, u32[2]):
		if (get_user(word, address) || get_user(length, address + 1))
			return -EFAULT;
		return set_label(desk, compat_ptr(word), length);
	case AS(WRAP_ANEW, u32):
		word = desk->length;
		if (desk->length < INT_MAX / 2)
			word *= 2;
		return put_user(word, address);
	case AS(WRAP_CUT, u32):
		return put_user(desk->wrap & 0xffff, address);
	}
	return doubts_ioctl(file, number, argument);
}

const struct file_operations doubts = {
	.unlocked_ioctl = doubts_ioctl,
	.compat_ioctl = doubts_compat_ioctl,
};
