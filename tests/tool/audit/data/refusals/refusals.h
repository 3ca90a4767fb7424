/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct dial { long level; __u32 flags; __u32 reserved[2]; };

#define DIAL_ERROR_DROPPED  _IOW('r', 0, struct dial)  /* misread misread missing-compat-test */
#define DIAL_ALL_TESTS      _IOW('r', 1, struct dial)  /* translated translated - */
#define DIAL_NO_PERMISSION  _IOW('r', 2, struct dial)  /* misread misread missing-compat-test */
#define DIAL_NO_MODE        _IOW('r', 3, struct dial)  /* misread misread missing-compat-test */
#define DIAL_NO_RANGE       _IOW('r', 4, struct dial)  /* misread misread missing-compat-test */
#define DIAL_NO_RESERVED    _IOW('r', 5, struct dial)  /* translated translated - */
#define DIAL_FLAGS_MASKED   _IOW('r', 6, struct dial)  /* misread misread lost-member */
#define DIAL_OTHER_ERROR    _IOW('r', 7, struct dial)  /* translated translated - */
#define DIAL_NO_BUSY        _IOW('r', 8, struct dial)  /* translated translated missing-compat-test */
#define DIAL_NO_BUSY_RANGE  _IOW('r', 9, struct dial)  /* misread misread missing-compat-test */
#define RAW_BY_LONG         _IO('r', 10)               /* misread misread unconverted-argument */
#define RAW_BY_NUMBER       _IO('r', 11)               /* same same - */
#define RAW_ON_FIFTH_TURN   _IO('r', 12)               /* misread misread unconverted-argument */
#define PICK_BY_OWN_STRIDE  _IO('r', 13)               /* unknown unknown - */
#define TWIN_WITHOUT_RECORD _IO('r', 14)               /* unknown unknown - */
#define RAW_BY_POINTER      _IO('r', 15)               /* misread misread unconverted-argument */
#define CLEARED_BY_LONG     _IO('r', 16)               /* misread misread unconverted-argument */
#define SIGNED_INTO_64_BITS _IO('r', 17)               /* misread misread unextended-argument */
