/* Whether a warning was given before changes nothing that a program sees. */
#include_next <linux/once_lite.h>

#undef DO_ONCE_LITE_IF
#define DO_ONCE_LITE_IF(condition, action, ...) ({	\
	bool __is_met = !!(condition);			\
	if (__is_met)					\
		action(__VA_ARGS__);			\
	__is_met;					\
})
