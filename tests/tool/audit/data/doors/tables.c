#include <linux/atmdev.h>
#include <linux/fs.h>
#include <linux/kfifo.h>
#include <linux/serial_core.h>
#include <linux/tty.h>
#include <linux/usb.h>
#include <linux/usb/serial.h>

#include "doors.h"

#define GIVE(what) (copy_to_user((void __user *)argument, &what, sizeof(what)) ? -EFAULT : 0)

struct level level;
struct stamp stamp;

static int port_ioctl(struct uart_port *port, unsigned int number, unsigned long argument)
{
	return number == PORT_LEVEL ? GIVE(level) : -ENOIOCTLCMD;
}
const struct uart_ops port = { .ioctl = port_ioctl };

static int cable_ioctl(struct tty_struct *tty, unsigned int number, unsigned long argument)
{
	return number == TIOCSERGETLSR ? GIVE(level) : -ENOIOCTLCMD;
}
struct usb_serial_driver cable = { .ioctl = cable_ioctl };

static int cell_ioctl(struct atm_dev *device, unsigned int number, void __user *argument) { return GIVE(stamp); }
const struct atmdev_ops cell = { .ioctl = cell_ioctl };

/* Two tables of the module's own. Nothing here calls through the second. */
struct card_ops { int (*control)(unsigned int number, void __user *argument); };
struct spare_ops { int (*control)(unsigned int number, void __user *argument); };

static int card_control(unsigned int number, void __user *argument)
{
	return number == CARD_LEVEL ? GIVE(level) : number == CARD_STAMP ? GIVE(stamp) : -ENOTTY;
}
const struct card_ops card = { .control = card_control };

static int spare_control(unsigned int number, void __user *argument) { return number == CARD_LEVEL ? GIVE(stamp) : -ENOTTY; }
const struct spare_ops spare = { .control = spare_control };

static long card_ioctl(struct file *file, unsigned int number, unsigned long argument)
{
	const struct card_ops *operations = file->private_data;

	return operations->control(number, (void __user *)argument);
}

static DEFINE_KFIFO(stamps, struct stamp, 4);

static ssize_t read_queue(struct file *file, char __user *buffer, size_t room, loff_t *position)
{
	unsigned int moved;

	return kfifo_to_user(&stamps, buffer, room, &moved) ?: moved;
}

static ssize_t write_copy(struct file *file, const char __user *buffer, size_t bytes, loff_t *position)
{
	struct stamp *given = bytes < sizeof(*given) ? ERR_PTR(-EINVAL) : memdup_user(buffer, bytes);

	if (IS_ERR(given))
		return PTR_ERR(given);
	stamp.time = given->time;
	return bytes;
}

static ssize_t read_pieces(struct kiocb *control, struct iov_iter *to) { return copy_to_iter(&stamp, sizeof(stamp), to); }

const struct file_operations cards = {
	.unlocked_ioctl = card_ioctl, .compat_ioctl = compat_ptr_ioctl, .read = read_queue, .write = write_copy,
};
static int queue_command(struct io_uring_cmd *command, unsigned int flags) { return 0; }
const struct file_operations pieces = { .read_iter = read_pieces, .uring_cmd = queue_command };
