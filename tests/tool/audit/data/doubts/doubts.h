/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct pair { __u32 place, value; };
struct pairs { __u64 address; __u32 count, spare; };
struct letter { __u64 kind; union { struct { long cookie; __u32 size; } in; struct { __u32 size; } out; char room[24]; } u; };
struct notice { __u64 kind; union { struct { long since; __u32 size; } up; struct { __u32 size; } down; char room[24]; } u; };
struct label { char text[16]; };
struct labelled { char *text; __u32 length; };
struct ring { unsigned long wrap; };

#define LIMIT_WIDENED  _IOW('d', 1, unsigned long)  /* translated translated - */
#define LIMIT_DROPPED  _IOW('d', 2, unsigned long)  /* misread misread lost-member */
#define PAIRS_IN_LONGS _IOW('d', 3, struct pairs)   /* same same - */
#define ARM_ONLY_TAKEN _IO('d', 4)                  /* unknown unknown - */
#define ARM_FILLED     _IO('d', 5)                  /* misread misread unconverted-argument */
#define WRAP_ANEW      _IOR('d', 6, struct ring)    /* unknown unknown - */
#define WRAP_CUT       _IOR('d', 7, struct ring)    /* misread misread lost-member */
#define SIZE_BY_CHANCE _IOW('d', 8, struct labelled)  /* translated translated - */
