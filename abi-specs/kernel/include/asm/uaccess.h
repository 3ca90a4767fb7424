/* The kernel reaches single values of a program in assembly. Here they are plain loads and stores. */
#include_next <asm/uaccess.h>

#ifndef ABIPARITY_UACCESS_H
#define ABIPARITY_UACCESS_H

#define __abiparity_at(p) (*(__typeof_unqual__(*(p)) *)__abiparity_user(p))

#undef get_user
#undef __get_user
#undef unsafe_get_user
#define get_user(x, p) ({ (x) = __abiparity_at(p); 0; })
#define __get_user(x, p) get_user(x, p)
#define unsafe_get_user(x, p, label) get_user(x, p)

#undef put_user
#undef __put_user
#undef unsafe_put_user
#define put_user(x, p) ({ __abiparity_at(p) = (__typeof__(*(p)))(x); 0; })
#define __put_user(x, p) put_user(x, p)
#define unsafe_put_user(x, p, label) put_user(x, p)

#undef unsafe_copy_to_user
#define unsafe_copy_to_user(to, from, size, label) ((void)raw_copy_to_user(to, from, size))

/* The two programs are taken to have as many addresses, whose number is not known. */
#ifdef CONFIG_COMPAT
unsigned long __abiparity_address_space(int part) __attribute__((const));
#undef TASK_SIZE
#define TASK_SIZE __abiparity_address_space(0)
#undef STACK_TOP
#define STACK_TOP __abiparity_address_space(1)
#endif

#endif
