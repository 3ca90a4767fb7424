/* Converters that are almost right, each beside one that is. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/uaccess.h>

#include "knots.h"

struct route32 { compat_ulong_t rate; u32 pad, reserved; };
struct bank32 { u32 id; compat_long_t levels[6]; };
struct entry32 { compat_ulong_t key; u32 weight; };
struct list32 { u32 count; compat_uptr_t entries; };
struct chain32 { compat_uptr_t list; u32 flags; };
struct stamp32 { u32 kind; compat_u64 when; };
struct stamp_too_long { u32 kind; compat_u64 when; u32 spare; };
struct label32 { compat_long_t id; char text[16]; };
struct bits32 { compat_long_t id; unsigned mode : 3, level : 5; };
struct choice32 { u32 kind; union { compat_long_t delta; u32 code; } u; };
struct report32 { compat_long_t low, high; u32 flags; };
struct tail32 { compat_ulong_t count; u32 words[]; };
struct wrap32 { u32 id; struct report32 report; };

#define AS(number, type) _IOC(_IOC_DIR(number), 'k', _IOC_NR(number), sizeof(type))
#define TAKE(record) if (copy_from_user(&record, address, sizeof(record))) return -EFAULT
#define GIVE(record) (copy_to_user(address, &record, sizeof(record)) ? -EFAULT : 0)

struct { long low, high, levels[6], sum, word; u32 flags, pad, running; char text[16]; struct report limits; } device;

static void route(struct route *route)
{
	device.pad = route->pad;
	device.sum = route->rate;
	route->pad = device.flags;
	route->reserved = 0;
}

static void swap_levels(struct bank *bank)
{
	for (int i = 0; i < 6; i++) {
		long old = device.levels[i];

		device.levels[i] = bank->levels[i];
		bank->levels[i] = old;
	}
}

static void add_entry(const struct entry *entry) { device.sum += entry->key * entry->weight; }

static long add_list(const struct list *list)
{
	for (u32 i = 0; i < list->count; i++) {
		struct entry entry;

		if (copy_from_user(&entry, (struct entry __user *)list->entries + i, sizeof(entry)))
			return -EFAULT;
		add_entry(&entry);
	}
	return 0;
}

static long add_chain(const struct chain *chain)
{
	void __user *address = (void __user *)chain->list;
	struct list list;

	TAKE(list);
	return add_list(&list);
}

static void swap_label(struct label *label)
{
	char old[16];

	memcpy(old, device.text, 16);
	memcpy(device.text, label->text, 16);
	memcpy(label->text, old, 16);
	device.sum = label->id;
}

static long set_bits(const struct bits *bits)
{
	device.flags = bits->mode;
	device.pad = bits->level;
	return 0;
}

static long choose(const struct choice *choice)
{
	if (choice->kind)
		device.sum += choice->u.delta;
	else
		device.flags = choice->u.code;
	return 0;
}

static int fill(struct report *report)
{
	if (!device.running)
		return -EIO;
	report->low = device.low;
	report->high = device.high;
	report->flags = device.flags;
	return 0;
}

static long limit(const struct report *limits)
{
	if (limits->low > limits->high)
		return -EINVAL;
	device.limits = *limits;
	return 0;
}

static long other_limit(const struct report *limits)
{
	device.low = limits->low;
	return 0;
}

static long add_words(unsigned long count, const u32 __user *words)
{
	u32 word;

	for (unsigned long i = 0; i < count; i++) {
		if (get_user(word, words + i))
			return -EFAULT;
		device.sum += word;
	}
	return 0;
}

static long knots_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = (void __user *)argument;
	union { struct route route; struct bank bank; struct list list; struct chain chain; } u;
	struct report report = {};
	struct stamp stamp = {};
	struct choice choice;
	struct label label;
	struct bits bits;
	struct tail tail;
	struct wrap wrap;
	struct flat flat;

	switch (number) {
	case PAD_KEPT: case PAD_DROPPED_IN: case PAD_DROPPED_OUT:
		TAKE(u.route);
		if (u.route.reserved)
			return -EINVAL;
		route(&u.route);
		return GIVE(u.route);
	case BANK_WHOLE: case BANK_SHORT_IN: case BANK_SHORT_OUT: case BANK_MEMCPY: case BANK_FIRST_ONLY:
		TAKE(u.bank);
		swap_levels(&u.bank);
		return GIVE(u.bank);
	case LIST_DEEP: case LIST_SHALLOW:
		TAKE(u.list);
		return add_list(&u.list);
	case CHAIN_SHALLOW:
		TAKE(u.chain);
		return add_chain(&u.chain);
	case STAMP_PACKED: case STAMP_TOO_LONG:
		stamp.kind = device.flags;
		stamp.when = device.sum;
		return GIVE(stamp);
	case LABEL_WHOLE: case LABEL_CUT_IN: case LABEL_CUT_OUT: case LABEL_NO_TEXT:
		TAKE(label);
		swap_label(&label);
		return GIVE(label);
	case BITS_WHOLE: case BITS_DROPPED:
		TAKE(bits);
		return set_bits(&bits);
	case CHOICE_WHOLE: case CHOICE_UNSIGNED:
		TAKE(choice);
		return choose(&choice);
	case REPORT_WHOLE: case REPORT_SHORT: case REPORT_NATIVE: case REPORT_TWICE: case REPORT_UNSENT:
	case REPORT_EARLY: case REPORT_CUT: case REPORT_CONSTANT:
		return fill(&report) ?: GIVE(report);
	case LIMITS_WHOLE: case LIMITS_SHORT: case LIMITS_UNUSED: case LIMITS_TWICE: case LIMITS_LATE:
	case LIMITS_MEMCPY: case LIMITS_CAST: case LIMITS_OTHER: case LIMITS_FALLS:
		TAKE(report);
		return limit(&report);
	case TAIL_WHOLE: case TAIL_MISPLACED:
		TAKE(tail);
		return add_words(tail.count, address + sizeof(tail));
	case WRAP_WHOLE: case WRAP_DROPPED: case WRAP_NESTED:
		TAKE(wrap);
		return limit(&wrap.report);
	case WORD_NARROW: case WORD_WIDE: case WORD_SHORT:
		return put_user(device.word, (long __user *)address);
	case WORD_SIGNED: case WORD_UNSIGNED:
		return get_user(device.word, (long __user *)address);
	case FLAT_START: case FLAT_IGNORED: case FLAT_REFUSED: case FLAT_NO_ADDRESS:
		TAKE(flat);
		device.running = flat.a + flat.b;
		return 0;
	case FLAT_STOP:
		TAKE(flat);
		device.pad = flat.a - flat.b;
		return 0;
	case BARE_START: case BARE_IGNORED:
		device.running = 1;
		return 0;
	case BARE_MISTAKEN:
		device.running = 0;
		return 0;
	case VALUE_DROPPED: case VALUE_CUT:
		device.flags = argument;
		return 0;
	}
	return -ENOTTY;
}

static long route_for_32(unsigned int number, void __user *address)
{
	struct route32 twin;
	struct route wide = {};

	TAKE(twin);
	wide.rate = twin.rate;
	if (number != _IOC_NR(PAD_DROPPED_IN))
		wide.pad = twin.pad;
	route(&wide);
	if (number != _IOC_NR(PAD_DROPPED_OUT))
		twin.pad = wide.pad;
	return GIVE(twin);
}

static long bank_for_32(void __user *address, int taken, int given)
{
	struct bank32 twin;
	struct bank wide = {};

	TAKE(twin);
	wide.id = twin.id;
	if (!taken)
		memcpy(wide.levels, twin.levels, sizeof(twin.levels));
	for (int i = 0; i < taken; i++)
		wide.levels[i] = twin.levels[i];
	swap_levels(&wide);
	for (int i = 0; i < given; i++)
		twin.levels[i] = wide.levels[i];
	return GIVE(twin);
}

static long list_for_32(void __user *address, bool is_deep)
{
	struct list32 twin;

	TAKE(twin);
	if (!is_deep)
		return add_list(&(struct list){ twin.count, compat_ptr(twin.entries) });
	for (u32 i = 0; i < twin.count; i++) {
		struct entry32 entry;

		address = compat_ptr(twin.entries) + i * sizeof(entry);
		TAKE(entry);
		add_entry(&(struct entry){ entry.key, entry.weight });
	}
	return 0;
}

static long label_for_32(void __user *address, size_t taken, size_t given)
{
	struct label32 twin;
	struct label wide = {};

	TAKE(twin);
	wide.id = twin.id;
	memcpy(wide.text, twin.text, taken);
	swap_label(&wide);
	memcpy(twin.text, wide.text, given);
	return GIVE(twin);
}

static long report_for_32(unsigned int number, void __user *address)
{
	struct report wide = {};
	struct report32 twin;
	int error = number == _IOC_NR(REPORT_EARLY) ? 0 : fill(&wide);

	twin = (struct report32){ wide.low, wide.high, wide.flags };
	switch (number) {
	case _IOC_NR(REPORT_SHORT):
		return error ?: copy_to_user(address, &twin, offsetof(struct report32, flags));
	case _IOC_NR(REPORT_NATIVE):
		return error ?: copy_to_user(address, &wide, sizeof(twin));
	case _IOC_NR(REPORT_TWICE):
		twin.high = wide.low;
		break;
	case _IOC_NR(REPORT_UNSENT):
		return error;
	case _IOC_NR(REPORT_EARLY):
		error = fill(&wide);
		break;
	case _IOC_NR(REPORT_CUT):
		twin.flags = (u16)wide.flags;
		break;
	case _IOC_NR(REPORT_CONSTANT):
		twin.flags = 1;
	}
	return error ?: GIVE(twin);
}

static long limits_for_32(unsigned int number, void __user *address)
{
	size_t size = number == _IOC_NR(LIMITS_SHORT) ? offsetof(struct report32, flags) : sizeof(struct report32);
	struct report32 twin = {};
	struct report wide = {};
	long result;

	if (copy_from_user(&twin, address, size))
		return -EFAULT;
	if (number == _IOC_NR(LIMITS_MEMCPY)) {
		memcpy(&wide, &twin, sizeof(twin));
		return limit(&wide);
	}
	wide.low = twin.low;
	wide.high = number == _IOC_NR(LIMITS_TWICE) ? twin.low : twin.high;
	if (number == _IOC_NR(LIMITS_CAST))
		wide.low = (u32)twin.low;
	if (number == _IOC_NR(LIMITS_LATE)) {
		result = limit(&wide);
		wide.flags = twin.flags;
		return result;
	}
	wide.flags = twin.flags;
	if (number == _IOC_NR(LIMITS_OTHER))
		return other_limit(&wide);
	return number == _IOC_NR(LIMITS_UNUSED) ? 0 : limit(&wide);
}

static void widen_members(struct report *wide, const struct report32 *twin)
{
	wide->low = twin->low;
	wide->high = twin->high;
	wide->flags = twin->flags;
	device.sum = device.low * 3 + device.high * 5 + device.word * 7;
}

static void widen_report(struct report *wide, const struct report32 *twin)
{
	memset(wide, 0, sizeof(*wide));
	widen_members(wide, twin);
}

static void widen_wrap(struct wrap *wide, const struct wrap32 *twin)
{
	wide->id = twin->id;
	widen_report(&wide->report, &twin->report);
}

static long knots_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	void __user *address = compat_ptr(argument);
	struct stamp_too_long too_long = { device.flags, device.sum };
	struct stamp32 stamp = { device.flags, device.sum };
	struct choice32 choice;
	struct chain32 chain;
	struct bits32 bits;
	struct tail32 tail;
	struct wrap32 wrap;
	struct choice wide;
	struct wrap wide_wrap;

	switch (number) {
	case AS(PAD_KEPT, struct route32) ... AS(PAD_DROPPED_OUT, struct route32):
		return route_for_32(_IOC_NR(number), address);
	case AS(BANK_WHOLE, struct bank32):
		return bank_for_32(address, 6, 6);
	case AS(BANK_SHORT_IN, struct bank32):
		return bank_for_32(address, 5, 6);
	case AS(BANK_SHORT_OUT, struct bank32):
		return bank_for_32(address, 6, 5);
	case AS(BANK_FIRST_ONLY, struct bank32):
		return bank_for_32(address, 1, 6);
	case AS(BANK_MEMCPY, struct bank32):
		return bank_for_32(address, 0, 6);
	case AS(LIST_DEEP, struct list32):
		return list_for_32(address, true);
	case AS(LIST_SHALLOW, struct list32):
		return list_for_32(address, false);
	case AS(CHAIN_SHALLOW, struct chain32):
		TAKE(chain);
		return add_chain(&(struct chain){ compat_ptr(chain.list), chain.flags });
	case AS(STAMP_PACKED, struct stamp32):
		return GIVE(stamp);
	case AS(STAMP_TOO_LONG, struct stamp32):
		return GIVE(too_long);
	case AS(LABEL_WHOLE, struct label32):
		return label_for_32(address, 16, 16);
	case AS(LABEL_CUT_IN, struct label32):
		return label_for_32(address, 8, 16);
	case AS(LABEL_CUT_OUT, struct label32):
		return label_for_32(address, 16, 8);
	case AS(LABEL_NO_TEXT, struct label32):
		return label_for_32(address, 0, 16);
	case AS(BITS_WHOLE, struct bits32):
		TAKE(bits);
		return set_bits(&(struct bits){ bits.id, bits.mode, bits.level });
	case AS(BITS_DROPPED, struct bits32):
		TAKE(bits);
		return set_bits(&(struct bits){ bits.id, bits.mode });
	case AS(CHOICE_WHOLE, struct choice32):
	case AS(CHOICE_UNSIGNED, struct choice32):
		TAKE(choice);
		wide.kind = choice.kind;
		if (choice.kind && number == AS(CHOICE_WHOLE, struct choice32))
			wide.u.delta = choice.u.delta;
		else if (choice.kind)
			wide.u.delta = choice.u.code;
		else
			wide.u.code = choice.u.code;
		return choose(&wide);
	case AS(REPORT_WHOLE, struct report32) ... AS(REPORT_CONSTANT, struct report32):
		return report_for_32(_IOC_NR(number), address);
	case AS(LIMITS_WHOLE, struct report32) ... AS(LIMITS_CAST, struct report32):
	case AS(LIMITS_OTHER, struct report32):
		return limits_for_32(_IOC_NR(number), address);
	case AS(LIMITS_FALLS, struct report32):
		limits_for_32(_IOC_NR(LIMITS_WHOLE), address);
		return knots_ioctl(file, LIMITS_FALLS, argument);
	case AS(TAIL_WHOLE, struct tail32):
		TAKE(tail);
		return add_words(tail.count, address + sizeof(tail));
	case AS(TAIL_MISPLACED, struct tail32):
		TAKE(tail);
		return add_words(tail.count, address + sizeof(struct tail));
	case AS(WRAP_WHOLE, struct wrap32):
		TAKE(wrap);
		return limit(&(struct report){ wrap.report.low, wrap.report.high, wrap.report.flags });
	case AS(WRAP_NESTED, struct wrap32):
		TAKE(wrap);
		widen_wrap(&wide_wrap, &wrap);
		return limit(&wide_wrap.report);
	case AS(WRAP_DROPPED, struct wrap32):
		TAKE(wrap);
		return limit(&(struct report){ wrap.report.low, wrap.report.high });
	case AS(WORD_NARROW, s32):
		return put_user(device.word, (s32 __user *)address);
	case AS(WORD_WIDE, s32):
		return put_user(device.word, (long __user *)address);
	case AS(WORD_SHORT, s32):
		return put_user(device.word, (s16 __user *)address);
	case AS(WORD_SIGNED, s32):
		return get_user(device.word, (s32 __user *)address);
	case AS(WORD_UNSIGNED, s32):
		return get_user(device.word, (u32 __user *)address);
	case FLAT_STOP:
		return knots_ioctl(file, FLAT_START, argument);
	case BARE_MISTAKEN:
		return knots_ioctl(file, BARE_START, argument);
	case FLAT_IGNORED:
	case BARE_IGNORED:
		return 0;
	case FLAT_REFUSED:
		return -EOPNOTSUPP;
	case FLAT_NO_ADDRESS:
	case VALUE_DROPPED:
		return knots_ioctl(file, number, 0);
	case VALUE_CUT:
		return knots_ioctl(file, number, (u16)argument);
	}
	return knots_ioctl(file, number, (unsigned long)address);
}

const struct file_operations knots = {
	.unlocked_ioctl = knots_ioctl,
	.compat_ioctl = knots_compat_ioctl,
};
