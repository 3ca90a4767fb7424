#pragma once

#define __BITS_PER_LONG __LONG_WIDTH__
#define __BITS_PER_LONG_LONG 64
