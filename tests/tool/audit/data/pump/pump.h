#ifndef PUMP_H
#define PUMP_H
#include <linux/ioctl.h>
#include <linux/types.h>
#ifdef __KERNEL__
#include <linux/time64.h>
#define pump_time timespec64
#else
#include <time.h>
#define pump_time timespec
#endif

struct pump_stroke { long volume; __u16 valve; };
/* i386, x32 and x86-64 each lay it out in another way. */
struct pump_totals { unsigned long starts; __u64 litres; struct pump_stroke last[2]; };
struct pump_plan { __u32 count; struct pump_stroke *strokes; };
struct pump_curve { long points[100]; __u8 name[200]; };
struct pump_limit { long least; __u32 most; };
struct pump_trim { long by; };
struct pump_wear { unsigned long hours; };
struct pump_pause { __u32 valve; struct pump_time length; };
struct pump_seal { __u32 valve; __u64 pressure; };

#define PUMP_STOP	_IO('P', 0)
#define PUMP_TOTALS	_IOR('P', 1, struct pump_totals)
#define PUMP_PLAN	_IOW('P', 2, struct pump_plan)
#define PUMP_QUEUE	_IO('P', 3)	/* struct pump_plan * */
#define PUMP_CURVE	_IOW('P', 4, struct pump_curve)
#define PUMP_FLOW	_IOR('P', 5, long)
#define PUMP_NUDGE	_IO('P', 6)	/* a long, by value */
#define PUMP_LIMIT	_IOW('P', 7, struct pump_limit)
#define PUMP_TRIM	_IOW('P', 8, struct pump_trim)
#define PUMP_WEAR	_IOR('P', 9, struct pump_wear)
#define PUMP_PAUSE	_IOW('P', 10, struct pump_pause)
#define PUMP_SEAL	_IOW('P', 11, struct pump_seal)
#endif
