/* A filter's options, whose numbers only its table has. */
#include <linux/compat.h>
#include <linux/netfilter.h>

#include "doors.h"

enum { FILTER_STAMP = 80, FILTER_COUNTS };

struct narrow_span { compat_long_t from, to; };
struct stamp stamp;
struct span span;

static int get(struct sock *socket, int option, void __user *value, int *length)
{
	return copy_to_user(value, &stamp, sizeof(stamp)) ? -EFAULT : 0;
}

/* The length also counts bytes that lie elsewhere. */
static int set(struct sock *socket, int option, sockptr_t value, unsigned int length)
{
	struct narrow_span narrow;
	struct span given;

	if (in_compat_syscall() && length >= sizeof(narrow)) {
		if (copy_from_sockptr(&narrow, value, sizeof(narrow)))
			return -EFAULT;
		given = (struct span){ narrow.from, narrow.to };
		length -= sizeof(narrow);
	} else {
		if (length < sizeof(given) || copy_from_sockptr(&given, value, sizeof(given)))
			return -EFAULT;
		length -= sizeof(given);
	}
	if (given.to <= 0 || given.to > 99 || length != given.to)
		return -EINVAL;
	span = given;
	return 0;
}

struct nf_sockopt_ops options = { .get_optmin = FILTER_STAMP, .get = get, .set_optmin = FILTER_COUNTS, .set = set };

/* No release has such parameters. */
static int connect(struct socket *socket, long place) { return 0; }

void set_up(struct proto_ops *operations) { operations->connect = (void *)connect; }
