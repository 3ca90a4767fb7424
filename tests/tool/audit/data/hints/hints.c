/* Faults that only a hint shows: a sizeof, an offsetof, a pointer's type, or a call that fails. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "hints.h"

struct grown32 { u32 size; compat_long_t first, added; };
struct query32 { compat_ulong_t length; bool is_urgent; };

#define AS(number, type) _IOC(_IOC_DIR(number), 'h', _IOC_NR(number), sizeof(type))
#define TAKE(record) if (copy_from_user(&record, address, sizeof(record))) return -EFAULT
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)

struct probe {
	u8 bytes[256];
	u64 value;
	u32 needed, urgency;
	struct totals totals;
	void *last, *log;
	struct sample __user *later;
};

u64 latest(struct probe *probe)
{
	struct sample *last = probe->last;
	struct totals *log = probe->log;

	log[1].out = last->value;
	return probe->totals.out;
}

static int walk(struct probe *probe, const struct window *window)
{
	u8 *start = memdup_user(u64_to_user_ptr(window->address), window->length), *at;
	struct chunk *chunk;

	for (at = start; at + 200 <= start + window->length; at += chunk->length) {
		chunk = (struct chunk *)at;
		if (chunk->kind == 3)
			probe->value = ((struct totals *)(chunk + 1))->out;
	}
	return 0;
}

/* Either layout of the record, in any size from `least` on. */
#define TAKE_GROWN(probe, type, least) ({ \
	type record = {}; \
	u32 size; \
	get_user(size, (u32 __user *)address) ?: size < (least) ? -EINVAL : \
	copy_from_user(&record, address, min_t(size_t, size, sizeof(record))) ? -EFAULT : \
	((probe)->value = record.first ^ record.added, 0); })

static int add_up(struct probe *probe, void __user *address, u32 most)
{
	struct window window;
	u32 word;

	TAKE(window);
	if (most && window.length > most)
		window.length = most;
	for (u32 i = 0; i < window.length; i++) {
		if (get_user(word, (u32 __user *)u64_to_user_ptr(window.address) + i))
			return -EFAULT;
		probe->value += word;
	}
	return 0;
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
	struct slot slot;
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
	case TOLD_ON_FAILURE:
		return probe->needed ? put_user(probe->needed, (long __user *)address) ?: -EAGAIN : 0;
	case VOID_TAKEN:
		probe->last = memdup_user(address, 16);
		return 0;
	case VOID_GIVEN:
		TAKE(window);
		return copy_to_user(u64_to_user_ptr(window.address), probe->log, min(window.length, 4096U)) ? -EFAULT : 0;
	case WALK_OF_LONG:
		TAKE(window);
		return window.length > 4096 ? -E2BIG : walk(probe, &window);
	case SHORT_TAKEN:
	case SHORT_REFUSED:
		return TAKE_GROWN(probe, struct grown, offsetofend(struct grown, first));
	case COUNT_CAPPED:
		return add_up(probe, address, 0);
	case SLOT_TYPED:
	case SLOT_RAW:
		TAKE(slot);
		probe->value = number == SLOT_RAW ? slot.u.raw[1] : slot.u.totals.out;
		return 0;
	}
	return -ENOTTY;
}

static long hints_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = compat_ptr(argument);
	struct query32 narrow;
	struct query query;
	int status;

	if (number == COUNT_CAPPED)
		return add_up(file->private_data, address, 1000);
	if (number == SHORT_TAKEN || number == SHORT_REFUSED)
		return TAKE_GROWN((struct probe *)file->private_data, struct grown32,
				  number == SHORT_TAKEN ? offsetofend(struct grown32, first) : sizeof(struct grown32));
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
