#ifndef GAUGE_H
#define GAUGE_H

#include <linux/ioctl.h>
#include <linux/types.h>

struct gauge_reading {
	__u16 channel;
	long offset;	/* in: added to the level; out: the new level */
	__u64 taken_at;
	char *unit;	/* receives four bytes */
};

struct gauge_limits {
	long low, high;
};

struct gauge_peak {
	__u32 channel;
	__u64 seen_at;	/* i386 alone aligns it to 4 */
};

#define GAUGE_READ	_IOWR('q', 1, struct gauge_reading)
#define GAUGE_LEVEL	_IOR('q', 2, long)
#define GAUGE_CHANNELS	_IOR('q', 3, __u32)
#define GAUGE_PEAK	_IOR('q', 5, struct gauge_peak)
#define GAUGE_LIMITS	0x7104	/* receives a struct gauge_limits */

#endif
