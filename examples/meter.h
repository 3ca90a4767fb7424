#include <linux/ioctl.h>
#include <linux/types.h>

struct meter_totals {
	__u64 litres;
	__u32 resets;
};

#define METER_READ _IOR(0xb7, 1, struct meter_totals)
