/* Ways in which a call gets to its work, or does not. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/uio.h>

#include "routes.h"

#define TAKE(record) if (copy_from_user(&record, address, sizeof(record))) return -EFAULT
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)
#define HANDLER(name) static long name(struct file *file, unsigned int number, unsigned long argument)

struct span32 { compat_long_t from; u32 kind; };
struct job { struct list_head link; struct span span; };
struct { long sum; u64 wide; size_t size; struct span span; mask_t mask; struct list_head jobs; unsigned int last; bool is_32; } device;

static long take_flat(void __user *address)
{
	struct flat flat;

	TAKE(flat);
	device.sum = flat.a + flat.b;
	return 0;
}

static long take_span(void __user *address, bool is_32)
{
	struct span32 twin;
	struct span span;

	if (is_32) {
		TAKE(twin);
		span = (struct span){ twin.from, twin.kind };
	} else {
		TAKE(span);
	}
	device.sum = span.from + span.kind;
	return 0;
}

HANDLER(late_ioctl)
{
	if (number == LATE_FLAT)
		return take_flat((void __user *)argument);
	return number == LATE_SPAN ? take_span((void __user *)argument, false) : -ENOTTY;
}

struct file_operations late;
void fill_late(void) { late.unlocked_ioctl = late_ioctl; }
void finish_late(void) { late.compat_ioctl = compat_ptr_ioctl; }

HANDLER(unset_ioctl) { return number == UNSET_FLAT ? take_flat((void __user *)argument) : -ENOTTY; }
const struct file_operations unset = {
	.unlocked_ioctl = unset_ioctl,
#ifdef CONFIG_COMPATIBLE
	.compat_ioctl = compat_ptr_ioctl,
#endif
};

HANDLER(nulled_ioctl) { return number == NULLED_FLAT ? take_flat((void __user *)argument) : -ENOTTY; }
const struct file_operations nulled = { .unlocked_ioctl = &nulled_ioctl, .compat_ioctl = NULL };

HANDLER(barred_ioctl) { return number == BARRED_FLAT ? take_flat((void __user *)argument) : -ENOTTY; }
HANDLER(barred_compat_ioctl) { return -ENOIOCTLCMD; }
const struct file_operations barred = { .unlocked_ioctl = barred_ioctl, .compat_ioctl = barred_compat_ioctl };

static long on_flat(void *record) { return device.sum = ((struct flat *)record)->b, 0; }
static long on_stamp(void *record) { return device.wide = ((struct stamp *)record)->when, 0; }
static long on_out(void *record) { return ((struct stamp *)record)->when = device.wide, 0; }
static long on_pair(void *record) { return device.wide = ((struct pair *)record)->items[1].id, 0; }
#define ENTRY(name, serve) [_IOC_NR(name) - _IOC_NR(ENTRY_FLAT)] = serve
static long (*const entries[])(void *) = {
	ENTRY(ENTRY_FLAT, on_flat), ENTRY(ENTRY_STAMP, on_stamp), ENTRY(ENTRY_OUT, on_out), ENTRY(ENTRY_PAIR, on_pair),
};

HANDLER(entry_ioctl)
{
	unsigned int index = _IOC_NR(number) - _IOC_NR(ENTRY_FLAT);
	char room[64] = {};
	long result;

	if (_IOC_TYPE(number) != 'r' || index >= ARRAY_SIZE(entries) || _IOC_SIZE(number) > sizeof(room))
		return -ENOTTY;
	if (_IOC_DIR(number) & _IOC_WRITE && copy_from_user(room, (void __user *)argument, _IOC_SIZE(number)))
		return -EFAULT;
	result = entries[index](room);
	if (_IOC_DIR(number) & _IOC_READ && copy_to_user((void __user *)argument, room, _IOC_SIZE(number)))
		return -EFAULT;
	return result;
}
const struct file_operations entry = { .unlocked_ioctl = entry_ioctl, .compat_ioctl = entry_ioctl };

static long plain(unsigned int number, void __user *address, bool is_32)
{
	struct stamp __user *stamp = address;
	struct timed timed = { device.sum, device.size };
	struct named named;
	struct job *job;
	char __user *name;
	char text[8];

	switch (number) {
	case PLAIN_LONG:
		return put_user(device.sum, (long __user *)address);
	case PLAIN_INT:
		return put_user(device.sum, (int __user *)address);
	case PLAIN_TIMED:
		return GIVE(timed);
	case PLAIN_NAMED:
		TAKE(named);
		return strncpy_from_user(text, (char __user *)named.name, 8) < 0 ? -EFAULT : 0;
	case PLAIN_MASK:
		return GIVE(device.mask);
	case PLAIN_MEMBER:
		return get_user(device.wide, &stamp->when);
	case PLAIN_FIRST:
		return get_user(device.last, &stamp->kind);
	case PLAIN_SIZE:
		return GIVE(device.size);
	case PLAIN_POINTER:
		return get_user(name, (char __user *__user *)address) ?: put_user('x', name);
	case PLAIN_U64:
		return GIVE(device.wide);
	case PLAIN_QUEUED:
		job = kzalloc(sizeof(*job), GFP_KERNEL);
		TAKE(job->span);
		list_add(&job->link, &device.jobs);
		return 0;
	case PLAIN_STATE:
		return GIVE(device.span);
	case PLAIN_INTO:
		TAKE(device.span);
		return 0;
	case PLAIN_ASKS:
		return take_span(address, in_compat_syscall());
	case PLAIN_INVERTED:
		return take_span(address, false && in_compat_syscall());
	case PLAIN_FLAGGED:
		return take_span(address, is_32);
	}
	return -ENOTTY;
}
HANDLER(plain_ioctl) { return plain(number, (void __user *)argument, false); }
HANDLER(plain_compat_ioctl) { return plain(number, compat_ptr(argument), true); }
const struct file_operations plains = { .unlocked_ioctl = plain_ioctl, .compat_ioctl = plain_compat_ioctl };

static long take_buffer(unsigned int number, void __user *address)
{
	struct iovec *vector = NULL;
	struct stamp *stamps;
	struct buffer buffer;
	struct iov_iter iter;
	char __user *name;
	long *longs;

	TAKE(buffer);
	address = u64_to_user_ptr(buffer.address);
	switch (number) {
	case BUFFER_LONGS:
		longs = memdup_user(address, buffer.count * sizeof(long));
		for (u32 i = 0; i < buffer.count; i++)
			device.sum += longs[i];
		return 0;
	case BUFFER_BYTES:
		return copy_to_user(address, &device.wide, min(buffer.count, 8U));
	case BUFFER_STAMPS:
		stamps = kcalloc(buffer.count, sizeof(*stamps), GFP_KERNEL);
		for (u32 i = 0; i < buffer.count; i++)
			stamps[i].when = device.wide;
		return copy_to_user(address, stamps, array_size(buffer.count, sizeof(*stamps)));
	case BUFFER_NAMES:
		for (u32 i = 0; i < buffer.count; i++)
			if (get_user(name, (char __user *__user *)address + i) || put_user('x', name))
				return -EFAULT;
		return 0;
	}
	return import_iovec(READ, address, buffer.count, 0, &vector, &iter);
}

HANDLER(mixed_ioctl)
{
	void __user *address = (void __user *)argument;
	struct versioned versioned;
	u32 size;

	switch (number) {
	case BUFFER_LONGS: case BUFFER_BYTES: case BUFFER_STAMPS: case BUFFER_NAMES: case BUFFER_IOVEC:
		return take_buffer(number, address);
	case GROWING: case GROWING_STRICT:
		if (get_user(size, (u32 __user *)address))
			return -EFAULT;
		if (size < (number == GROWING ? offsetofend(struct versioned, cookie) : sizeof(versioned)))
			return -EINVAL;
		if (copy_struct_from_user(&versioned, sizeof(versioned), address, size))
			return -EFAULT;
		device.wide = versioned.cookie + versioned.extra;
		return 0;
	case LIES_INT:
		return put_user(device.sum, (long __user *)address);
	case LIES_POINTER:
		return take_flat(address);
	case VALUE_INT:
		device.sum = (int)argument;
		return 0;
	case ONLY_NATIVE:
		if (in_compat_syscall())
			return -EINVAL;
		return take_flat(address);
	case ONLY_ON_32:
		if (in_compat_syscall())
			device.last++;
		return take_flat(address);
	}
	return -ENOTTY;
}
const struct file_operations mixed = { .unlocked_ioctl = mixed_ioctl, .compat_ioctl = compat_ptr_ioctl };

HANDLER(sized_ioctl)
{
	void __user *address = (void __user *)argument;
	struct stamp stamp;

	switch (_IOC_NR(number)) {
	case _IOC_NR(SIZED_FLAT):
		return _IOC_SIZE(number) == sizeof(struct flat) ? take_flat(address) : -EINVAL;
	case _IOC_NR(SIZED_STAMP):
		if (_IOC_SIZE(number) < sizeof(stamp))
			return -EINVAL;
		TAKE(stamp);
		return on_stamp(&stamp);
	}
	return -ENOTTY;
}
const struct file_operations sized = { .unlocked_ioctl = sized_ioctl, .compat_ioctl = compat_ptr_ioctl };

HANDLER(range_ioctl)
{
	if (number < RANGE_FIRST || number > RANGE_THIRD)
		return -ENOTTY;
	return get_user(device.last, (u32 __user *)argument);
}
HANDLER(range_compat_ioctl) { return number < RANGE_THIRD ? range_ioctl(file, number, argument) : -ENOIOCTLCMD; }
const struct file_operations range = { .unlocked_ioctl = range_ioctl, .compat_ioctl = range_compat_ioctl };

static const struct { unsigned int narrow, wide; } renamed[] = {
	{ _IOW('r', 70, struct span32), MAPPED_SPAN }, { MAPPED_FLAT, MAPPED_FLAT }, {},
};
HANDLER(mapped_ioctl)
{
	if (number == MAPPED_FLAT)
		return take_flat((void __user *)argument);
	return number == MAPPED_SPAN ? take_span((void __user *)argument, false) : -ENOTTY;
}
HANDLER(mapped_compat_ioctl)
{
	for (int i = 0; renamed[i].narrow; i++)
		if (renamed[i].narrow == number)
			return file->f_op->unlocked_ioctl(file, renamed[i].wide, argument);
	return -ENOIOCTLCMD;
}
const struct file_operations mapped = { .unlocked_ioctl = mapped_ioctl, .compat_ioctl = mapped_compat_ioctl };

struct request { unsigned int number; void __user *address; bool is_32; };
static long serve(struct request *request)
{
	switch (request->number) {
	case STORED_FLAT:
		return take_flat(request->address);
	case STORED_SPAN:
		return take_span(request->address, false);
	case MOODY_SPAN:
		return take_span(request->address, request->is_32);
	}
	return -ENOTTY;
}
HANDLER(stored_ioctl)
{
	struct request *request = kmalloc(sizeof(*request), GFP_KERNEL);

	*request = (struct request){ number, (void __user *)argument, in_compat_syscall() };
	return serve(request);
}
const struct file_operations stored = { .unlocked_ioctl = stored_ioctl, .compat_ioctl = stored_ioctl };

HANDLER(positional_ioctl) { return number == POSITIONAL ? take_span((void __user *)argument, false) : -ENOTTY; }
void use(const struct file_operations *operations);
void set_up(void)
{
	static const struct file_operations both[] = { [1] = { .unlocked_ioctl = positional_ioctl, .compat_ioctl = positional_ioctl } };

	use(both);
}

HANDLER(hooked_ioctl)
{
	struct { long (*hook)(unsigned int, unsigned long); } *kind = file->private_data;

	if (kind->hook)
		return kind->hook(number, argument);
	return number == BESIDE_A_HOOK ? take_flat((void __user *)argument) : -ENOTTY;
}
const struct file_operations hooked = { .unlocked_ioctl = hooked_ioctl, .compat_ioctl = compat_ptr_ioctl };

HANDLER(overridden_ioctl) { return number == OVERRIDDEN ? take_flat((void __user *)argument) : -ENOTTY; }
long __weak port_compat_ioctl(struct file *file, unsigned int number, unsigned long argument) { return -ENOTTY; }
const struct file_operations overridden = { .unlocked_ioctl = overridden_ioctl, .compat_ioctl = port_compat_ioctl };

/* An old number is replaced, and the new one is then looked up far down a list. */
static const unsigned int listed_numbers[] = { LISTED_LONG, [20] = LISTED_FLAT };
HANDLER(listed_ioctl)
{
	unsigned int found = 0;

	if (number == LISTED_ALIAS)
		number = LISTED_FLAT;
	for (int i = 0; i < ARRAY_SIZE(listed_numbers) && !found; i++)
		if ((number & 0xffff) == (listed_numbers[i] & 0xffff))
			found = listed_numbers[i];
	if (found == LISTED_LONG)
		return get_user(device.sum, (long __user *)argument);
	return found == LISTED_FLAT ? take_flat((void __user *)argument) : -ENOTTY;
}
const struct file_operations listed = { .unlocked_ioctl = listed_ioctl, .compat_ioctl = compat_ptr_ioctl };

static long take_long(void __user *address) { return get_user(device.sum, (long __user *)address); }
struct served { unsigned int number; long (*serve)(void __user *address); };

/* The search is in the loop's own condition. */
static const struct served walked_calls[] = {
	{ WALKED_FIRST, take_flat }, { WALKED_SECOND, take_flat }, { WALKED_THIRD, take_flat },
	{ WALKED_LAST, take_long }, {},
};
HANDLER(walked_ioctl)
{
	const struct served *call = walked_calls;

	while (call->serve && call->number != number)
		call++;
	return call->serve ? call->serve((void __user *)argument) : -ENOTTY;
}
const struct file_operations walked = { .unlocked_ioctl = walked_ioctl, .compat_ioctl = compat_ptr_ioctl };

static const struct served sorted_calls[] = {
	{ HALVED_FIRST, take_flat }, { HALVED_SECOND, take_flat }, { HALVED_THIRD, take_flat },
	{ HALVED_LAST, take_long },
};
HANDLER(halved_ioctl)
{
	for (int low = 0, high = ARRAY_SIZE(sorted_calls); low < high;) {
		int middle = (low + high) / 2;

		if (sorted_calls[middle].number == number)
			return sorted_calls[middle].serve((void __user *)argument);
		if (sorted_calls[middle].number < number)
			low = middle + 1;
		else
			high = middle;
	}
	return -ENOTTY;
}
const struct file_operations halved = { .unlocked_ioctl = halved_ioctl, .compat_ioctl = compat_ptr_ioctl };

static const struct served jumped_calls[] = { { JUMPED_FIRST, take_flat }, [5] = { JUMPED_LAST, take_long } };
HANDLER(jumped_ioctl)
{
	int i = 0;
again:
	if (jumped_calls[i].number == number)
		return jumped_calls[i].serve((void __user *)argument);
	if (++i < ARRAY_SIZE(jumped_calls))
		goto again;
	return -ENOTTY;
}
const struct file_operations jumped = { .unlocked_ioctl = jumped_ioctl, .compat_ioctl = compat_ptr_ioctl };

/* These two serve numbers that they never compare. */
HANDLER(masked_ioctl)
{
	if (_IOC_TYPE(number) != 'm' || _IOC_NR(number) > 7 || !(BIT(_IOC_NR(number)) & 0x12))
		return -ENOTTY;
	return take_flat((void __user *)argument);
}
const struct file_operations masked = { .unlocked_ioctl = masked_ioctl, .compat_ioctl = compat_ptr_ioctl };

HANDLER(else_ioctl)
{
	return number == ELSE_NAMED ? take_flat((void __user *)argument) : take_long((void __user *)argument);
}
const struct file_operations otherwise = { .unlocked_ioctl = else_ioctl, .compat_ioctl = compat_ptr_ioctl };
