#pragma once

#include "support/workspace.hpp"

namespace abiparity::test {

/// Of the default ABIs.
inline const Words cross_compilers = {"i686-linux-gnu-gcc",      "x86_64-linux-gnu-gcc",
                                      "arm-linux-gnueabihf-gcc", "aarch64-linux-gnu-gcc",
                                      "powerpc-linux-gnu-gcc",   "powerpc64-linux-gnu-gcc"};

/// Some distributions' 32-bit compilers define these, and the checker follows glibc's default.
inline const Words default_time_flags = {"-U_TIME_BITS", "-U_FILE_OFFSET_BITS"};

inline const Words strict_flags = {"-Wall", "-Wextra", "-Werror"};

/// A pair whose programs can run here.
struct Machine {
  std::string user;
  std::string kernel;
  std::string user_compiler;
  std::string kernel_compiler;
  Words user_runner;
  Words kernel_runner;

  std::string pair() const { return user + ":" + kernel; }
  Words programs() const {
    return Words{user_compiler, kernel_compiler} + user_runner + kernel_runner;
  }
};

inline const Machine x86{"i386", "x86_64", "i686-linux-gnu-gcc", "x86_64-linux-gnu-gcc"};
inline const Machine power{
    "ppc",        "ppc64",       "powerpc-linux-gnu-gcc", "powerpc64-linux-gnu-gcc",
    {"qemu-ppc"}, {"qemu-ppc64"}};

#define REQUIRE_PROGRAMS(programs)                                             \
  for (const std::string& program : (programs)) {                              \
    if (!has_program(program)) GTEST_SKIP() << program << " is not installed"; \
  }

inline testing::AssertionResult succeeds(const Outcome& outcome) {
  if (outcome.status == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit status " << outcome.status << "\n"
                                     << outcome.out.substr(0, 4000) << outcome.err.substr(0, 4000);
}

}  // namespace abiparity::test
