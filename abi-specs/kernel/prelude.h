/* Read before every kernel source file, after the kernel's own forced includes. The kernel marks a
 * program's memory for sparse alone; this makes the mark visible in Clang's syntax tree. */
#undef __user
#define __user __attribute__((btf_type_tag("user")))

/* The audit knows what these do: see functions.yaml. */
void *__abiparity_user(const volatile void *address);
unsigned long __abiparity_same(unsigned long value);
unsigned long __abiparity_compat_address(unsigned long value);
int __abiparity_is_compat(void);
int __abiparity_is_i386(void);

/* The kernel adds O_LARGEFILE for a 64-bit program. One of 32 bits that means the same passes it. */
#define force_o_largefile() 0
