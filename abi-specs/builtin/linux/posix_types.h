#pragma once

#include <linux/stddef.h>

/* x32 shares the 64-bit kernel's types. */
#ifdef __x86_64__
typedef long long __kernel_long_t;
typedef unsigned long long __kernel_ulong_t;
#else
typedef long __kernel_long_t;
typedef unsigned long __kernel_ulong_t;
#endif

typedef __kernel_long_t __kernel_off_t, __kernel_clock_t, __kernel_time_t, __kernel_old_time_t;
typedef long long __kernel_loff_t, __kernel_time64_t;
typedef __SIZE_TYPE__ __kernel_size_t;
typedef __PTRDIFF_TYPE__ __kernel_ssize_t, __kernel_ptrdiff_t;
typedef int __kernel_pid_t, __kernel_clockid_t, __kernel_timer_t;
typedef unsigned int __kernel_uid32_t, __kernel_gid32_t;
