/* Records that reach the program, or come from it, by way of plain bytes. */
#include <linux/fs.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "packer.h"

#define TAKE(value) (copy_from_user(&value, address, sizeof(value)) ? -EFAULT : 0)
#define GIVE(value) (copy_to_user(address, &value, sizeof(value)) ? -EFAULT : 0)

struct packer {
	struct order order, orders[2], *next;
	struct label label;
	unsigned long total, words[4];
	u32 at;
	u8 answer[64], text[64];
};

u32 shelf_of(struct packer *packer)
{
	return packer->order.shelf;
}

static long packer_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct packer *packer = file->private_data;
	void __user *address = (void __user *)argument;
	struct order fresh = { .shelf = packer->at };
	const void *start = &packer->order;
	struct parcel parcel = {};
	u8 bytes[64] = {}, spare[64], stages[8][64];

	switch (number) {
	case FROM_LOCAL:
		memcpy(bytes, &fresh, sizeof(fresh));
		return GIVE(bytes);
	case FROM_STATE:
		memcpy(bytes, &packer->order, sizeof(packer->order));
		return GIVE(bytes);
	case FROM_POINTER:
		memcpy(bytes + 8, packer->next, sizeof(*packer->next));
		return GIVE(bytes);
	case FROM_ARRAY:
		memcpy(bytes, packer->orders, sizeof(packer->orders));
		return GIVE(bytes);
	case FROM_LONG:
		memcpy(bytes, &packer->total, sizeof(packer->total));
		return GIVE(bytes);
	case WITHIN_STATE:
		memcpy(packer->answer, &packer->order, sizeof(packer->order));
		return GIVE(packer->answer);
	case THREE_COPIES:
		memcpy(stages[0], &packer->order, sizeof(packer->order));
		memcpy(spare, stages[0], sizeof(spare));
		memcpy(bytes, spare, sizeof(bytes));
		return GIVE(bytes);
	case INTO_STATE:
		return TAKE(bytes) ?: (memcpy(&packer->order, bytes, sizeof(packer->order)), 0);
	case LESSER_LENGTH:
		memcpy(bytes, &packer->order, min_t(u32, packer->at, sizeof(packer->order)));
		return GIVE(bytes);
	case LAST_TURN:
		for (int turn = 0; turn < 5; turn++, address += sizeof(bytes)) {
			if (turn < 4)
				memcpy(bytes, packer->text, sizeof(bytes));
			else
				memcpy(bytes, &packer->order, sizeof(packer->order));
			if (GIVE(bytes))
				return -EFAULT;
		}
		return 0;
	case AT_ANY_PLACE:
		memcpy(bytes + (packer->at & 24), &packer->order, sizeof(packer->order));
		return GIVE(bytes);
	case FROM_ANY_PLACE:
		return copy_to_user(address, (char *)packer->next + (packer->at & 15), 9) ? -EFAULT : 0;
	case FIRST_PART:
		memcpy(bytes, &packer->order, offsetofend(struct order, shelf));
		return GIVE(bytes);
	case FROM_A_MEMBER_ON:
		memcpy(bytes, &packer->order.amount, 12);
		return GIVE(bytes);
	case BYTE_BY_BYTE:
		for (int i = 0; i < sizeof(packer->order); i++)
			bytes[i] = ((u8 *)&packer->order)[i];
		return GIVE(bytes);
	case WORD_BY_WORD:
		for (int i = 0; i < sizeof(packer->order) / 4; i++)
			if (get_user(((u32 *)&packer->order)[i], (u32 __user *)address + i))
				return -EFAULT;
		return 0;
	case BY_OTHER_CODE:
		memcpy_and_pad(bytes, sizeof(bytes), &packer->order, sizeof(packer->order), 0);
		return GIVE(bytes);
	case MANY_COPIES:
		memcpy(stages[0], &packer->order, sizeof(packer->order));
		for (int i = 1; i < 8; i++)
			memcpy(stages[i], stages[i - 1], sizeof(stages[i]));
		return GIVE(stages[7]);
	case FIXED_RECORD:
		memcpy(bytes, &packer->label, sizeof(packer->label));
		return GIVE(bytes);
	case BITMAP:
		memcpy(bytes, packer->words, 16);
		return GIVE(bytes);
	case AFTER_A_RECORD:
		return copy_to_user(address, (char *)packer->next + sizeof(*packer->next), 40) ? -EFAULT : 0;
	case AFTER_A_WALK:
		packer->next = (struct order *)((char *)packer->next + packer->at);
		return GIVE(packer->text);
	case ONLY_CLEARED:
		memset(&packer->order, 0, sizeof(packer->order));
		memcpy(packer->orders, packer->next, sizeof(*packer->next));
		return GIVE(packer->text);
	case INTO_A_MEMBER:
		memcpy(parcel.bytes + (packer->at & 24), &packer->order, sizeof(packer->order));
		return GIVE(parcel);
	case BY_VOID_POINTER:
		memcpy(bytes + (packer->at & 24), start, 24);
		return GIVE(bytes);
	case COMPARED:
		return TAKE(bytes) ?: memcmp(bytes, &packer->order, sizeof(packer->order)) ? -ENOENT : 0;
	case SUM_IN_A_LOOP:
		for (int i = 0; i < sizeof(*packer->next); i++)
			bytes[i] = *((u8 *)packer->next + i);
		return GIVE(bytes);
	}
	return -ENOTTY;
}

const struct file_operations packer = {
	.unlocked_ioctl = packer_ioctl,
	.compat_ioctl = packer_ioctl,
};
