/* In the place of Clang's, which lacks the 16-byte float that GCC counts on i386. The members keep
 * Clang's names, since snapshots have them. */

#pragma once

typedef struct {
  long long __clang_max_align_nonce1 __attribute__((aligned(__alignof__(long long))));
  long double __clang_max_align_nonce2 __attribute__((aligned(__alignof__(long double))));
#ifdef __i386__
  char __float128_room[16] __attribute__((aligned(16)));
#endif
} max_align_t;
