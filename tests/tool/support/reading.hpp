// For the few tests that look at the model itself rather than at the program's output.

#pragma once

#include "read/read.hpp"

namespace abiparity::test {

inline Interface read_headers(const HeaderFiles& headers, const Abi& abi,
                              const std::vector<std::string>& flags = {}) {
  const auto side = std::make_shared<const Side>(Side{abi.name, &abi, flags, headers});
  return std::move(llvm::cantFail(read_sides({side}, {.jobs = 1})).front());
}

}  // namespace abiparity::test
