/* What the DRM core does with a driver's own ioctls, for trees that have no sources. The ordinal
 * picks the entry, and the caller's size says how much is copied. */
#include <drm/drm.h>
#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_ioctl.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

extern const struct drm_driver *the_driver;
extern struct drm_device *the_device;

/* A driver's compat handler calls this too, with the record that it has converted. */
long drm_ioctl_kernel(struct file *file, drm_ioctl_t serve, void *record, u32 permissions)
{
	return serve(the_device, record, file->private_data);
}

long drm_ioctl(struct file *file, unsigned int number, unsigned long address)
{
	unsigned int entry = _IOC_NR(number) - DRM_COMMAND_BASE;
	const struct drm_ioctl_desc *served;
	void *record;
	long result;

	if (_IOC_TYPE(number) != DRM_IOCTL_BASE || entry >= (unsigned int)the_driver->num_ioctls)
		return -ENOTTY;
	served = &the_driver->ioctls[entry];
	if (!served->func)
		return -EINVAL;
	record = kzalloc(1 << _IOC_SIZEBITS, GFP_KERNEL);
	if (number & served->cmd & IOC_IN)
		(void)copy_from_user(record, (void __user *)address, _IOC_SIZE(number));
	result = drm_ioctl_kernel(file, served->func, record, served->flags);
	if (number & served->cmd & IOC_OUT)
		(void)copy_to_user((void __user *)address, record, _IOC_SIZE(number));
	return result;
}

#ifdef CONFIG_COMPAT
long drm_compat_ioctl(struct file *file, unsigned int number, unsigned long address)
{
	return drm_ioctl(file, number, address);
}
#endif
