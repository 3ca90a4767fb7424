/* Hands one control message, netlink message or attribute to code that may convert its payload, or
 * takes one from it. Each driver gets the payload's size for a 64-bit program, and for its caller. */
#include <linux/compat.h>
#include <linux/socket.h>
#include <net/genetlink.h>

long __abiparity_native();

#define PAYLOAD_ROOM 1024
#define PARAMETERS 8
#define ATTRIBUTES 1024

/* What a parameter is given. `roles` has four bits for each. */
enum { STATE, ZERO, MESSAGE, FLAGS, HEADER, TABLE, REQUEST, ROLES };

struct kernel {
	long parameters[PARAMETERS];
	struct msghdr message;
	struct genl_info request;
	struct nlattr *table[ATTRIBUTES];
	char payload[PAYLOAD_ROOM];
	unsigned int flags, bytes;
};

/* The message of one type that the kernel makes. */
static struct sent { int type, bytes; void *payload; } *sent;

static unsigned int marked(unsigned int flags)
{
	return (flags & ~MSG_CMSG_COMPAT) | (in_compat_syscall() ? MSG_CMSG_COMPAT : 0);
}

static long call(struct kernel *kernel, unsigned int roles, struct msghdr *message, void *header,
		 struct genl_info *request)
{
	long values[ROLES] = { [MESSAGE] = (long)message, [FLAGS] = marked(kernel->flags), [HEADER] = (long)header,
			       [TABLE] = request ? (long)request->attrs : 0, [REQUEST] = (long)request };

#define GIVEN(at) ((roles >> 4 * at & 15) == STATE ? kernel->parameters[at] : values[roles >> 4 * at & 15])
	return __abiparity_native(GIVEN(0), GIVEN(1), GIVEN(2), GIVEN(3), GIVEN(4), GIVEN(5), GIVEN(6), GIVEN(7));
}

static void *keep(int type, int bytes, void *payload)
{
	if (sent && type == sent->type) {
		sent->bytes = bytes;
		sent->payload = payload;
	}
	return payload;
}

int in_place_of_put_cmsg(struct msghdr *message, int level, int type, int bytes, void *payload)
{
	keep(type, bytes, kmemdup(payload, bytes, 0));
	return 0;
}

int in_place_of_nla_put(struct sk_buff *buffer, int type, int bytes, const void *payload)
{
	return in_place_of_put_cmsg(NULL, 0, type, bytes, (void *)payload);
}

int in_place_of_nla_put_64bit(struct sk_buff *buffer, int type, int bytes, const void *payload)
{
	return in_place_of_nla_put(buffer, type, bytes, payload);
}

struct nlattr *in_place_of_nla_reserve(struct sk_buff *buffer, int type, int bytes)
{
	char *start = kzalloc(NLA_HDRLEN + bytes, 0);

	keep(type, bytes, start + NLA_HDRLEN);
	return (void *)start;
}

struct nlmsghdr *in_place_of_nlmsg_put(struct sk_buff *buffer, u32 port, u32 sequence, int type, int bytes)
{
	char *start = kzalloc(NLMSG_HDRLEN + bytes, 0);

	keep(type, bytes, start + NLMSG_HDRLEN);
	return (void *)start;
}

void in_place_of_nlmsg_end(void) {}

/* A message is given without attributes, so any that the code finds lie in its record. */
int in_place_of___nla_parse(struct nlattr **table, int last, const struct nlattr *first, int bytes)
{
	memset(table, 0, (last + 1) * sizeof(*table));
	return bytes ? -EINVAL : 0;
}

static long hand_out(void __user *payload, int bytes, struct sent *found)
{
	sent = NULL;
	return found->bytes == bytes ? copy_to_user(payload, found->payload, bytes) : -ENODATA;
}

long on_send(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide, int bytes)
{
	struct msghdr message = kernel->message;
	struct sent found = { type, 0, kmalloc(bytes, 0) };

	message.msg_flags = marked(message.msg_flags);
	sent = &found;
	call(kernel, roles, &message, NULL, NULL);
	return hand_out(payload, bytes, &found);
}

long on_control_message(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide,
			int bytes)
{
	struct cmsghdr *header = kmalloc(CMSG_SPACE(bytes), 0);
	struct msghdr message = kernel->message;

	*header = (struct cmsghdr){ CMSG_LEN(bytes), kernel->bytes, type };
	(void)copy_from_user(CMSG_DATA(header), payload, bytes);
	message.msg_control = header;
	message.msg_controllen = CMSG_SPACE(bytes);
	message.msg_flags = marked(message.msg_flags);
	return call(kernel, roles, &message, header, NULL);
}

long on_attribute(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide, int bytes)
{
	struct nlattr *header = kmalloc(NLA_HDRLEN + bytes, 0);
	struct genl_info request = kernel->request;

	if ((unsigned int)type >= ATTRIBUTES)
		return -EINVAL;
	*header = (struct nlattr){ NLA_HDRLEN + bytes, type };
	(void)copy_from_user((char *)header + NLA_HDRLEN, payload, bytes);
	request.attrs = kmemdup(kernel->table, sizeof(kernel->table), 0);
	request.attrs[type] = header;
	return call(kernel, roles, NULL, header, &request);
}

static struct nlmsghdr *new_message(int type, int bytes)
{
	struct nlmsghdr *header = kmalloc(NLMSG_HDRLEN + bytes, 0);

	*header = (struct nlmsghdr){ NLMSG_HDRLEN + bytes, type };
	return header;
}

long on_netlink_message(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide,
			int bytes)
{
	struct nlmsghdr *header = new_message(type, bytes);

	(void)copy_from_user(NLMSG_DATA(header), payload, bytes);
	return call(kernel, roles, NULL, header, NULL);
}

/* The translator returns a message in the kernel's layout, or null if that is the caller's. */
long through_translator_in(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide,
			   int bytes)
{
	struct nlmsghdr *header = new_message(type, bytes);

	(void)copy_from_user(NLMSG_DATA(header), payload, bytes);
	if (in_compat_syscall())
		header = (struct nlmsghdr *)call(kernel, roles, NULL, header, NULL) ?: header;
	if (IS_ERR(header) || header->nlmsg_len != NLMSG_HDRLEN + wide)
		return -EINVAL;
	memcpy(kernel->payload, NLMSG_DATA(header), wide);
	return 0;
}

/* It is given the kernel's message, and makes another. */
long through_translator_out(struct kernel *kernel, void __user *payload, unsigned int roles, int type, int wide,
			    int bytes)
{
	struct nlmsghdr *header = new_message(type, wide);
	struct sent found = { type, wide, NLMSG_DATA(header) };

	memcpy(NLMSG_DATA(header), kernel->payload, wide);
	sent = &found;
	if (in_compat_syscall() && call(kernel, roles, NULL, header, NULL))
		found.bytes = 0;
	return hand_out(payload, bytes, &found);
}
