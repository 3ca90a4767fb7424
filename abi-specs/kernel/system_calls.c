/* What Linux's own system calls run in place of some of its functions. None of those takes a
 * record of the program's but as it is stated here. */
#include <linux/compat.h>
#include <linux/slab.h>
#include <linux/socket.h>
#include <linux/uio.h>

long __abiparity_serve();
void *__abiparity_find(const void *start, size_t bytes, int byte);

/* System V and POSIX messages are kept in a chain of pages. */
void *in_place_of_load_msg(const void __user *text, size_t bytes)
{
	return __abiparity_find(memdup_user(text, bytes), bytes, 0);
}

int in_place_of_store_msg(void __user *text, void *message, size_t bytes)
{
	return copy_to_user(text, __abiparity_find(message, 0, 0), bytes);
}

/* It loads the program's buffer only to get a message of that size, which is then written over. */
void *in_place_of_prepare_copy(void __user *buffer, size_t bytes)
{
	return __abiparity_find(NULL, bytes, 0);
}

/* The first entry of a list of buffers stands for all. */
struct iovec *in_place_of_iovec_from_user(const struct iovec __user *list, unsigned long count, unsigned long room,
					  struct iovec *copy, bool is_narrow)
{
	struct compat_iovec narrow;

	if (count > 1)
		return ERR_PTR(-EINVAL);
	if (count == 0)
		return copy;
	if (is_narrow) {
		(void)copy_from_user(&narrow, list, sizeof(narrow));
		copy->iov_base = compat_ptr(narrow.iov_base);
		copy->iov_len = narrow.iov_len;
	} else {
		(void)copy_from_user(copy, list, sizeof(*copy));
	}
	return copy->iov_len > INT_MAX ? ERR_PTR(-EINVAL) : copy;
}

/* Control messages are judged by their types, and a socket's handlers with the mark of a 32-bit
 * caller. Both are left out here. */
int in_place_of_cmsghdr_from_user_compat_to_kern(struct msghdr *message, void *socket, void *room)
{
	message->msg_control = room;
	return 0;
}

int in_place_of_sock_sendmsg_nosec(void *socket, struct msghdr *message)
{
	return __abiparity_serve(socket, &message->msg_iter, kmemdup(message->msg_name, message->msg_namelen, 0),
				 message->msg_namelen, message->msg_controllen, message->msg_flags & ~MSG_CMSG_COMPAT);
}

int in_place_of_sock_recvmsg_nosec(void *socket, struct msghdr *message, int flags)
{
	struct { struct __kernel_sockaddr_storage name; unsigned int flags; unsigned short name_bytes, used; } got;
	int result = __abiparity_serve(socket, &message->msg_iter, message->msg_control_user, message->msg_controllen,
				       flags & ~MSG_CMSG_COMPAT, (char *)&got);

	if (message->msg_name)
		memcpy(message->msg_name, &got.name, sizeof(got.name));
	message->msg_namelen = got.name_bytes;
	message->msg_control_user += got.used;
	message->msg_flags = (message->msg_flags & MSG_CMSG_COMPAT) | (got.flags & ~MSG_CMSG_COMPAT);
	return result;
}

/* A program knows no more of the attributes than the kernel does. */
int in_place_of_bpf_check_uarg_tail_zero(void *attributes, size_t known, size_t given)
{
	return given > known ? -E2BIG : 0;
}

/* These work on a program's page tables and mappings, and so take its addresses for numbers. */
#define HELD_TO_ARGUMENTS(name) \
	long in_place_of_##name(ulong a, ulong b, ulong c, ulong d, ulong e, ulong f, ulong g) \
	{ \
		return __abiparity_serve(#name, a, b, c, d, e, f, g); \
	}

HELD_TO_ARGUMENTS(vma_modify)
HELD_TO_ARGUMENTS(copy_vma)
HELD_TO_ARGUMENTS(do_vmi_munmap)
HELD_TO_ARGUMENTS(move_page_tables)
HELD_TO_ARGUMENTS(__mm_populate)
