/* Read before every header: names that driver headers use without including anything. A header
 * that defines one of them itself gets its own. */

#define __user
#define __force
#define __iomem
#define __rcu
#define __bitwise
#define __nonstring
#define __counted_by(member)
#define __packed __attribute__((packed))
#define __aligned(bytes) __attribute__((aligned(bytes)))
#define __aligned_u64 __u64 __attribute__((aligned(8)))
#define __aligned_s64 __s64 __attribute__((aligned(8)))
#define __aligned_le64 __le64 __attribute__((aligned(8)))
#define __aligned_be64 __be64 __attribute__((aligned(8)))
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))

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

typedef __SIZE_TYPE__ __abiparity_size_t;
typedef __PTRDIFF_TYPE__ __abiparity_ssize_t, __abiparity_ptrdiff_t;
typedef __INTPTR_TYPE__ __abiparity_intptr_t;
typedef __UINTPTR_TYPE__ __abiparity_uintptr_t;
#ifndef __cplusplus
typedef _Bool __abiparity_bool;
#endif
