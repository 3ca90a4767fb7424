/* Code that converts a message's payload for a 32-bit caller, rightly or not. */
#include <linux/compat.h>
#include <net/genetlink.h>
#include <net/sock.h>

#include "doors.h"

enum { SOUND_OUT = 1, SWAPPED_OUT, SOUND_IN, CUT_IN, BY_SETTING, SOUND_KEY_IN, LOST_KEY_IN, SOUND_KEY_OUT,
       SOUND_HEAD_OUT, NEVER_CALLED, BY_LENGTH };

struct narrow_span { compat_long_t from, to; };

struct span span;
unsigned long cookie;
bool is_narrow;

void give_sound(struct msghdr *message)
{
	struct narrow_span narrow = { span.from, span.to };

	if (message->msg_flags & MSG_CMSG_COMPAT)
		put_cmsg(message, SOL_DOOR, SOUND_OUT, sizeof(narrow), &narrow);
	else
		put_cmsg(message, SOL_DOOR, SOUND_OUT, sizeof(span), &span);
}

void give_swapped(struct msghdr *message, int flags)
{
	struct narrow_span narrow = { span.to, span.from };

	if (flags & MSG_CMSG_COMPAT)
		put_cmsg(message, SOL_DOOR, SWAPPED_OUT, sizeof(narrow), &narrow);
	else
		put_cmsg(message, SOL_DOOR, SWAPPED_OUT, sizeof(span), &span);
}

void give_by_setting(struct msghdr *message)
{
	struct narrow_span narrow = { span.from, span.to };

	if (is_narrow)
		put_cmsg(message, SOL_DOOR, BY_SETTING, sizeof(narrow), &narrow);
	else
		put_cmsg(message, SOL_DOOR, BY_SETTING, sizeof(span), &span);
}

/* The twin is there, and nothing uses it. */
void give_unconverted(struct msghdr *message)
{
	put_cmsg(message, SOL_DOOR, NEVER_CALLED, sizeof(span), &span);
}

/* The core converts a time stamp only at its own level. */
void give_time(struct msghdr *message, struct __kernel_old_timeval *time)
{
	put_cmsg(message, SOL_DOOR, SO_TIMESTAMP_OLD, sizeof(*time), time);
}

int take(struct msghdr *message)
{
	struct cmsghdr *note;

	for_each_cmsghdr(note, message) {
		bool is_compat = message->msg_flags & MSG_CMSG_COMPAT;

		if (note->cmsg_type == SOUND_IN)
			cookie = is_compat ? *(u32 *)CMSG_DATA(note) : *(unsigned long *)CMSG_DATA(note);
		if (note->cmsg_type == CUT_IN && is_compat) {
			span.from = ((struct narrow_span *)CMSG_DATA(note))->from;
			span.to = (short)((struct narrow_span *)CMSG_DATA(note))->to;
		} else if (note->cmsg_type == CUT_IN) {
			span = *(struct span *)CMSG_DATA(note);
		}
	}
	return 0;
}

int take_sound_key(struct sk_buff *buffer, struct genl_info *request)
{
	if (in_compat_syscall()) {
		struct narrow_span *narrow = nla_data(request->attrs[SOUND_KEY_IN]);

		span = (struct span){ narrow->from, narrow->to };
	} else {
		span = *(struct span *)nla_data(request->attrs[SOUND_KEY_IN]);
	}
	return span.from > span.to;
}

void take_lost_key(struct nlattr **keys)
{
	if (in_compat_syscall())
		span = (struct span){ ((struct narrow_span *)nla_data(keys[LOST_KEY_IN]))->from };
	else
		span = *(struct span *)nla_data(keys[LOST_KEY_IN]);
}

int give_key(struct sk_buff *buffer)
{
	struct narrow_span narrow = { span.from, span.to };

	if (in_compat_syscall())
		return nla_put(buffer, SOUND_KEY_OUT, sizeof(narrow), &narrow);
	return nla_put(buffer, SOUND_KEY_OUT, sizeof(span), &span);
}

void give_head(struct sk_buff *buffer)
{
	if (in_compat_syscall())
		*(struct narrow_span *)nlmsg_data(nlmsg_put(buffer, 0, 0, SOUND_HEAD_OUT, sizeof(struct narrow_span), 0)) =
			(struct narrow_span){ span.from, span.to };
	else
		*(struct span *)nlmsg_data(nlmsg_put(buffer, 0, 0, SOUND_HEAD_OUT, sizeof(span), 0)) = span;
}

int give_by_length(struct sk_buff *buffer, int length)
{
	if (length == sizeof(unsigned long))
		return nla_put(buffer, BY_LENGTH, sizeof(cookie), &cookie);
	return length == sizeof(u32) ? nla_put_u32(buffer, BY_LENGTH, cookie) : 0;
}
