#include <linux/fs.h>

long port_compat_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	return compat_ptr_ioctl(file, number, argument);
}
