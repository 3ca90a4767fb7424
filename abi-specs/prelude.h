/* Read before every header: names that driver headers use without including anything. A header
 * that defines one of them itself gets its own. */

#define __user
#define __force
#define __iomem
#define __rcu
#define __bitwise
#define __nonstring
#define __counted_by(member)
#define __counted_by_le(member)
#define __counted_by_be(member)
#define __must_check
#define __maybe_unused
#define __always_unused
#define __packed __attribute__((packed))
#define __aligned(bytes) __attribute__((aligned(bytes)))
#define __aligned_u64 __u64 __attribute__((aligned(8)))
#define __aligned_s64 __s64 __attribute__((aligned(8)))
#define __aligned_le64 __le64 __attribute__((aligned(8)))
#define __aligned_be64 __be64 __attribute__((aligned(8)))
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))

/* For known_macros.txt. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ABIPARITY_BIG(bits, n) ((__UINT##bits##_TYPE__)(n))
#define ABIPARITY_LITTLE(bits, n) __builtin_bswap##bits(n)
#else
#define ABIPARITY_BIG(bits, n) __builtin_bswap##bits(n)
#define ABIPARITY_LITTLE(bits, n) ((__UINT##bits##_TYPE__)(n))
#endif

/* A 64-bit kernel is built with it, and no 32-bit program is. */
#ifdef __LP64__
#define CONFIG_64BIT 1
#endif

/* When a type's name is looked up in vain, the one with this prefix stands in. */
#define ABIPARITY_INTEGERS(bits, word)                                                       \
  typedef signed word __abiparity_s##bits, __abiparity___s##bits;                            \
  typedef unsigned word __abiparity_u##bits, __abiparity___u##bits, __abiparity___le##bits, \
      __abiparity___be##bits;                                                                \
  typedef __INT##bits##_TYPE__ __abiparity_int##bits##_t;                                    \
  typedef __UINT##bits##_TYPE__ __abiparity_uint##bits##_t;
ABIPARITY_INTEGERS(8, char)
ABIPARITY_INTEGERS(16, short)
ABIPARITY_INTEGERS(32, int)
ABIPARITY_INTEGERS(64, long long)
#undef ABIPARITY_INTEGERS

/* What a 64-bit kernel calls the types of a 32-bit program. */
typedef short __abiparity_compat_short_t;
typedef unsigned short __abiparity_compat_ushort_t;
typedef int __abiparity_compat_int_t, __abiparity_compat_long_t, __abiparity_compat_ssize_t,
    __abiparity_compat_off_t, __abiparity_compat_pid_t, __abiparity_compat_clock_t,
    __abiparity_compat_key_t, __abiparity_old_time32_t;
typedef unsigned int __abiparity_compat_uint_t, __abiparity_compat_ulong_t,
    __abiparity_compat_size_t, __abiparity_compat_uptr_t, __abiparity_compat_caddr_t,
    __abiparity_compat_ino_t;
#if defined(__i386__) || defined(__x86_64__)
#define ABIPARITY_COMPAT_ALIGN __attribute__((aligned(4)))
#else
#define ABIPARITY_COMPAT_ALIGN
#endif
typedef long long __abiparity_compat_s64 ABIPARITY_COMPAT_ALIGN, __abiparity_compat_loff_t;
typedef unsigned long long __abiparity_compat_u64 ABIPARITY_COMPAT_ALIGN;
#undef ABIPARITY_COMPAT_ALIGN

/* GCC follows glibc here, and Clang does not. */
#ifdef __linux__
#undef __INT_FAST16_TYPE__
#undef __INT_FAST32_TYPE__
#undef __UINT_FAST16_TYPE__
#undef __UINT_FAST32_TYPE__
#define __INT_FAST16_TYPE__ __INTPTR_TYPE__
#define __INT_FAST32_TYPE__ __INTPTR_TYPE__
#define __UINT_FAST16_TYPE__ __UINTPTR_TYPE__
#define __UINT_FAST32_TYPE__ __UINTPTR_TYPE__
#endif

typedef __SIZE_TYPE__ __abiparity_size_t;
typedef __PTRDIFF_TYPE__ __abiparity_ssize_t, __abiparity_ptrdiff_t;
typedef __INTPTR_TYPE__ __abiparity_intptr_t;
typedef __UINTPTR_TYPE__ __abiparity_uintptr_t;
#ifndef __cplusplus
typedef _Bool __abiparity_bool;
#endif
