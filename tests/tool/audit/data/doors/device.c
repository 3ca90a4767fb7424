#include <linux/mii.h>
#include <linux/net_tstamp.h>
#include <linux/netdevice.h>

#include "doors.h"

struct stamp stamp;
struct level level;

static int private(struct net_device *device, struct ifreq *request, void __user *data, int number)
{
	struct order order;
	int kind;

	if (number == LINK_LEVEL)
		return copy_to_user(data, &level, sizeof(level)) ? -EFAULT : 0;
	if (number != LINK_ORDER || get_user(kind, (int __user *)data))
		return -EINVAL;
	switch (kind) {
	case ORDER_PING:
		return 0;
	case ORDER_STAMP:
		if (copy_from_user(&order, data, sizeof(order)))
			return -EFAULT;
		stamp.id = order.stamp.id;
		return 0;
	}
	return -EINVAL;
}

static int common(struct net_device *device, struct ifreq *request, int number)
{
	struct hwtstamp_config stamps = { .flags = level.value };

	if (number == SIOCGHWTSTAMP)
		return copy_to_user(request->ifr_data, &stamps, sizeof(stamps)) ? -EFAULT : 0;
	if (number != SIOCGMIIREG)
		return -EOPNOTSUPP;
	if_mii(request)->val_out = level.value + if_mii(request)->reg_num;
	return 0;
}

const struct net_device_ops link = { .ndo_siocdevprivate = private, .ndo_eth_ioctl = common };
