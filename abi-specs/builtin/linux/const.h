#pragma once

#define _AC(digits, suffix) (digits##suffix)
#define _AT(type, value) ((type)(value))
#define _UL(digits) _AC(digits, UL)
#define _ULL(digits) _AC(digits, ULL)
#define _BITUL(n) (1UL << (n))
#define _BITULL(n) (1ULL << (n))
