/* Faults that only a hint shows: a sizeof, an offsetof, a pointer's type, or a call that fails. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/uaccess.h>

#include "hints.h"

struct query32 { compat_ulong_t length; bool is_urgent; };

#define AS(number, type) _IOC(_IOC_DIR(number), 'h', _IOC_NR(number), sizeof(type))
#define TAKE(record) if (copy_from_user(&record, address, sizeof(record))) return -EFAULT
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)

struct probe {
	u8 bytes[256];
	u64 value;
	u32 needed, urgency;
	struct totals totals;
	struct sample __user *later;
};

u64 latest(struct probe *probe)
{
	return ((struct sample *)probe->bytes)->value + probe->totals.out;
}

static int answer(struct probe *probe, struct query *query)
{
	probe->urgency = query->is_urgent;
	if (query->length >= probe->needed)
		return query->length > probe->needed;
	query->length = probe->needed;
	return -ENOSPC;
}

static long hints_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct probe *probe = file->private_data;
	void __user *address = (void __user *)argument;
	struct mailbox mailbox = {};
	struct window window;
	struct query query;
	size_t size;
	int status;

	switch (number) {
	case BYTES_BY_SIZE:
		size = sizeof(struct sample);
		return copy_from_user(probe->bytes, address, size) ? -EFAULT : 0;
	case BYTES_CLEARED:
		return clear_user(address, sizeof(struct sample)) ? -EFAULT : 0;
	case BYTES_BY_OFFSET:
		return get_user(probe->value, (u64 __user *)(address + offsetof(struct sample, value)));
	case BYTES_COUNTED:
	case BYTES_PLAIN:
		TAKE(window);
		if (window.length > 256 || (number == BYTES_COUNTED && window.length % sizeof(struct sample)))
			return -EINVAL;
		return copy_from_user(probe->bytes, u64_to_user_ptr(window.address), window.length) ? -EFAULT : 0;
	case ROOM_FILLED:
		memcpy(mailbox.data, &probe->totals, sizeof(probe->totals));
		return GIVE(mailbox);
	case ROOM_PLAIN:
		TAKE(mailbox);
		memcpy(probe->bytes, mailbox.data, sizeof(mailbox.data));
		return 0;
	case KEPT_ADDRESS:
		probe->later = address;
		return 0;
	case NEED_TOLD:
	case NEED_UNTOLD:
		TAKE(query);
		status = answer(probe, &query);
		return GIVE(query) ?: status;
	case RESULT_DROPPED:
		TAKE(query);
		return answer(probe, &query);
	}
	return -ENOTTY;
}

static long hints_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = compat_ptr(argument);
	struct query32 narrow;
	struct query query;
	int status;

	if (number != AS(NEED_TOLD, narrow) && number != AS(NEED_UNTOLD, narrow) && number != AS(RESULT_DROPPED, narrow))
		return hints_ioctl(file, number, argument);
	TAKE(narrow);
	query.length = narrow.length;
	query.is_urgent = narrow.is_urgent ? true : false;
	status = answer(file->private_data, &query);
	if (number == AS(RESULT_DROPPED, narrow))
		return min(status, 0);
	if (status < 0 && number == AS(NEED_UNTOLD, narrow))
		return status;
	narrow.length = query.length;
	return GIVE(narrow) ?: status;
}

const struct file_operations hints = {
	.unlocked_ioctl = hints_ioctl,
	.compat_ioctl = hints_compat_ioctl,
};
