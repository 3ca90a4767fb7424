/* What programs share with the sources beside this header. */
#include <linux/ioctl.h>
#include <linux/types.h>

struct level { __u32 value; };
/* On i386 the first moves a member, and the second only ends sooner. x32 has them as x86-64 does. */
struct stamp { __u32 id; __u64 time; };
struct total { __u64 sum; __u32 count; };
struct query { __u32 id; __u32 *answer; };
struct place { __u16 family; unsigned long port; };
struct span { long from, to; };
struct letter { long kind; char mtext[1]; };
struct order { int kind; struct stamp stamp; };

#define SOL_DOOR 300
#define SOL_HINGE 301
enum { DOOR_LEVEL = 1, DOOR_STAMP, DOOR_QUERY, DOOR_TWIN_QUERY, DOOR_COUNT, DOOR_ANY_LENGTH, DOOR_NOTES };
enum { HINGE_STAMP = 1 };

enum { NOTE_LEVEL = 1, NOTE_STAMP, NOTE_TOTAL, NOTE_TAKEN_TOTAL, NOTE_COOKIE, NOTE_OWN_COOKIE };
enum { KEY_LEVEL = 1, KEY_STAMP, KEY_TOTAL, KEY_SENT_TOTAL, KEY_POLICED, KEY_WRAPPED, KEY_END };
enum { MESSAGE_TOTAL = 20, MESSAGE_LEVEL };
enum { KNOB_LEVEL = 1, KNOB_QUERY, KNOB_ADDRESS, KNOB_NOTHING };
enum { ORDER_PING = 1, ORDER_STAMP };

#define LINK_LEVEL 0x89f1
#define LINK_ORDER 0x89f2

#define PORT_LEVEL _IOR('d', 1, struct level)
#define CARD_LEVEL _IOR('d', 2, struct level)
#define CARD_STAMP _IO('d', 3)

struct ring_head { __u32 head, tail; long spare; };
struct ring_slot { __u64 sum; __u32 count; };
struct ring_stamp { __u32 id; __u64 time; };
struct ring_event { __u32 id, kind; union { struct task_struct *waiter; __aligned_u64 number; }; };
