/* The second try, for a header that leaves it to its user to include the C library first. */

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#if __has_include(<sys/socket.h>)
#include <sys/socket.h>
#include <sys/time.h>
#endif

#ifdef __cplusplus
#include <cstddef>
#include <cstdint>
#endif

#include <asm/bitsperlong.h>
#include <linux/const.h>
#include <linux/types.h>

/* The kernel's own, which a driver's header may lean on. */
#define BITS_PER_LONG __BITS_PER_LONG
#define BITS_TO_LONGS(bits) (((bits) - 1) / __BITS_PER_LONG + 1)
