/* One driver behind each of the kernel's cores. */
#include <drm/drm_drv.h>
#include <drm/drm_ioctl.h>
#include <linux/blkdev.h>
#include <linux/compat.h>
#include <linux/tty.h>
#include <linux/tty_ldisc.h>
#include <media/v4l2-dev.h>
#include <media/v4l2-ioctl.h>
#include <sound/core.h>
#include <sound/hwdep.h>

#include "cores.h"

static struct level level;
static struct stamp stamp;

#define GIVE(what) (copy_to_user((void __user *)argument, &what, sizeof(what)) ? -EFAULT : 0)

static int disk_ioctl(struct block_device *disk, fmode_t mode, unsigned int number, unsigned long argument)
{
	return number == DISK_LEVEL ? GIVE(level) : number == DISK_STAMP ? GIVE(stamp) : -ENOTTY;
}
const struct block_device_operations disk = { .ioctl = disk_ioctl, .compat_ioctl = blkdev_compat_ptr_ioctl };

static int line_ioctl(struct tty_struct *tty, unsigned int number, unsigned long argument)
{
	return number == LINE_LEVEL ? GIVE(level) : -ENOIOCTLCMD;
}
struct tty_ldisc_ops line = { .ioctl = line_ioctl };

static int port_ioctl(struct tty_struct *tty, unsigned int number, unsigned long argument)
{
	return number == PORT_LEVEL || number == PORT_STATUS ? GIVE(level) : -ENOIOCTLCMD;
}
const struct tty_operations port = { .ioctl = port_ioctl };

static long pipe_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	return number == PIPE_LEVEL || number == PIPE_WAITING ? GIVE(level) : -ENOTTY;
}
const struct file_operations pipe = { .unlocked_ioctl = pipe_ioctl };

static int sound_ioctl(struct snd_hwdep *device, struct file *file, unsigned int number, unsigned long argument)
{
	return number == SOUND_LEVEL ? GIVE(level) : -ENOTTY;
}
void set_up_sound(struct snd_hwdep *device) { device->ops.ioctl = sound_ioctl; }

static long camera_default(struct file *file, void *handle, bool has_priority, unsigned int number, void *record)
{
	if (number != CAMERA_OWN && number != CAMERA_COMMON)
		return -ENOTTY;
	*(struct level *)record = level;
	return 0;
}
const struct v4l2_ioctl_ops camera_ioctls = { .vidioc_default = camera_default };
const struct v4l2_file_operations camera = { .unlocked_ioctl = video_ioctl2 };

static int screen_level(struct drm_device *device, void *record, struct drm_file *file)
{
	level = *(struct level *)record;
	return 0;
}
static int screen_stamp(struct drm_device *device, void *record, struct drm_file *file)
{
	struct stamp *given = record;

	stamp.time = given->time;
	return 0;
}
static int screen_query(struct drm_device *device, void *record, struct drm_file *file)
{
	struct query *query = record;

	return put_user(level.value + query->id, query->answer);
}
static long screen_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	struct { u32 id; compat_uptr_t answer; } twin;
	struct query query;

	if (_IOC_NR(number) != _IOC_NR(SCREEN_QUERY))
		return drm_compat_ioctl(file, number, argument);
	if (copy_from_user(&twin, compat_ptr(argument), sizeof(twin)))
		return -EFAULT;
	query = (struct query){ twin.id, compat_ptr(twin.answer) };
	return drm_ioctl_kernel(file, screen_query, &query, 0);
}
static const struct drm_ioctl_desc screen_ioctls[] = {
	{ .cmd = SCREEN_LEVEL, .func = screen_level },
	{ .cmd = SCREEN_STAMP, .func = screen_stamp },
	{ .cmd = SCREEN_QUERY, .func = screen_query },
};
const struct file_operations screen = { .unlocked_ioctl = drm_ioctl, .compat_ioctl = screen_compat_ioctl };
const struct drm_driver screen_driver = { .fops = &screen, .ioctls = screen_ioctls, .num_ioctls = 3 };
