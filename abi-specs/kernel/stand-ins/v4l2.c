/* What the V4L2 core does with a driver's own ioctls, for trees that have no sources. It copies as
 * many bytes as the number says. The standard ioctls are the core's to serve, and are not seen. */
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <media/v4l2-ioctl.h>

extern const struct v4l2_ioctl_ops *the_operations;

long int video_usercopy(struct file *file, unsigned int number, unsigned long address,
			v4l2_kioctl serve)
{
	void *record;
	long result;

	if (_IOC_DIR(number) == _IOC_NONE)
		return serve(file, number, (void *)address);
	record = kzalloc(1 << _IOC_SIZEBITS, GFP_KERNEL);
	if (number & IOC_IN)
		(void)copy_from_user(record, (void __user *)address, _IOC_SIZE(number));
	result = serve(file, number, record);
	if (number & IOC_OUT)
		(void)copy_to_user((void __user *)address, record, _IOC_SIZE(number));
	return result;
}

static long serve_private(struct file *file, unsigned int number, void *record)
{
	if (!the_operations->vidioc_default)
		return -ENOTTY;
	return the_operations->vidioc_default(file, file->private_data, true, number, record);
}

long int video_ioctl2(struct file *file, unsigned int number, unsigned long address)
{
	return video_usercopy(file, number, address, serve_private);
}
