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

#include "known_macros.h"
