/* Runs a generated driver's two handlers on the same random inputs, and prints for each ioctl
 * whether the 32-bit caller ever gets something else. cases.h describes the records. */
#include "driver.c"

int printf(const char *format, ...);
int memcmp(const void *one, const void *other, unsigned long size);

enum { TRIALS = 3000, ROOM = 512 };
/* Both lie below 4 GiB, since the program is not position-independent. */
static u8 record[ROOM] __attribute__((aligned(8)));
static u32 pointed[1];
static unsigned long record_size;
static int is_compat, has_strayed;

int in_compat_syscall(void) { return is_compat; }

static int is_programs(const void *start, unsigned long size)
{
	const u8 *at = start;
	int is_valid = (at >= record && at + size <= record + record_size) || (start == pointed && size <= 4);

	has_strayed |= !is_valid;
	return is_valid;
}

unsigned long copy_from_user(void *to, const void *from, unsigned long size)
{
	return is_programs(from, size) ? (memcpy(to, from, size), 0) : size;
}

unsigned long copy_to_user(void *to, const void *from, unsigned long size)
{
	return is_programs(to, size) ? (memcpy(to, from, size), 0) : size;
}

static u64 seed = 88172645463325252ULL;
static u64 next(void) { return seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17; }

static u64 any_value(void)
{
	switch (next() % 5) {
	case 0: return next() % 8;
	case 1: return -(next() % 8);
	case 2: return 1ULL << next() % 64;
	case 3: return next() % 70000;
	default: return next();
	}
}

struct number { int wide_at, wide_size, narrow_at, narrow_size, is_signed, limit; };
struct call { const char *name; unsigned wide_number, narrow_number, wide_size, narrow_size; struct number numbers[64]; };
#include "cases.h"

struct outcome { long result; int has_strayed; u32 pointed; u64 values[64]; struct device device; };

static struct outcome call(const struct call *c, int compat, const u64 *values, const struct device *before)
{
	struct outcome outcome = {};
	const struct number *n;
	int i;

	memset(record, 0, sizeof(record));
	for (n = c->numbers, i = 0; n->wide_size; n++, i++)
		memcpy(record + (compat ? n->narrow_at : n->wide_at), &values[i], compat ? n->narrow_size : n->wide_size);
	device = *before;
	pointed[0] = 77;
	record_size = compat ? c->narrow_size : c->wide_size;
	is_compat = compat;
	has_strayed = 0;
	outcome.result = (int)(compat ? operations.compat_ioctl : operations.unlocked_ioctl)(
		0, compat ? c->narrow_number : c->wide_number, (unsigned long)record);
	for (n = c->numbers, i = 0; n->wide_size; n++, i++)
		memcpy(&outcome.values[i], record + (compat ? n->narrow_at : n->wide_at), n->narrow_size);
	outcome.has_strayed = has_strayed;
	outcome.pointed = pointed[0];
	outcome.device = device;
	return outcome;
}

static const char *truth(const struct call *c)
{
	int successes = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct outcome wide, narrow;
		struct device before;
		u64 values[64];
		int i = 0;

		for (const struct number *n = c->numbers; n->wide_size; n++, i++) {
			int unused = 64 - 8 * n->narrow_size;
			u64 value = n->limit < 0 ? (unsigned long)pointed : n->limit ? next() % (n->limit + 1) : any_value();

			values[i] = n->is_signed ? (u64)((s64)(value << unused) >> unused) : value << unused >> unused;
		}
		for (i = 0; i < sizeof(before) / sizeof(long); i++)
			((long *)&before)[i] = any_value();
		wide = call(c, 0, values, &before);
		narrow = call(c, 1, values, &before);
		if (wide.result < 0 && narrow.result < 0)
			continue;
		successes++;
		if (memcmp(&wide, &narrow, sizeof(wide)))
			return "broken";
	}
	return successes ? "works" : "untried";
}

int main(void)
{
	for (unsigned i = 0; i < sizeof(calls) / sizeof(*calls); i++)
		printf("%s %s\n", calls[i].name, truth(&calls[i]));
	return 0;
}
