/* What the kernel does with a program's list of buffers, for trees that have no sources. It reads
 * the list in the caller's layout. The parameters' types vary by release, so the kernel's own
 * declaration is hidden. */
#define import_iovec as_declared
#include <linux/compat.h>
#include <linux/uaccess.h>
#include <linux/uio.h>
#undef import_iovec

ssize_t import_iovec(int direction, const struct iovec __user *list, unsigned int count,
		     unsigned int room, struct iovec **copy, struct iov_iter *iterator)
{
#ifdef CONFIG_COMPAT
	struct compat_iovec twin;

	if (in_compat_syscall()) {
		(void)copy_from_user(&twin, list, sizeof(twin));
		return twin.iov_len;
	}
#endif
	struct iovec first;

	(void)copy_from_user(&first, list, sizeof(first));
	return first.iov_len;
}
