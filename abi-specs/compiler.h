/* Makes Clang's preprocessor pass for the compiler that is being read for. It is included whenever
 * that changes, after __GNUC__ has its value. */

/* GCC has these types built in, and the C library declares them for every other compiler. */
#undef _Float32
#undef _Float64
#undef _Float32x
#undef _Float64x
#undef _Float128
#if __GNUC__ >= 13 || (__GNUC__ >= 7 && !defined(__cplusplus))
#define _Float32 float
#define _Float64 double
#define _Float32x double
#define _Float64x long double
#ifdef __SIZEOF_FLOAT128__
#define _Float128 __float128
#else
#define _Float128 long double
#endif
#endif
