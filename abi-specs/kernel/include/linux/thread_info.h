/* A driver may ask its thread's flags whether the caller has 32 bits. The audit answers that itself. */
#include_next <linux/thread_info.h>

#if defined(TIF_32BIT_ADDR)
#define __abiparity_compat_flag TIF_32BIT_ADDR
#elif defined(TIF_32BIT)
#define __abiparity_compat_flag TIF_32BIT
#elif defined(TIF_31BIT)
#define __abiparity_compat_flag TIF_31BIT
#elif defined(TIF_ADDR32)
#define __abiparity_compat_flag TIF_ADDR32
#endif

#ifdef __abiparity_compat_flag
#undef test_thread_flag
#define test_thread_flag(flag) \
	__builtin_choose_expr(__builtin_constant_p(flag) ? (flag) == __abiparity_compat_flag : 0, \
			      __abiparity_is_compat(), test_ti_thread_flag(current_thread_info(), flag))
#endif
