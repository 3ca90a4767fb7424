/* A driver with no compat handler, whose calls each copy their record in another way. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include "loom.h"

#define FETCH(x) do { if (copy_from_user(&(x), argp, sizeof(x))) return -EFAULT; } while (0)
#define GIVE(x) (copy_to_user(argp, &(x), sizeof(x)) ? -EFAULT : 0)

static long loom_warp(struct loom_warp __user *uwarp)
{
	struct loom_warp head, *warp;
	long ret;

	if (copy_from_user(&head, uwarp, sizeof(head)))
		return -EFAULT;
	if (head.count < 1 || head.count > 8)
		return -EINVAL;
	warp = memdup_user(uwarp, struct_size(warp, threads, head.count));
	if (IS_ERR(warp))
		return PTR_ERR(warp);
	ret = warp->threads[0].tension == 77;
	kfree(warp);
	return ret;
}

static long loom_big(void __user *argp)
{
	struct loom_big *big = kmalloc(sizeof *big, GFP_KERNEL);
	long ret = -EFAULT;

	if (!big)
		return -ENOMEM;
	if (copy_from_user(big, argp, sizeof *big))
		goto out;
	big->sum = big->rows[0] + big->rows[199];
	if (!copy_to_user(argp, big, sizeof *big))
		ret = 0;
out:
	kfree(big);
	return ret;
}

static long loom_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	void __user *argp = (void __user *)arg;
	int i;

	switch (cmd) {
	case LOOM_WARP:
		return loom_warp(argp);
	case LOOM_SETUP: {
		struct loom_setup s;

		if (copy_from_user(&s, argp, sizeof(struct loom_setup)) != 0)
			return -EFAULT;
		s.width = s.on ? s.speed + s.edge[1].colour : s.name[5];
		return copy_to_user(argp, &s, sizeof(struct loom_setup)) ? -EFAULT : s.weave == LOOM_TWILL;
	}
	case LOOM_STEPS: {
		struct loom_step step = { .next = argp };
		long rows = 0;

		for (i = 0; step.next && i < 3; i++) {
			if (copy_from_user(&step, (void __user *)step.next, sizeof(step)))
				return -EFAULT;
			rows += step.rows & 15;
		}
		return rows;
	}
	case LOOM_NAMES: {
		struct loom_names names;
		char __user *name;
		char first = 0;

		if (copy_from_user(&names, argp, sizeof(names)))
			return -EFAULT;
		for (i = 0; i < names.count && i < 2; i++)
			if (get_user(name, (char __user * __user *)names.names + i) || get_user(first, name))
				return -EFAULT;
		return first == 'x';
	}
	case LOOM_GROW: {
		struct loom_grow grow;
		int err = copy_struct_from_user(&grow, sizeof(grow), argp, _IOC_SIZE(cmd));

		return err ?: grow.second < 0;
	}
	case LOOM_INFO: {
		unsigned long minsz = offsetofend(struct loom_info, picks);
		struct loom_info info;

		if (copy_from_user(&info, argp, minsz))
			return -EFAULT;
		if (info.argsz < minsz)
			return -EINVAL;
		info.picks = 5;
		return copy_to_user(argp, &info, minsz) ? -EFAULT : 0;
	}
	case LOOM_BATCH: {
		struct loom_batch batch;
		struct loom_thread *all;
		long ret;

		if (copy_from_user(&batch, argp, sizeof(batch)))
			return -EFAULT;
		if (batch.count < 2 || batch.count > 4)
			return -EINVAL;
		all = memdup_array_user((void __user *)batch.threads, batch.count, sizeof(*all));
		if (IS_ERR(all))
			return PTR_ERR(all);
		ret = all[1].tension < 0;
		kfree(all);
		return ret;
	}
	case LOOM_VBATCH: {
		struct loom_batch batch;
		struct loom_thread *all;
		long ret;

		if (copy_from_user(&batch, argp, sizeof(batch)))
			return -EFAULT;
		if (batch.count < 2 || batch.count > 4)
			return -EINVAL;
		all = vmemdup_user((void __user *)batch.threads, array_size(batch.count, sizeof(*all)));
		if (IS_ERR(all))
			return PTR_ERR(all);
		ret = all[1].tension < 0;
		kvfree(all);
		return ret;
	}
	case LOOM_MASK: {
		struct loom_mask mask;

		if (copy_from_user(&mask, argp, sizeof(mask)))
			return -EFAULT;
		return mask.bits[1] & 1;
	}
	case LOOM_BIG:
		return loom_big(argp);
	case LOOM_PEEK: {
		struct loom_thread __user *to = argp;

		if (!user_write_access_begin(to, sizeof(*to)))
			return -EFAULT;
		unsafe_put_user(3, &to->colour, fault);
		unsafe_put_user(-4, &to->tension, fault);
		user_write_access_end();
		return 0;
fault:
		user_write_access_end();
		return -EFAULT;
	}
	case LOOM_CLEAR:
		return clear_user(argp, sizeof(struct loom_thread)) ? -EFAULT : 0;
	case LOOM_MACRO: {
		struct loom_thread thread;

		FETCH(thread);
		thread.tension = -thread.colour;
		return GIVE(thread);
	}
	case LOOM_PAIR: {
		long pair[2] = { -1, 2 };

		return copy_to_user(argp, pair, sizeof(pair)) ? -EFAULT : 0;
	}
	case LOOM_OFFSET:
		return put_user(4096, (off_t __user *)arg);
	case LOOM_BYPTR: {
		struct loom_thread thread;

		if (copy_from_user(&thread, argp, sizeof(thread)))
			return -EFAULT;
		return thread.tension < 0;
	}
	}
	return -ENOTTY;
}

static const struct file_operations loom_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = loom_ioctl
};
static struct miscdevice loom = { .minor = MISC_DYNAMIC_MINOR, .name = "loom", .fops = &loom_fops };
module_misc_device(loom);
MODULE_LICENSE("GPL");
