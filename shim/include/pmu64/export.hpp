// Marks what the shared libraries export. Every other C++ header includes it.
#pragma once

#if __cplusplus < 202002L
#error "pmu64's C++ headers need C++20 (-std=c++20); <pmu64/pmu64.h> serves older C++ and C"
#endif

// The library is built with hidden visibility; this marks what it exports.
#define PMU64_API __attribute__((visibility("default")))
