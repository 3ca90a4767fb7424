/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct sample { __u32 id; __u64 value; };
struct totals { unsigned long in, out; };
struct window { __u64 address; __u32 length, spare; };
struct mailbox { __u32 kind; __u8 data[60]; };
struct chunk { __u16 kind, length; __u32 spare; };
struct slot { union { struct totals totals; __u64 raw[4]; } u; };
struct grown { __u32 size; long first, added; };
struct query { unsigned long length; _Bool is_urgent; };

#define BYTES_BY_SIZE    _IO('h', 1)                     /* misread same unconverted-argument */
#define BYTES_CLEARED    _IO('h', 2)                     /* misread same unconverted-argument */
#define BYTES_BY_OFFSET  _IO('h', 3)                     /* misread same unconverted-argument */
#define BYTES_COUNTED    _IOW('h', 4, struct window)     /* rejected same unconverted-argument */
#define BYTES_PLAIN      _IOW('h', 5, struct window)     /* same same - */
#define ROOM_FILLED      _IOR('h', 6, struct mailbox)    /* misread misread unconverted-argument */
#define ROOM_PLAIN       _IOW('h', 7, struct mailbox)    /* same same - */
#define KEPT_ADDRESS     _IO('h', 8)                     /* unknown same - */
#define NEED_TOLD        _IOWR('h', 9, struct query)     /* translated translated - */
#define NEED_UNTOLD      _IOWR('h', 10, struct query)    /* misread misread lost-member */
#define RESULT_DROPPED   _IOW('h', 11, struct query)     /* misread misread lost-member */
#define TOLD_ON_FAILURE  _IO('h', 12)                    /* misread misread unconverted-argument */
#define VOID_TAKEN       _IO('h', 13)                    /* misread same unconverted-argument */
#define VOID_GIVEN       _IOW('h', 14, struct window)    /* misread misread unconverted-argument */
#define WALK_OF_LONG     _IOW('h', 15, struct window)    /* unknown unknown - */
#define SLOT_TYPED       _IOW('h', 16, struct slot)      /* misread misread unconverted-argument */
#define SLOT_RAW         _IOW('h', 17, struct slot)      /* unknown unknown - */
#define SHORT_TAKEN      _IO('h', 18)                    /* translated translated - */
#define SHORT_REFUSED    _IO('h', 19)                    /* rejected rejected missing-compat-case */
#define COUNT_CAPPED     _IOW('h', 20, struct window)    /* unknown unknown - */
