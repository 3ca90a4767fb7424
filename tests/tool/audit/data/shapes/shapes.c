/* One driver with a case for each way in which a 32-bit call can go right or wrong. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "shapes.h"

struct span32 { compat_long_t from; compat_ulong_t count; u32 kind, flags; };
struct span32_unsigned { compat_ulong_t from, count; u32 kind, flags; };
struct span32_reordered { compat_long_t from; compat_ulong_t count; u32 flags, kind; };

#define NARROW(ioctl) _IOWR('z', _IOC_NR(ioctl), struct span32)
#define SPAN_BACKWARDS32 _IOR('z', 6, struct span32)

long take_elsewhere(unsigned long address);
long take_nowhere(void __user *address);

struct hooks { long (*take)(void __user *address); };
struct steps { long (*take)(void __user *address); };
struct device_state { const struct hooks *hooks; const struct steps *steps; struct span *kept; };

static long total;
static u32 mode;

static long take_long(void __user *address) { return get_user(total, (long __user *)address); }
const struct steps own_steps = { .take = take_long };

#define LINK(from, to) static long from(void __user *address) { return to(address); }
#define FOUR(from, to) LINK(from##3, to) LINK(from##2, from##3) LINK(from##1, from##2) LINK(from, from##1)
FOUR(deep_i, take_long) FOUR(deep_h, deep_i) FOUR(deep_g, deep_h) FOUR(deep_f, deep_g)
FOUR(deep_e, deep_f) FOUR(deep_d, deep_e) FOUR(deep_c, deep_d) FOUR(deep_b, deep_c) FOUR(deep_a, deep_b)

#define FAN(from, to) static long from(void __user *p) { return to(p) + to(p) + to(p) + to(p) + to(p) + to(p); }
static long wide_h(void __user *address) { return address ? total : 0; }
FAN(wide_g, wide_h) FAN(wide_f, wide_g) FAN(wide_e, wide_f) FAN(wide_d, wide_e) FAN(wide_c, wide_d)
FAN(wide_b, wide_c) FAN(wide_a, wide_b)

static void work(struct span *span)
{
	total += span->from * span->count + span->kind - span->flags;
	span->count = total;
	span->flags = mode;
}

static long sum_array(void __user *address, bool is_flat)
{
	struct holder holder;
	struct tailed tailed;
	struct flat flat;
	u32 i;

	if (copy_from_user(&holder, address, sizeof(holder)))
		return -EFAULT;
	for (i = 0; i < holder.count; i++) {
		if (is_flat) {
			if (copy_from_user(&flat, (struct flat __user *)u64_to_user_ptr(holder.address) + i, sizeof(flat)))
				return -EFAULT;
			total += flat.b;
		} else {
			if (copy_from_user(&tailed, (struct tailed __user *)u64_to_user_ptr(holder.address) + i, sizeof(tailed)))
				return -EFAULT;
			total += tailed.kind;
		}
	}
	return 0;
}

static long shapes_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct device_state *state = file->private_data;
	void __user *address = (void __user *)argument;
	struct tailed tailed = { total, mode };
	struct flat flat = { mode, 7 };
	struct nested nested;
	struct either either;
	struct sized sized;
	struct span span;

again:
	switch (number) {
	case FLAT_IN:
	case FLAT_FORGOTTEN:
		return copy_from_user(&flat, address, sizeof(flat)) ? -EFAULT : flat.a + flat.b;
	case FLAT_OUT:
		return copy_to_user(address, &flat, sizeof(flat)) ? -EFAULT : 0;
	case SPAN_RIGHT: case SPAN_UNHANDLED: case SPAN_BACKWARDS: case SPAN_DROPS_IN: case SPAN_DROPS_OUT:
	case SPAN_SWAPS_IN: case SPAN_SWAPS_OUT: case SPAN_UNSIGNED: case SPAN_REORDERED: case SPAN_RENAMED:
	case SPAN_CLEARED: case SPAN_CUT: case SPAN_UNCOPIED: case SPAN_PIECEWISE:
		if (copy_from_user(&span, address, sizeof(span)))
			return -EFAULT;
		work(&span);
		return copy_to_user(address, &span, sizeof(span)) ? -EFAULT : 0;
	case TAIL_OVERRUN:
		return copy_to_user(address, &tailed, sizeof(tailed)) ? -EFAULT : 0;
	case TAIL_ARRAY:
	case FLAT_ARRAY:
		return sum_array(address, number == FLAT_ARRAY);
	case SPAN_ON_HEAP:
		state->kept = memdup_user(address, sizeof(*state->kept));
		return PTR_ERR_OR_ZERO(state->kept);
	case SIZE_CHECKED:
		if (copy_from_user(&sized, address, offsetofend(struct sized, size)))
			return -EFAULT;
		return sized.size < sizeof(sized) ? -EINVAL : 0;
	case UNION_LUCK:
		if (copy_from_user(&either, address, sizeof(either)))
			return -EFAULT;
		return put_user(mode, (u32 __user *)either.address);
	case NESTED_RAW:
		if (copy_from_user(&nested, address, sizeof(nested)))
			return -EFAULT;
		return nested.spans[mode & 1].kind;
	case IN_OTHER_FILE:
		return take_elsewhere(argument);
	case VALUE_SMALL:
		mode = argument & 3;
		return 0;
	case VALUE_ALL_ONES:
		mode = argument == -1UL ? 0 : argument;
		return 0;
	case VALUE_OFFSET:
		total += (long)argument;
		return 0;
	case VALUE_CHECKED:
		if ((long)argument < 0 || argument > 100)
			return -EINVAL;
		total += (long)argument;
		return 0;
	case TO_NOWHERE:
		return take_nowhere(address);
	case TO_A_HOOK:
		return state->hooks->take(address);
	case TO_OWN_TABLE:
		return state->steps->take(address);
	case TOO_DEEP:
		return deep_a(address);
	case TOO_LONG:
		return wide_a(address);
	case _IOW('z', 45, compat_uptr_t):
		number = SPAN_RETRIED;
		goto again;
	case SPAN_RETRIED:
		return get_user(mode, (u32 __user *)address);
	}
	return -ENOTTY;
}

#define CONVERTER(name, twin_type, inward, outward)                            \
static long name(void __user *address)                                         \
{                                                                              \
	struct span span = {};                                                 \
	twin_type twin;                                                        \
	if (copy_from_user(&twin, address, sizeof(twin)))                      \
		return -EFAULT;                                                \
	inward;                                                                \
	work(&span);                                                           \
	outward;                                                               \
	return copy_to_user(address, &twin, sizeof(twin)) ? -EFAULT : 0;       \
}
#define WORDS_IN span.from = twin.from; span.count = twin.count
#define ALL_IN WORDS_IN; span.kind = twin.kind; span.flags = twin.flags
#define ALL_OUT twin.count = span.count; twin.flags = span.flags

CONVERTER(convert, struct span32, ALL_IN, ALL_OUT)
CONVERTER(drop_in, struct span32, WORDS_IN; span.flags = twin.flags, ALL_OUT)
CONVERTER(drop_out, struct span32, ALL_IN, twin.count = span.count)
CONVERTER(swap_in, struct span32, WORDS_IN; span.kind = twin.flags; span.flags = twin.kind, ALL_OUT)
CONVERTER(swap_out, struct span32, ALL_IN, twin.count = span.flags; twin.flags = span.count)
CONVERTER(convert_unsigned, struct span32_unsigned, ALL_IN, ALL_OUT)
CONVERTER(convert_reordered, struct span32_reordered, ALL_IN, ALL_OUT)
CONVERTER(clear_input, struct span32, ALL_IN, memset(&twin, 0, sizeof(twin)); ALL_OUT)
CONVERTER(cut_short, struct span32, ALL_IN; span.count = (u16)twin.count, ALL_OUT)
CONVERTER(never_copy_back, struct span32, ALL_IN, return 0)

static long piecewise(struct span32 __user *twin)
{
	struct span span;

	if (get_user(span.from, &twin->from) || get_user(span.count, &twin->count) ||
	    copy_from_user(&span.kind, &twin->kind, 2 * sizeof(u32)))
		return -EFAULT;
	work(&span);
	return put_user(span.count, &twin->count) || put_user(span.flags, &twin->flags) ? -EFAULT : 0;
}

static long shapes_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = compat_ptr(argument);

	if (_IOC_NR(number) >= _IOC_NR(TAIL_OVERRUN))
		return shapes_ioctl(file, number, argument);
	switch (number) {
	case FLAT_IN:
	case FLAT_OUT:
		return shapes_ioctl(file, number, (unsigned long)address);
	case NARROW(SPAN_RIGHT):
	case SPAN_BACKWARDS32:
		return convert(address);
	case NARROW(SPAN_DROPS_IN):
		return drop_in(address);
	case NARROW(SPAN_DROPS_OUT):
		return drop_out(address);
	case NARROW(SPAN_SWAPS_IN):
		return swap_in(address);
	case NARROW(SPAN_SWAPS_OUT):
		return swap_out(address);
	case NARROW(SPAN_UNSIGNED):
		return convert_unsigned(address);
	case NARROW(SPAN_REORDERED):
		return convert_reordered(address);
	case NARROW(SPAN_RENAMED):
		return shapes_ioctl(file, SPAN_RENAMED, argument);
	case NARROW(SPAN_CLEARED):
		return clear_input(address);
	case NARROW(SPAN_CUT):
		return cut_short(address);
	case NARROW(SPAN_UNCOPIED):
		return never_copy_back(address);
	case NARROW(SPAN_PIECEWISE):
		return piecewise(address);
	}
	return -ENOIOCTLCMD;
}

static ssize_t shapes_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct span span = { .from = total, .kind = mode };

	return copy_to_user(buffer, &span, sizeof(span)) ? -EFAULT : sizeof(span);
}

static ssize_t shapes_write(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	struct flat flat;

	if (copy_from_user(&flat, buffer, sizeof(flat)))
		return -EFAULT;
	mode = flat.a;
	return sizeof(flat);
}

const struct file_operations shapes_operations = {
	.read = shapes_read,
	.write = shapes_write,
	.unlocked_ioctl = shapes_ioctl,
	.compat_ioctl = shapes_compat_ioctl,
};
