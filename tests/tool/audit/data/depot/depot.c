/* What the program means shows only in other code, in a typedef, or on a path for negative numbers. */
#include <asm/local.h>
#include <linux/fs.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "depot.h"

#define TAKE(buffer) (copy_from_user(buffer, address, sizeof(struct parcel)) ? -EFAULT : 0)
#define GIVE(value) (copy_to_user(address, &value, sizeof(value)) ? -EFAULT : 0)
#define GIVE_LONGS(count) (copy_to_user(address, depot->words, count * sizeof(long)) ? -EFAULT : 0)

struct depot {
	u8 orders[32], labels[32], answer[32], mail[32], mixed[32], scratch[32], owner[8];
	void *heap;
	atomic_long_t served;
	atomic64_t weight;
	local_t waiting;
	u64 total;
	__kernel_uid_t user, users[4];
	struct slot slot;
	DECLARE_BITMAP(full, 64);
	DECLARE_BITMAP(half, 96);
	unsigned long *words;
};

static u8 inbox[32];

static u32 parse(const void *bytes)
{
	const struct order *order = bytes;

	return order->shelf;
}

void work(struct depot *depot)
{
	struct order order;

	memcpy(&order, depot->heap, sizeof(order));
	((struct order *)depot->answer)->shelf = order.shelf;
	depot->total = ((struct order *)depot->orders)->amount + ((struct label *)depot->labels)->code +
		       ((struct order *)inbox)->shelf + parse(depot->mail);
	depot->total += ((struct owner *)depot->owner)->shelf;
	if (((struct label *)depot->mixed)->kind)
		depot->total += ((struct order *)depot->mixed)->shelf;
}

static long depot_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct depot *depot = file->private_data;
	void __user *address = (void __user *)argument;
	u8 bytes[32];

	switch (number) {
	case ARRAY_READ_LATER:
		return TAKE(depot->orders);
	case ARRAY_OF_FIXED:
		return TAKE(depot->labels);
	case ARRAY_BY_WAY_OF:
		return TAKE(bytes) ?: (memcpy(depot->orders, bytes, sizeof(bytes)), 0);
	case ARRAY_FILLED_BEFORE:
		return GIVE(depot->answer);
	case HEAP_COPIED_LATER:
		return TAKE(depot->heap);
	case GLOBAL_READ_LATER:
		return TAKE(inbox);
	case HANDED_TO_PARSER:
		return TAKE(depot->mail);
	case ONE_OF_TWO_RECORDS:
		return TAKE(depot->mixed);
	case FOR_NEXT_CALL:
		return TAKE(depot->scratch);
	case NEXT_CALL:
		depot->total = ((struct order *)depot->scratch)->shelf;
		return 0;
	case SCRATCH_OF_FIXED:
		if (copy_from_user(depot->scratch, address, sizeof(struct label)))
			return -EFAULT;
		depot->total = ((struct label *)depot->scratch)->code;
		return 0;
	case ATOMIC_LONG:
		return GIVE(depot->served);
	case ATOMIC_WITHIN:
		return GIVE(depot->waiting);
	case ATOMIC_64:
		return GIVE(depot->weight);
	case ERROR_RANGE:
		depot->total = IS_ERR_VALUE(argument);
		return 0;
	case ONLY_MINUS_ONE:
		return argument == -1UL ? depot->total = 0 : -EINVAL;
	case ONLY_NEGATIVE:
		return (long)argument < 0 ? depot->total = 0 : -EINVAL;
	case OVERFLOW_GUARD:
		if (argument > ULONG_MAX - 24)
			return -EINVAL;
		depot->total = argument + 24;
		return 0;
	case ONE_USER:
		return GIVE(depot->user);
	case FOUR_USERS:
		return GIVE(depot->users);
	case OWNER_READ_LATER:
		return copy_from_user(depot->owner, address, 8) ? -EFAULT : 0;
	case CHOSEN_TYPEDEF:
		return GIVE(depot->slot);
	case BITS_FILL_LONGS:
		return GIVE(depot->full);
	case BITS_LEAVE_HALF:
		return GIVE(depot->half);
	case BITS_ON_HEAP:
		return GIVE_LONGS(BITS_TO_LONGS(128));
	case HALF_ON_HEAP:
		return GIVE_LONGS(BITS_TO_LONGS(96));
	case LONGS_ON_HEAP:
		return GIVE_LONGS(2);
	}
	return -ENOTTY;
}

const struct file_operations depot = {
	.unlocked_ioctl = depot_ioctl,
	.compat_ioctl = depot_ioctl,
};
