/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct flat { __u32 a, b; };
struct span { long from; __u32 kind; };
struct stamp { __u32 kind; __u64 when; };
struct buffer { __aligned_u64 address; __u32 count, flags; };
struct named { char *name; __u32 length; };
struct timed { __kernel_long_t seconds, micros; };
struct versioned { __u32 size, flags; __u64 cookie; __u32 extra; };
struct pair { struct { __u64 id; __u32 kind; } items[2]; };
typedef struct { unsigned long mask[2]; } mask_t;

#define LATE_FLAT      _IOW('r', 1, struct flat)       /* same same - */
#define LATE_SPAN      _IOW('r', 2, struct span)       /* rejected rejected unhandled-compat-number */
#define UNSET_FLAT     _IOW('r', 3, struct flat)       /* rejected rejected no-compat-handler */
#define NULLED_FLAT    _IOW('r', 4, struct flat)       /* rejected rejected no-compat-handler */
#define BARRED_FLAT    _IOW('r', 5, struct flat)       /* rejected rejected missing-compat-case */
#define ENTRY_FLAT     _IOW('r', 6, struct flat)       /* same same - */
#define ENTRY_STAMP    _IOW('r', 7, struct stamp)      /* misread same unconverted-argument */
#define ENTRY_OUT      _IOR('r', 8, struct stamp)      /* misread same unconverted-argument */
#define ENTRY_PAIR     _IOW('r', 9, struct pair)       /* misread same unconverted-argument */
#define PLAIN_LONG     0x7210                          /* misread misread unconverted-argument */
#define PLAIN_INT      0x7211                          /* same same - */
#define PLAIN_TIMED    0x7212                          /* misread same unconverted-argument */
#define PLAIN_NAMED    0x7213                          /* misread misread unconverted-argument */
#define PLAIN_MASK     0x7214                          /* misread misread unconverted-argument */
#define PLAIN_MEMBER   0x7215                          /* misread same unconverted-argument */
#define PLAIN_FIRST    0x7216                          /* same same - */
#define PLAIN_SIZE     0x7217                          /* misread misread unconverted-argument */
#define PLAIN_POINTER  0x7218                          /* misread misread unconverted-argument */
#define PLAIN_U64      0x7219                          /* same same - */
#define PLAIN_QUEUED   0x721a                          /* misread misread unconverted-argument */
#define PLAIN_STATE    0x721b                          /* misread misread unconverted-argument */
#define PLAIN_INTO     0x721c                          /* misread misread unconverted-argument */
#define PLAIN_ASKS     0x721d                          /* translated translated - */
#define PLAIN_INVERTED 0x721e                          /* misread misread unconverted-argument */
#define PLAIN_FLAGGED  0x721f                          /* translated translated - */
#define BUFFER_LONGS   _IOW('r', 32, struct buffer)    /* misread misread unconverted-argument */
#define BUFFER_BYTES   _IOW('r', 33, struct buffer)    /* same same - */
#define BUFFER_STAMPS  _IOW('r', 34, struct buffer)    /* misread same unconverted-argument */
#define BUFFER_NAMES   _IOW('r', 35, struct buffer)    /* misread misread unconverted-argument */
#define BUFFER_IOVEC   _IOW('r', 36, struct buffer)    /* translated translated - */
#define GROWING        _IO('r', 37)                    /* same same - */
#define GROWING_STRICT _IO('r', 38)                    /* rejected same unconverted-argument */
#define LIES_INT       _IOR('r', 39, int)              /* misread misread unconverted-argument */
#define LIES_POINTER   _IOW('r', 40, struct flat *)    /* rejected rejected unhandled-compat-number */
#define VALUE_INT      _IO('r', 42)                    /* same same - */
#define ONLY_NATIVE    _IOW('r', 44, struct flat)      /* rejected rejected missing-compat-case */
#define ONLY_ON_32     _IOW('r', 45, struct flat)      /* same same - */
#define SIZED_FLAT     _IOW('r', 48, struct flat)      /* same same - */
#define SIZED_STAMP    _IOW('r', 49, struct stamp)     /* rejected same unhandled-compat-number */
#define RANGE_FIRST    _IOW('r', 64, __u32)            /* same same - */
#define RANGE_SECOND   _IOW('r', 65, __u32)            /* same same - */
#define RANGE_THIRD    _IOW('r', 66, __u32)            /* rejected rejected missing-compat-case */
#define MAPPED_SPAN    _IOW('r', 70, struct span)      /* misread misread unconverted-argument */
#define MAPPED_FLAT    _IOW('r', 71, struct flat)      /* same same - */
#define STORED_FLAT    _IOW('r', 80, struct flat)      /* same same - */
#define STORED_SPAN    _IOW('r', 81, struct span)      /* rejected rejected unhandled-compat-number */
#define MOODY_SPAN     0x7252                          /* translated translated - */
#define POSITIONAL     _IOW('r', 90, struct span)      /* rejected rejected unhandled-compat-number */
#define BESIDE_A_HOOK  _IOW('r', 91, struct flat)      /* same same - */
#define OVERRIDDEN     _IOW('r', 92, struct flat)      /* same same - */
#define LISTED_FLAT    _IOW('r', 100, struct flat)     /* same same - */
#define LISTED_LONG    _IO('r', 101)                   /* misread misread unconverted-argument */
#define LISTED_ALIAS   0x1234                          /* same same - */
#define WALKED_FIRST   0x7270                          /* same same - */
#define WALKED_SECOND  0x7271                          /* same same - */
#define WALKED_THIRD   0x7272                          /* same same - */
#define WALKED_LAST    0x7273                          /* misread misread unconverted-argument */
#define HALVED_FIRST   _IO('r', 120)                   /* same same - */
#define HALVED_SECOND  _IO('r', 121)                   /* same same - */
#define HALVED_THIRD   _IO('r', 122)                   /* same same - */
#define HALVED_LAST    _IO('r', 123)                   /* misread misread unconverted-argument */
#define JUMPED_FIRST   0x7280                          /* same same - */
#define JUMPED_LAST    0x7281                          /* misread misread unconverted-argument */
#define MASKED_FIRST   _IO('m', 1)                     /* same same - */
#define MASKED_SECOND  _IO('m', 4)                     /* same same - */
#define ELSE_NAMED     _IO('e', 1)                     /* same same - */
#define ELSE_UNNAMED   _IO('e', 2)                     /* misread misread unconverted-argument */
