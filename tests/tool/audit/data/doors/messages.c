#include <net/netlink.h>
#include <net/rtnetlink.h>
#include <net/sock.h>

#include "doors.h"

struct stamp stamp;
struct total total;
struct level level;
unsigned long cookie;

void give_notes(struct msghdr *message)
{
	put_cmsg(message, SOL_DOOR, NOTE_LEVEL, sizeof(level), &level);
	put_cmsg(message, SOL_DOOR, NOTE_STAMP, sizeof(stamp), &stamp);
	put_cmsg(message, SOL_DOOR, NOTE_TOTAL, sizeof(total), &total);
}

void give_cookie(struct msghdr *message)
{
	unsigned int narrow = cookie;

	if (message->msg_flags & MSG_CMSG_COMPAT)
		put_cmsg(message, SOL_DOOR, NOTE_OWN_COOKIE, sizeof(narrow), &narrow);
	else
		put_cmsg(message, SOL_DOOR, NOTE_OWN_COOKIE, sizeof(cookie), &cookie);
}

int take_notes(struct msghdr *message)
{
	struct cmsghdr *note;

	for_each_cmsghdr(note, message) {
		switch (note->cmsg_type) {
		case NOTE_TAKEN_TOTAL:
			if (note->cmsg_len != CMSG_LEN(sizeof(total)))
				return -EINVAL;
			memcpy(&total, CMSG_DATA(note), sizeof(total));
			break;
		case NOTE_COOKIE:
			cookie = *(unsigned long *)CMSG_DATA(note);
		}
	}
	return 0;
}

const struct nla_policy keys[KEY_END] = { [KEY_POLICED] = NLA_POLICY_EXACT_LEN(sizeof(struct query)) };

static void take_total(const struct nlattr *key)
{
	const struct total *given = nla_data(key);

	total.sum = given->sum;
}

void take_keys(struct nlattr **given)
{
	level = *(struct level *)nla_data(given[KEY_LEVEL]);
	take_total(given[KEY_TOTAL]);
}

int give_keys(struct sk_buff *buffer)
{
	return nla_put(buffer, KEY_STAMP, sizeof(stamp), &stamp) ?: nla_put(buffer, KEY_SENT_TOTAL, sizeof(total), &total);
}

void give_message(struct sk_buff *buffer)
{
	struct total *head = nlmsg_data(nlmsg_put(buffer, 0, 0, MESSAGE_TOTAL, sizeof(*head), 0));

	*head = total;
}

static int take_message(struct sk_buff *buffer, struct nlmsghdr *message, struct netlink_ext_ack *reply)
{
	level = *(struct level *)nlmsg_data(message);
	return 0;
}

int (*const handlers[])(struct sk_buff *, struct nlmsghdr *, struct netlink_ext_ack *) = {
	[MESSAGE_LEVEL] = take_message,
};

static int give_bytes(struct sk_buff *buffer, const void *bytes, int count, int key)
{
	return nla_put(buffer, key, count, bytes);
}

int give_wrapped(struct sk_buff *buffer) { return give_bytes(buffer, &stamp, sizeof(stamp), KEY_WRAPPED); }
