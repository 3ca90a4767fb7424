// What the tests of the library share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "pmu64/result.hpp"
#include "support/skip.hpp"

namespace pmu64::test {

using Numbers = std::vector<std::uint64_t>;

inline constexpr std::uint64_t four_gib = std::uint64_t{1} << 32;

/// Whether `result` is an error of that kind whose message holds `words`.
template <class T>
testing::AssertionResult fails(const Result<T>& result, Errc code, const std::string& words) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  return testing::AssertionResult(error.code == code &&
                                  error.message().find(words) != std::string::npos)
         << "code " << static_cast<int>(error.code) << ": " << error.message();
}

/// A path in tests/shim/data. A guest says where its copy is.
inline std::string data_path(const std::string& name) {
  const char* folder = std::getenv("PMU64_TEST_DATA");
  return (folder != nullptr ? folder : PMU64_TEST_DATA) + ('/' + name);
}

inline std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace pmu64::test
