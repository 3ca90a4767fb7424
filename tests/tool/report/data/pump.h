#include <linux/types.h>

/* Moves on i386 alone. */
struct reading { __u32 id; __u64 litres; }; // </pre><img src=y>

/* 'total' moves on i386 alone, and 'timeout' differs everywhere. */
struct request {
	__u32 sequence;
	__u64 total;
	long timeout;
	void *buffer;
	__u8 a_rather_long_name_for_one_byte;
	__u8 is_urgent : 1;
};

/* Differs on big-endian pairs alone. */
struct valves {
	unsigned long open[16 / sizeof(long)];
};
