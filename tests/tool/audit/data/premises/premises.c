/* Sound handlers that are hard to prove, and beside them faults that no premise may hide. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <linux/wait.h>

#include "premises.h"

struct gate32 { compat_long_t level; u32 number; };
struct note32 { u32 tag; union { compat_long_t value; u32 code; } u; };
union turn32 { struct { compat_long_t wanted; } asked; struct { compat_long_t first, second; } told; };

#define AS(number, type) _IOC(_IOC_DIR(number), 'p', _IOC_NR(number), sizeof(type))
#define TAKE(record) if (copy_from_user(&record, address, sizeof(record))) return -EFAULT
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)

struct link { u32 kind, value; };
struct line { u32 kind; long value; };

struct client {
	int number;
	u32 events, last;
	long level, first, second;
	ssize_t room;
	void *buffer;
	struct link *link;
	struct page_of_text page;
	struct line log[4];
	wait_queue_head_t queue;
	int (*annotate)(struct note *note);
	int (*tell)(long level);
};

struct client *clients[32];

static struct client *find_client(int number)
{
	return number < 0 || number >= 32 ? NULL : clients[number];
}

static int wait_for_event(struct client *client)
{
	u32 before = client->events;

	return wait_event_interruptible(client->queue, client->events != before);
}

static int set_gate(struct client *client, const struct gate *gate)
{
	client->level = gate->level;
	client->last = gate->number;
	return 0;
}

static int resize(struct client *client, unsigned long size)
{
	client->buffer = vmalloc(size);
	client->room = size;
	return 0;
}

static void take_turn(struct client *client, union turn *turn)
{
	client->level = turn->asked.wanted;
	if (client->events) {
		turn->told.first = client->first;
		turn->told.second = client->second;
	}
}

static int link_either(struct client *client, u32 kind)
{
	struct link *link;

	if (kind) {
		link = kzalloc(sizeof(*link), GFP_KERNEL);
		link->kind = kind;
	} else {
		link = kzalloc(sizeof(*link), GFP_KERNEL);
		link->value = 7;
	}
	client->link = link;
	return 0;
}

static long premises_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct client *client = file->private_data;
	void __user *address = (void __user *)argument;
	struct gate gate = {};
	struct note note;
	union turn turn;
	u32 word;
	int status;

	switch (number) {
	case WAIT_PLAIN:
		TAKE(word);
		return wait_for_event(client);
	case WAIT_THEN_COPY:
		status = wait_for_event(client);
		if (status)
			return status;
		gate.number = client->last;
		return GIVE(gate);
	case FIND_SELF:
	case FIND_SELF_LOST:
		TAKE(gate);
		return set_gate(client, &gate);
	case TAG_KEPT:
	case TAG_ARM_LOST:
		TAKE(note);
		if (note.tag == 1)
			client->level = note.u.value;
		else
			client->last = note.u.code;
		return client->annotate(&note) ?: GIVE(note);
	case TEXT_GUARDED:
		return GIVE(client->page);
	case ROOM_BY_VALUE:
		return resize(client, argument);
	case STATUS_PASSED:
		TAKE(gate);
		status = client->tell(gate.level);
		return status < 0 ? status : 0;
	case TURN_WHOLE:
	case TURN_LOST:
		TAKE(turn);
		take_turn(client, &turn);
		return GIVE(turn);
	case LOG_OWN_TYPE:
		return copy_to_user(address, client->log, client->last % 4 * sizeof(struct line)) ? -EFAULT : 0;
	case SIZE_BOUNDED:
		return put_user(client->room, (unsigned long __user *)address);
	case ID_OR_ERROR:
		status = client->tell(0);
		if (!status)
			status = -ESRCH;
		return status;
	case LINK_EITHER:
		TAKE(word);
		return link_either(client, word);
	}
	return -ENOTTY;
}

static long convert_note(struct client *client, void __user *address, bool is_whole)
{
	struct note32 narrow;
	struct note note = {};
	int status;

	TAKE(narrow);
	note.tag = narrow.tag;
	if (note.tag == 1)
		client->level = note.u.value = narrow.u.value;
	else
		client->last = note.u.code = narrow.u.code;
	status = client->annotate(&note);
	if (status)
		return status;
	narrow.tag = note.tag;
	if (note.tag != 1)
		narrow.u.code = note.u.code;
	else if (is_whole)
		narrow.u.value = note.u.value;
	return GIVE(narrow);
}

static long premises_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct client *client = file->private_data;
	void __user *address = compat_ptr(argument);
	struct gate32 narrow;
	struct gate gate = {};
	union turn32 turn32;
	union turn turn = {};

	if (!client)
		return -ENXIO;
	switch (number) {
	case AS(FIND_SELF, struct gate32):
	case AS(FIND_SELF_LOST, struct gate32):
		TAKE(narrow);
		gate.level = narrow.level;
		if (number == AS(FIND_SELF, struct gate32))
			gate.number = narrow.number;
		client = find_client(client->number);
		return client ? set_gate(client, &gate) : -ENXIO;
	case AS(SIZE_BOUNDED, u32):
		return (size_t)client->room > UINT_MAX ? -EFBIG : put_user(client->room, (u32 __user *)address);
	case AS(TAG_KEPT, struct note32):
		return convert_note(client, address, true);
	case AS(TAG_ARM_LOST, struct note32):
		return convert_note(client, address, false);
	case AS(STATUS_PASSED, struct gate32):
		TAKE(narrow);
		return client->tell(narrow.level);
	case AS(TURN_WHOLE, union turn32):
	case AS(TURN_LOST, union turn32):
		TAKE(turn32);
		turn.asked.wanted = turn32.asked.wanted;
		take_turn(client, &turn);
		turn32.told.first = turn.told.first;
		turn32.told.second = number == AS(TURN_WHOLE, union turn32) ? turn.told.second : 1;
		return GIVE(turn32);
	}
	return premises_ioctl(file, number, argument);
}

const struct file_operations premises = {
	.unlocked_ioctl = premises_ioctl,
	.compat_ioctl = premises_compat_ioctl,
};
