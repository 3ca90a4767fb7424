/* Each ioctl states its verdicts on i386 and on x32, and the rule of its finding on i386. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct route { unsigned long rate; __u32 pad, reserved; };
struct bank { __u32 id; long levels[6]; };
struct entry { unsigned long key; __u32 weight; };
struct list { __u32 count; struct entry *entries; };
struct chain { struct list *list; __u32 flags; };
struct stamp { __u32 kind; __u64 when; };
struct label { long id; char text[16]; };
struct bits { long id; unsigned mode : 3, level : 5; };
struct choice { __u32 kind; union { long delta; __u32 code; } u; };
struct report { long low, high; __u32 flags; };
struct tail { unsigned long count; __u32 words[]; };
struct wrap { __u32 id; struct report report; };
struct flat { __u32 a, b; };

#define PAD_KEPT        _IOWR('k', 1, struct route)   /* translated translated - */
#define PAD_DROPPED_IN  _IOWR('k', 2, struct route)   /* misread misread lost-member */
#define PAD_DROPPED_OUT _IOWR('k', 3, struct route)   /* misread misread lost-member */
#define BANK_WHOLE      _IOWR('k', 4, struct bank)    /* translated translated - */
#define BANK_SHORT_IN   _IOWR('k', 5, struct bank)    /* misread misread lost-member */
#define BANK_SHORT_OUT  _IOWR('k', 6, struct bank)    /* misread misread lost-member */
#define BANK_MEMCPY     _IOWR('k', 7, struct bank)    /* misread misread lost-member */
#define LIST_DEEP       _IOW('k', 8, struct list)     /* translated translated - */
#define LIST_SHALLOW    _IOW('k', 9, struct list)     /* misread misread unconverted-argument */
#define CHAIN_SHALLOW   _IOW('k', 10, struct chain)   /* misread misread unconverted-argument */
#define STAMP_PACKED    _IOR('k', 11, struct stamp)   /* translated same - */
#define STAMP_TOO_LONG  _IOR('k', 12, struct stamp)   /* misread same wrong-twin */
#define LABEL_WHOLE     _IOWR('k', 13, struct label)  /* translated translated - */
#define LABEL_CUT_IN    _IOWR('k', 14, struct label)  /* misread misread lost-member */
#define LABEL_CUT_OUT   _IOWR('k', 15, struct label)  /* misread misread lost-member */
#define LABEL_NO_TEXT   _IOWR('k', 16, struct label)  /* misread misread lost-member */
#define BITS_WHOLE      _IOW('k', 17, struct bits)    /* translated translated - */
#define BITS_DROPPED    _IOW('k', 18, struct bits)    /* misread misread lost-member */
#define CHOICE_WHOLE    _IOW('k', 19, struct choice)  /* translated translated - */
#define CHOICE_UNSIGNED _IOW('k', 20, struct choice)  /* misread misread wrong-twin */
#define REPORT_WHOLE    _IOR('k', 21, struct report)  /* translated translated - */
#define REPORT_SHORT    _IOR('k', 22, struct report)  /* misread misread lost-member */
#define REPORT_NATIVE   _IOR('k', 23, struct report)  /* misread misread unconverted-argument */
#define REPORT_TWICE    _IOR('k', 24, struct report)  /* misread misread lost-member */
#define REPORT_UNSENT   _IOR('k', 25, struct report)  /* misread misread lost-member */
#define REPORT_EARLY    _IOR('k', 26, struct report)  /* misread misread lost-member */
#define REPORT_CUT      _IOR('k', 27, struct report)  /* misread misread lost-member */
#define REPORT_CONSTANT _IOR('k', 29, struct report)  /* misread misread lost-member */
#define LIMITS_WHOLE    _IOW('k', 30, struct report)  /* translated translated - */
#define LIMITS_SHORT    _IOW('k', 31, struct report)  /* misread misread lost-member */
#define LIMITS_UNUSED   _IOW('k', 32, struct report)  /* misread misread lost-member */
#define LIMITS_TWICE    _IOW('k', 33, struct report)  /* misread misread lost-member */
#define LIMITS_LATE     _IOW('k', 34, struct report)  /* misread misread lost-member */
#define LIMITS_MEMCPY   _IOW('k', 35, struct report)  /* misread misread lost-member */
#define LIMITS_CAST     _IOW('k', 36, struct report)  /* misread misread wrong-twin */
#define TAIL_WHOLE      _IOW('k', 37, struct tail)    /* translated translated - */
#define TAIL_MISPLACED  _IOW('k', 38, struct tail)    /* misread misread unconverted-argument */
#define WRAP_WHOLE      _IOW('k', 39, struct wrap)    /* translated translated - */
#define WRAP_DROPPED    _IOW('k', 40, struct wrap)    /* misread misread lost-member */
#define WORD_NARROW     _IOR('k', 41, long)           /* translated translated - */
#define WORD_WIDE       _IOR('k', 42, long)           /* misread misread unconverted-argument */
#define WORD_SHORT      _IOR('k', 43, long)           /* misread misread lost-member */
#define WORD_SIGNED     _IOW('k', 44, long)           /* translated translated - */
#define WORD_UNSIGNED   _IOW('k', 45, long)           /* misread misread wrong-twin */
#define FLAT_START      _IOW('k', 46, struct flat)    /* same same - */
#define FLAT_STOP       _IOW('k', 47, struct flat)    /* rejected rejected wrong-compat-number */
#define FLAT_IGNORED    _IOW('k', 48, struct flat)    /* rejected rejected missing-compat-case */
#define FLAT_REFUSED    _IOW('k', 49, struct flat)    /* rejected rejected missing-compat-case */
#define FLAT_NO_ADDRESS _IOW('k', 50, struct flat)    /* rejected rejected missing-compat-case */
#define BARE_START      _IO('k', 51)                  /* same same - */
#define BARE_IGNORED    _IO('k', 52)                  /* rejected rejected missing-compat-case */
#define BARE_MISTAKEN   _IO('k', 53)                  /* rejected rejected wrong-compat-number */
#define LIMITS_OTHER    _IOW('k', 54, struct report)  /* misread misread lost-member */
#define VALUE_DROPPED   _IO('k', 55)                  /* misread misread lost-member */
#define VALUE_CUT       _IO('k', 56)                  /* misread misread lost-member */
#define LIMITS_FALLS    _IOW('k', 57, struct report)  /* misread misread unconverted-argument */
#define WRAP_NESTED     _IOW('k', 59, struct wrap)    /* translated translated - */
#define BANK_FIRST_ONLY _IOWR('k', 58, struct bank)   /* misread misread lost-member */
