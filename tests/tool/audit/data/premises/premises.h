/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct gate { long level; __u32 number; };
struct note { __u32 tag; union { long value; __u32 code; } u; };
struct page_of_text { char text[600]; };
union turn { struct { long wanted; } asked; struct { long first, second; } told; };

#define WAIT_PLAIN     _IOW('p', 1, __u32)                /* same same - */
#define WAIT_THEN_COPY _IO('p', 2)                        /* misread misread unconverted-argument */
#define FIND_SELF      _IOW('p', 3, struct gate)          /* translated translated - */
#define FIND_SELF_LOST _IOW('p', 4, struct gate)          /* misread misread lost-member */
#define TAG_KEPT       _IOWR('p', 5, struct note)         /* translated translated - */
#define TAG_ARM_LOST   _IOWR('p', 6, struct note)         /* unknown unknown - */
#define TEXT_GUARDED   _IOR('p', 7, struct page_of_text)  /* same same - */
#define ROOM_BY_VALUE  _IO('p', 8)                        /* same same - */
#define STATUS_PASSED  _IOW('p', 9, struct gate)          /* translated translated - */
#define TURN_WHOLE     _IOWR('p', 10, union turn)         /* translated translated - */
#define TURN_LOST      _IOWR('p', 11, union turn)         /* misread misread lost-member */
#define LINK_EITHER    _IOW('p', 12, __u32)               /* same same - */
#define LOG_OWN_TYPE   _IO('p', 13)                       /* misread misread unconverted-argument */
#define SIZE_BOUNDED   _IOR('p', 14, unsigned long)       /* translated translated - */
#define ID_OR_ERROR    _IO('p', 15)                       /* same same - */
