/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct order { __u32 kind; unsigned long amount; __u32 shelf; };
struct label { __u32 kind, shelf; __u64 code; };
struct parcel { __u32 length; __u8 bytes[60]; };

#define FROM_LOCAL       _IO('p', 1)  /* misread misread unconverted-argument */
#define FROM_STATE       _IO('p', 2)  /* misread misread unconverted-argument */
#define FROM_POINTER     _IO('p', 3)  /* misread misread unconverted-argument */
#define FROM_ARRAY       _IO('p', 4)  /* misread misread unconverted-argument */
#define FROM_LONG        _IO('p', 5)  /* misread misread unconverted-argument */
#define WITHIN_STATE     _IO('p', 6)  /* misread misread unconverted-argument */
#define THREE_COPIES     _IO('p', 7)  /* misread misread unconverted-argument */
#define INTO_STATE       _IO('p', 8)  /* misread misread unconverted-argument */
#define LESSER_LENGTH    _IO('p', 9)  /* misread misread unconverted-argument */
#define LAST_TURN        _IO('p', 10) /* misread misread unconverted-argument */
#define AT_ANY_PLACE     _IO('p', 11) /* unknown unknown - */
#define FROM_ANY_PLACE   _IO('p', 12) /* unknown unknown - */
#define FIRST_PART       _IO('p', 13) /* unknown unknown - */
#define FROM_A_MEMBER_ON _IO('p', 14) /* unknown unknown - */
#define BYTE_BY_BYTE     _IO('p', 15) /* unknown unknown - */
#define WORD_BY_WORD     _IO('p', 16) /* unknown unknown - */
#define BY_OTHER_CODE    _IO('p', 17) /* unknown unknown - */
#define MANY_COPIES      _IO('p', 18) /* unknown unknown - */
#define FIXED_RECORD     _IO('p', 19) /* same same - */
#define BITMAP           _IO('p', 20) /* same same - */
#define AFTER_A_RECORD   _IO('p', 21) /* same same - */
#define AFTER_A_WALK     _IO('p', 22) /* same same - */
#define ONLY_CLEARED     _IO('p', 23) /* same same - */
#define INTO_A_MEMBER    _IO('p', 24) /* unknown unknown - */
#define BY_VOID_POINTER  _IO('p', 25) /* unknown unknown - */
#define COMPARED         _IO('p', 26) /* unknown unknown - */
#define SUM_IN_A_LOOP    _IO('p', 27) /* unknown unknown - */
