#include <linux/ioctl.h>
#include <linux/types.h>

struct meter_totals {
  __u64 litres;
  __u32 resets;
};

struct meter_request {
  void *buffer;
  long timeout;
  __aligned_u64 ip;
};

#define METER_READ _IOR(0xb7, 1, struct meter_totals)
#define METER_NAME _IOW(0xb7, 2, char *)
#define METER_MAGIC 4
