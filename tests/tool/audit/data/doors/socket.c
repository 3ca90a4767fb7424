#include <linux/compat.h>
#include <net/sock.h>

#include "doors.h"

struct query32 { u32 id; compat_uptr_t answer; };

struct stamp stamp;
u32 level;
unsigned long port;

static int take_query(sockptr_t value, unsigned int length, bool converts)
{
	struct query32 narrow;
	struct query query;

	if (converts && in_compat_syscall()) {
		if (length != sizeof(narrow) || copy_from_sockptr(&narrow, value, sizeof(narrow)))
			return -EINVAL;
		query = (struct query){ narrow.id, compat_ptr(narrow.answer) };
	} else if (length != sizeof(query) || copy_from_sockptr(&query, value, sizeof(query))) {
		return -EINVAL;
	}
	return put_user(query.id, (u32 __user *)query.answer);
}

int read_notes(struct msghdr *message);

static int take_notes(sockptr_t value, unsigned int length)
{
	struct msghdr message;

	message.msg_control = memdup_sockptr(value, length);
	message.msg_controllen = length;
	return read_notes(&message);
}

static int set(struct socket *socket, int layer, int option, sockptr_t value, unsigned int length)
{
	if (layer == SOL_HINGE && option == HINGE_STAMP)
		return copy_from_sockptr(&stamp, value, sizeof(stamp)) ? -EFAULT : 0;
	if (layer != SOL_DOOR)
		return -ENOPROTOOPT;
	switch (option) {
	case DOOR_LEVEL:
		return length < sizeof(level) || copy_from_sockptr(&level, value, sizeof(level)) ? -EINVAL : 0;
	case DOOR_NOTES:
		return take_notes(value, length);
	case DOOR_QUERY:
		return take_query(value, length, false);
	case DOOR_TWIN_QUERY:
		return take_query(value, length, true);
	}
	return -ENOPROTOOPT;
}

static int get(struct socket *socket, int layer, int option, char __user *value, int __user *length)
{
	int room;

	if (get_user(room, length) || room < 0)
		return -EINVAL;
	switch (option) {
	case DOOR_STAMP:
		if (room < sizeof(stamp))
			return -EINVAL;
		return copy_to_user(value, &stamp, sizeof(stamp)) || put_user(sizeof(stamp), length) ? -EFAULT : 0;
	case DOOR_ANY_LENGTH:
		room = min_t(int, room, sizeof(stamp));
		return copy_to_user(value, &stamp, room) || put_user(room, length) ? -EFAULT : 0;
	case DOOR_COUNT:
		return put_user(port, (unsigned long __user *)value);
	}
	return -ENOPROTOOPT;
}

static int send_strictly(struct socket *socket, struct msghdr *message, size_t bytes)
{
	if (message->msg_flags & ~MSG_DONTWAIT)
		return -EOPNOTSUPP;
	return memcpy_from_msg(&level, message, sizeof(level)) ?: bytes;
}

static int receive_gladly(struct socket *socket, struct msghdr *message, size_t bytes, int flags)
{
	if (flags & ~(MSG_DONTWAIT | MSG_CMSG_COMPAT))
		return -EOPNOTSUPP;
	return memcpy_to_msg(message, &level, sizeof(level)) ?: sizeof(level);
}

static int bind_place(struct socket *socket, struct sockaddr *address, int length)
{
	if (length < sizeof(struct place))
		return -EINVAL;
	port = ((struct place *)address)->port;
	return 0;
}

static int connect_family(struct socket *socket, struct sockaddr *address, int length, int flags)
{
	level = address->sa_family;
	return length < sizeof(*address) ? -EINVAL : 0;
}

const struct proto_ops door = {
	.setsockopt = set, .getsockopt = get, .sendmsg = send_strictly, .recvmsg = receive_gladly,
	.bind = bind_place, .connect = connect_family,
};
