#include <linux/uaccess.h>

#include "shapes.h"

long take_elsewhere(unsigned long address) {
	struct span span;

	return copy_from_user(&span, (void __user *)address, sizeof(span)) ? -EFAULT : span.kind;
}
