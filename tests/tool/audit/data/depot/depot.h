/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct order { __u32 kind; unsigned long amount; __u32 shelf; };
struct label { __u32 kind, shelf; __u64 code; };
struct parcel { __u8 bytes[32]; };
struct owner { __kernel_uid_t user; __u16 shelf; };

#if defined(__LP64__)
typedef __u32 slot_t;
#else
typedef __u16 slot_t;
#endif
struct slot { slot_t row, column; };

#define ARRAY_READ_LATER    _IOW('d', 1, struct parcel)  /* misread misread unconverted-argument */
#define ARRAY_OF_FIXED      _IOW('d', 2, struct parcel)  /* same same - */
#define ARRAY_BY_WAY_OF     _IO('d', 3)                  /* misread misread unconverted-argument */
#define ARRAY_FILLED_BEFORE _IOR('d', 4, struct parcel)  /* misread misread unconverted-argument */
#define HEAP_COPIED_LATER   _IOW('d', 5, struct parcel)  /* misread misread unconverted-argument */
#define GLOBAL_READ_LATER   _IO('d', 6)                  /* misread misread unconverted-argument */
#define HANDED_TO_PARSER    _IO('d', 7)                  /* unknown unknown - */
#define ONE_OF_TWO_RECORDS  _IO('d', 8)                  /* unknown unknown - */
#define FOR_NEXT_CALL       _IO('d', 9)                  /* unknown unknown - */
#define NEXT_CALL           _IO('d', 10)                 /* same same - */
#define SCRATCH_OF_FIXED    _IOW('d', 11, struct label)  /* same same - */
#define ATOMIC_LONG         _IO('d', 12)                 /* misread misread unconverted-argument */
#define ATOMIC_WITHIN       _IO('d', 13)                 /* misread misread unconverted-argument */
#define ATOMIC_64           _IO('d', 14)                 /* same same - */
#define ERROR_RANGE         _IO('d', 15)                 /* misread misread unextended-argument */
#define ONLY_MINUS_ONE      _IO('d', 16)                 /* misread misread unextended-argument */
#define ONLY_NEGATIVE       _IO('d', 17)                 /* misread misread unextended-argument */
#define OVERFLOW_GUARD      _IO('d', 18)                 /* same same - */
#define ONE_USER            _IO('d', 19)                 /* misread same unconverted-argument */
#define FOUR_USERS          _IO('d', 20)                 /* misread same unconverted-argument */
#define OWNER_READ_LATER    _IO('d', 21)                 /* misread same unconverted-argument */
#define CHOSEN_TYPEDEF      _IO('d', 22)                 /* misread misread unconverted-argument */
#define BITS_FILL_LONGS     _IO('d', 23)                 /* same same - */
#define BITS_LEAVE_HALF     _IO('d', 24)                 /* misread misread unconverted-argument */
#define BITS_ON_HEAP        _IO('d', 25)                 /* same same - */
#define HALF_ON_HEAP        _IO('d', 26)                 /* misread misread unconverted-argument */
#define LONGS_ON_HEAP       _IO('d', 27)                 /* misread misread unconverted-argument */
