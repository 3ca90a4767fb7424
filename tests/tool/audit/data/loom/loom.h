#include <linux/ioctl.h>
#include <linux/types.h>
enum loom_weave { LOOM_PLAIN, LOOM_TWILL };
struct loom_thread { __u16 colour; long tension; };
struct loom_warp { __u32 count; __u32 pad; struct loom_thread threads[]; };
struct loom_setup { unsigned on : 1, speed : 7; enum loom_weave weave; __kernel_size_t width; struct loom_thread edge[2]; char name[6]; };
struct loom_step { struct loom_step *next; long rows; };
struct loom_names { __u32 count; char **names; };
struct loom_grow { __u32 first; long second; };
struct loom_info { __u32 argsz; __u32 flags; unsigned long picks; __u32 later; };
struct loom_batch { __u32 count; struct loom_thread *threads; };
struct loom_mask { unsigned long bits[(96 + 8 * sizeof(long) - 1) / (8 * sizeof(long))]; };
struct loom_big { long rows[200]; __u32 sum; };
#define LOOM_WARP _IOW('L', 1, struct loom_warp)
#define LOOM_SETUP _IOWR('L', 2, struct loom_setup)
#define LOOM_STEPS _IOW('L', 3, struct loom_step)
#define LOOM_NAMES _IOW('L', 4, struct loom_names)
#define LOOM_GROW _IOW('L', 5, struct loom_grow)
#define LOOM_INFO _IO('L', 6)
#define LOOM_BATCH _IOW('L', 7, struct loom_batch)
#define LOOM_MASK _IOW('L', 8, struct loom_mask)
#define LOOM_BIG _IOWR('L', 9, struct loom_big)
#define LOOM_PEEK _IOR('L', 10, struct loom_thread)
#define LOOM_CLEAR _IOR('L', 11, struct loom_thread)
#define LOOM_MACRO _IOWR('L', 12, struct loom_thread)
#define LOOM_PAIR _IOR('L', 13, long[2])
#define LOOM_VBATCH _IOW('L', 14, struct loom_batch)
#define LOOM_OFFSET _IOR('L', 15, __kernel_off_t)
#define LOOM_BYPTR _IOW('L', 16, struct loom_thread *)
