#pragma once

#include <linux/types.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define __BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define __BIG_ENDIAN_BITFIELD
#else
#define __LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN_BITFIELD
#endif
