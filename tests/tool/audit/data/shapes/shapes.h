/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct flat { __u32 a, b; };
struct span { long from; unsigned long count; __u32 kind, flags; };
struct tailed { __u64 stamp; __u32 kind; };
struct holder { __aligned_u64 address; __u32 count, unused; };
struct sized { __u64 stamp; __u32 size; };
struct either { __u32 kind, unused; union { void *address; __u64 room; }; };
struct nested { __u32 id; struct span spans[2]; };

#define FLAT_IN        _IOW('z', 1, struct flat)    /* same same - */
#define FLAT_OUT       _IOR('z', 2, struct flat)    /* same same - */
#define FLAT_FORGOTTEN _IOW('z', 3, struct flat)    /* rejected rejected missing-compat-case */
#define SPAN_RIGHT     _IOWR('z', 4, struct span)   /* translated translated - */
#define SPAN_UNHANDLED _IOW('z', 5, struct span)    /* rejected rejected unhandled-compat-number */
#define SPAN_BACKWARDS _IOW('z', 6, struct span)    /* rejected rejected wrong-compat-number */
#define SPAN_DROPS_IN  _IOWR('z', 7, struct span)   /* misread misread lost-member */
#define SPAN_DROPS_OUT _IOWR('z', 8, struct span)   /* misread misread lost-member */
#define SPAN_SWAPS_IN  _IOWR('z', 9, struct span)   /* misread misread lost-member */
#define SPAN_SWAPS_OUT _IOWR('z', 10, struct span)  /* misread misread lost-member */
#define SPAN_UNSIGNED  _IOWR('z', 11, struct span)  /* misread misread wrong-twin */
#define SPAN_REORDERED _IOWR('z', 12, struct span)  /* misread misread wrong-twin */
#define SPAN_RENAMED   _IOWR('z', 13, struct span)  /* misread misread unconverted-argument */
#define SPAN_CLEARED   _IOWR('z', 14, struct span)  /* misread misread lost-member */
#define SPAN_CUT       _IOWR('z', 15, struct span)  /* misread misread lost-member */
#define SPAN_UNCOPIED  _IOWR('z', 16, struct span)  /* misread misread lost-member */
#define SPAN_PIECEWISE _IOWR('z', 17, struct span)  /* translated translated - */
#define TAIL_OVERRUN   _IO('z', 20)                 /* misread same unconverted-argument */
#define TAIL_ARRAY     _IOW('z', 21, struct holder) /* misread same unconverted-argument */
#define FLAT_ARRAY     _IOW('z', 22, struct holder) /* same same - */
#define SPAN_ON_HEAP   _IO('z', 23)                 /* misread misread unconverted-argument */
#define SIZE_CHECKED   _IO('z', 24)                 /* rejected same unconverted-argument */
#define UNION_LUCK     _IOW('z', 25, struct either) /* same same unconverted-argument */
#define NESTED_RAW     _IO('z', 26)                 /* misread misread unconverted-argument */
#define IN_OTHER_FILE  _IO('z', 27)                 /* misread misread unconverted-argument */
#define VALUE_SMALL    _IO('z', 30)                 /* same same - */
#define VALUE_ALL_ONES _IO('z', 31)                 /* misread misread unextended-argument */
#define VALUE_OFFSET   _IO('z', 32)                 /* misread misread unextended-argument */
#define VALUE_CHECKED  _IO('z', 33)                 /* same same - */
#define TO_NOWHERE     _IO('z', 40)                 /* unknown unknown - */
#define TO_A_HOOK      _IO('z', 41)                 /* unknown unknown - */
#define TO_OWN_TABLE   _IO('z', 42)                 /* misread misread unconverted-argument */
#define TOO_DEEP       _IO('z', 43)                 /* unknown unknown - */
#define TOO_LONG       _IO('z', 44)                 /* unknown unknown - */
#define SPAN_RETRIED   _IOW('z', 45, long *)        /* translated translated - */
