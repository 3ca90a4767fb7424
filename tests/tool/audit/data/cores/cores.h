/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct level { __u32 value; };
struct stamp { __u32 id; __u64 time; };
struct query { __u32 id; __u32 *answer; };

#define DISK_LEVEL     _IOR('y', 1, struct level)     /* same same - */
#define DISK_STAMP     _IOR('y', 2, struct stamp)     /* rejected same unhandled-compat-number */
#define LINE_LEVEL     _IOR('y', 3, struct level)     /* same same - */
#define PORT_LEVEL     _IOR('y', 4, struct level)     /* rejected rejected no-compat-handler */
#define PORT_STATUS    0x5459                         /* same same - */
#define PIPE_WAITING   0x541b                         /* same same - */
#define PIPE_LEVEL     _IOR('y', 5, struct level)     /* rejected rejected no-compat-handler */
#define SOUND_LEVEL    _IOR('y', 6, struct level)     /* rejected rejected no-compat-handler */
#define CAMERA_OWN     _IOR('V', 200, struct level)   /* rejected rejected no-compat-handler */
#define CAMERA_COMMON  _IOR('V', 100, struct level)   /* same same - */
#define SCREEN_LEVEL   _IOWR('d', 0x40, struct level) /* same same - */
#define SCREEN_STAMP   _IOWR('d', 0x41, struct stamp) /* misread same unconverted-argument */
#define SCREEN_QUERY   _IOWR('d', 0x42, struct query) /* translated translated - */
