// The two ways in which a test may skip, so that CI cannot lose tests unnoticed.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace pmu64::test {

inline bool skips_fail() {
  const char* setting = std::getenv("ABIPARITY_TEST_NO_SKIP");
  return setting != nullptr && std::string_view(setting) == "1";
}

}  // namespace pmu64::test

// For what a package, a setting or root would cure. With ABIPARITY_TEST_NO_SKIP=1 it fails instead.
#define SKIP_OR_FAIL(why)                                                      \
  do {                                                                         \
    if (::pmu64::test::skips_fail()) FAIL() << "this may not skip: " << (why); \
    GTEST_SKIP() << (why);                                                     \
  } while (false)

// For what this CPU, kernel or kind of build cannot have, such as a PMU in a virtual machine.
#define SKIP_AS_IMPOSSIBLE(why) GTEST_SKIP() << (why)
