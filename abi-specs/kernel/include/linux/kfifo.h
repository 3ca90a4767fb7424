/* A queue moves whole elements of its own type, which the kernel's functions are not told. */
#include_next <linux/kfifo.h>
#include <linux/uaccess.h>

#ifndef ABIPARITY_KFIFO_H
#define ABIPARITY_KFIFO_H

#define __abiparity_queue(queue, room, moved, copy) ({					\
	__typeof__((queue)->type) __first = (queue)->kfifo.data;			\
	unsigned int __count = (unsigned int)(room) / sizeof(*__first);			\
	unsigned int __held = (queue)->kfifo.in - (queue)->kfifo.out;			\
	unsigned int __bytes = (__count < __held ? __count : __held) * sizeof(*__first);	\
	*(moved) = __bytes;								\
	(int)copy;									\
})

#undef kfifo_to_user
#define kfifo_to_user(queue, to, room, moved) \
	__abiparity_queue(queue, room, moved, _copy_to_user(to, __first, __bytes))

#undef kfifo_from_user
#define kfifo_from_user(queue, from, room, moved) \
	__abiparity_queue(queue, room, moved, _copy_from_user(__first, from, __bytes))

#endif
