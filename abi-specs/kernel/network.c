/* How the socket core calls each handler of operations.yaml, as far as a program's bytes go. */
#include <linux/compat.h>
#include <linux/if.h>
#include <linux/socket.h>
#include <linux/sockios.h>
#include <linux/sockptr.h>
#include <linux/wireless.h>

long __abiparity_native();
int __abiparity_open_buffer(int direction, void __user *start, size_t bytes, struct iov_iter *cursor);
/* A driver's work, which is not followed. */
long __abiparity_serve(void *bytes, size_t count);
int __abiparity_message(int level, const void *payload, int bytes, int type);

#define ADDRESS_ROOM 128
#define ATTRIBUTE_ROOM 256
/* What a struct ifreq has on both sides. */
#define REQUEST_BYTES 32
#define LISTED_REQUESTS 2

static sockptr_t pointer_to(void __user *address)
{
	sockptr_t pointer = {};

	pointer.user = address;
	return pointer;
}

long on_set_option(void *socket, void __user *value, int length, int level, int option)
{
	return length < 0 ? -EINVAL : __abiparity_native(socket, level, option, pointer_to(value), length);
}

long on_set_option_of_one_level(void *socket, void __user *value, int length, int option)
{
	return length < 0 ? -EINVAL : __abiparity_native(socket, option, pointer_to(value), length);
}

long on_get_option(void *socket, void __user *value, int level, int option, int __user *length)
{
	return __abiparity_native(socket, level, option, value, length);
}

long on_get_option_by_pointers(void *socket, void __user *value, int level, int option, int __user *length)
{
	return __abiparity_native(socket, level, option, pointer_to(value), pointer_to(length));
}

long on_get_option_by_pointers_of_one_level(void *socket, void __user *value, int option, int __user *length)
{
	return __abiparity_native(socket, option, pointer_to(value), pointer_to(length));
}

long on_get_option_by_iterators(void *socket, void __user *value, int level, int option, int __user *length)
{
	struct { struct iov_iter in, out; int length; } both = {};
	long result;

	get_user(both.length, length);
	if (both.length < 0)
		return -EINVAL;
	__abiparity_open_buffer(0, value, both.length, &both.in);
	__abiparity_open_buffer(0, value, both.length, &both.out);
	result = __abiparity_native(socket, level, option, &both);
	put_user(both.length, length);
	return result;
}

long on_get_filter_option(void *socket, void __user *value, int option, int __user *length)
{
	int own_length;
	long result;

	get_user(own_length, length);
	result = __abiparity_native(socket, option, value, &own_length);
	put_user(own_length, length);
	return result;
}

static unsigned int with_mark(unsigned int flags, int is_marked)
{
	return (flags & ~MSG_CMSG_COMPAT) | (is_marked && in_compat_syscall() ? MSG_CMSG_COMPAT : 0);
}

/* The list that put_cmsg() adds to. A caller with the mark gets headers of its own size, so only the
 * payloads are compared. Without the mark, the program's bytes get the kernel's header. */
int put_message(struct msghdr *message, int level, int type, int bytes, void *payload)
{
	struct cmsghdr header = { CMSG_LEN(bytes), level, type };

	if (!message->msg_control)
		return 0;
	if (message->msg_control_is_user && in_compat_syscall() && !(message->msg_flags & MSG_CMSG_COMPAT))
		return copy_to_user(message->msg_control_user, &header, sizeof(header));
	return __abiparity_message(level, payload, bytes, type);
}

/* Control messages are judged by their types, so sendmsg() and recvmsg() have none here. */
int in_place_of_put_cmsg(void) { return 0; }

long on_send_message(void *socket, void __user *data, size_t bytes, void __user *name, unsigned int name_bytes,
		  unsigned int flags, int is_marked)
{
	struct msghdr message = { .msg_flags = with_mark(flags, is_marked) };
	char address[ADDRESS_ROOM];

	if (name_bytes > sizeof(address) || bytes > INT_MAX)
		return -EINVAL;
	(void)copy_from_user(address, name, name_bytes);
	message.msg_name = name_bytes ? address : NULL;
	message.msg_namelen = name_bytes;
	__abiparity_open_buffer(0, data, bytes, &message.msg_iter);
	return __abiparity_native(socket, &message, bytes);
}

long on_receive_message(void *socket, void __user *data, size_t bytes, void __user *name, unsigned int flags,
		     int is_marked)
{
	char address[ADDRESS_ROOM];
	struct msghdr message = { .msg_name = address, .msg_flags = with_mark(0, is_marked) };
	long result;

	if (bytes > INT_MAX)
		return -EINVAL;
	__abiparity_open_buffer(0, data, bytes, &message.msg_iter);
	result = __abiparity_native(socket, &message, bytes, with_mark(flags, is_marked), &message.msg_namelen);
	if (result >= 0 && (unsigned int)message.msg_namelen <= sizeof(address))
		(void)copy_to_user(name, address, message.msg_namelen);
	return result;
}

long on_give_address(void *socket, void __user *name, unsigned int bytes, int flags)
{
	char address[ADDRESS_ROOM];

	if (bytes > sizeof(address))
		return -EINVAL;
	(void)copy_from_user(address, name, bytes);
	return __abiparity_native(socket, address, bytes, flags);
}

/* The core copies no more than the program has room for, and that is one record. */
long on_take_address(void *socket, void __user *name, int peer)
{
	char address[ADDRESS_ROOM];
	long bytes = __abiparity_native(socket, address, peer);

	if (bytes < 0 || bytes > sizeof(address))
		return -EINVAL;
	return copy_to_user(name, address, bytes);
}

/* The core takes `data` from the request, and converts it. What the request holds stays as it is. */
long on_private_request(void *device, void __user *data, void __user *given, int number)
{
	char request[sizeof(struct ifreq)] = {};
	long result;

	(void)copy_from_user(request, given, REQUEST_BYTES);
	result = __abiparity_native(device, request, data, number);
	if (result == 0)
		(void)copy_to_user(given, request, REQUEST_BYTES);
	return result;
}

long on_device_request(void *device, void __user *given, int number)
{
	char request[sizeof(struct ifreq)] = {};
	long result;

	if (number == SIOCSHWTSTAMP || number == SIOCGHWTSTAMP || number == SIOCBONDINFOQUERY ||
	    number == SIOCBONDSLAVEINFOQUERY) {
		((struct ifreq *)request)->ifr_data = given;
		return __abiparity_native(device, request, number);
	}
	(void)copy_from_user(request, given, REQUEST_BYTES);
	/* For these numbers the union holds no pointer. */
	(void)((struct ifreq *)request)->ifr_addr.sa_family;
	result = __abiparity_native(device, request, number);
	if (result == 0)
		(void)copy_to_user(given, request, REQUEST_BYTES);
	return result;
}

long on_wan_request(void *device, void __user *given, int number)
{
	struct { unsigned int type, size, address; } passed;
	struct if_settings settings;

	(void)copy_from_user(&passed, given, sizeof(passed));
	settings.type = passed.type;
	settings.size = passed.size;
	settings.ifs_ifsu.raw_hdlc = (void __user *)(unsigned long)passed.address;
	return __abiparity_native(device, &settings);
}

long on_tool_request(void *network, void __user *data, int number)
{
	struct ifreq request = {};

	return __abiparity_native(network, &request, data);
}

/* It asks nothing about the caller but the size. A device's first address stands for all. */
int in_place_of_inet_gifconf(void *device, char __user *list, int room, int each)
{
	struct ifreq request = {};

	if (!list)
		return each;
	if (room < each)
		return 0;
	__abiparity_serve(&request.ifr_addr, sizeof(request.ifr_addr));
	return copy_to_user(list, &request, each) ?: each;
}

/* A program has room for some of its own requests, and counts those that it gets. */
long on_list_request(void *network, int __user *length, int number)
{
	unsigned int each = in_compat_syscall() ? REQUEST_BYTES : sizeof(struct ifreq), bytes;
	long result;

	put_user(LISTED_REQUESTS * each, length);
	result = __abiparity_native(network, length);
	get_user(bytes, length);
	put_user(bytes % each ? -1 : bytes / each, length);
	return result;
}

/* A driver gets the union, or for a request with a pointer the bytes behind that. It succeeds. */
static int wireless_driver(void *device, void *about, void *request, char *bytes)
{
	struct iw_point *point = request;
	long answer;

	if (!bytes) {
		__abiparity_serve(&((union iwreq_data *)request)->ap_addr, IFNAMSIZ);
		return 0;
	}
	answer = __abiparity_serve(bytes, point->length);
	point->length = answer;
	point->flags = answer >> 16;
	return 0;
}

long on_wireless_request(void *device, void __user *given, int number)
{
	struct { __u16 number, flags; } about = { number };
	struct iwreq request;
	long result;

	(void)copy_from_user(&request, given, sizeof(request));
	result = __abiparity_native(device, &request, number, &about, wireless_driver);
	if (result >= 0 && IW_IS_GET(number))
		(void)copy_to_user(given, &request, sizeof(request));
	return result;
}

/* The attributes of bpf() are alike on both sides. */
long on_map_request(void *unused, void __user *given)
{
	char attributes[ATTRIBUTE_ROOM];

	(void)copy_from_user(attributes, given, sizeof(attributes));
	return __abiparity_native(attributes);
}

long on_batch_request(void *map, void __user *given)
{
	char attributes[ATTRIBUTE_ROOM];

	(void)copy_from_user(attributes, given, sizeof(attributes));
	return __abiparity_native(map, attributes, given);
}

long on_batch_update(void *map, char *file, void __user *given)
{
	char attributes[ATTRIBUTE_ROOM];

	(void)copy_from_user(attributes, given, sizeof(attributes));
	return __abiparity_native(map, file, attributes, given);
}
