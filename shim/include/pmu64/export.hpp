// Marks what the shared libraries export. Every other C++ header includes it.
#pragma once

// The library is built with hidden visibility; this marks what it exports.
#define PMU64_API __attribute__((visibility("default")))
