/* The kernel reads the caller's ABI from its registers. The audit answers these calls itself. */
#include_next <asm/compat.h>

#ifdef CONFIG_X86_X32_ABI
#undef COMPAT_USE_64BIT_TIME
#define COMPAT_USE_64BIT_TIME in_x32_syscall()
#endif

/* An s390 program's addresses have 31 bits, so only a number loses the bit that is cleared here. */
#ifdef CONFIG_S390
#undef compat_ptr
#define compat_ptr(address) ((void __user *)__abiparity_compat_address((u32)(address)))
#endif
