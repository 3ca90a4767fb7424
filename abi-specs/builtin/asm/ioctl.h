#pragma once

/* From the lowest bit up: number, type, argument size, direction. */
#if defined(__powerpc__) || defined(__mips__) || defined(__sparc__)
#define _IOC_SIZEBITS 13
#define _IOC_NONE 1U
#define _IOC_WRITE 4U
#else
#define _IOC_SIZEBITS 14
#define _IOC_NONE 0U
#define _IOC_WRITE 1U
#endif
#define _IOC_READ 2U

#define _IOC(direction, type, number, size) \
  ((number) | (type) << 8 | (size) << 16 | (direction) << (16 + _IOC_SIZEBITS))
#define _IO(type, number) _IOC(_IOC_NONE, type, number, 0)
#define _IOR(type, number, argument) _IOC(_IOC_READ, type, number, sizeof(argument))
#define _IOW(type, number, argument) _IOC(_IOC_WRITE, type, number, sizeof(argument))
#define _IOWR(type, number, argument) _IOC(_IOC_READ | _IOC_WRITE, type, number, sizeof(argument))

#define _IOC_NR(request) ((request) & 0xff)
#define _IOC_TYPE(request) ((request) >> 8 & 0xff)
#define _IOC_SIZE(request) ((request) >> 16 & ((1 << _IOC_SIZEBITS) - 1))
#define _IOC_DIR(request) ((request) >> (16 + _IOC_SIZEBITS))
