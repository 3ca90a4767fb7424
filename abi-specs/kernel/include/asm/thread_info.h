/* The kernel reads the caller's ABI from its thread. The audit answers this call itself. */
#include_next <asm/thread_info.h>

#ifdef in_ia32_syscall
#undef in_ia32_syscall
#define in_ia32_syscall() __abiparity_is_i386()
#endif
