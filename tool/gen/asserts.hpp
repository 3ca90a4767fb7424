// `gen asserts`: pins layouts in a header that any compiler can check.

#pragma once

#include <vector>

#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// A C and C++ header that compiles only while every size, offset and ioctl number is as it is now.
Expected<std::string> generate_asserts(const std::vector<Interface>& interfaces);

}  // namespace abiparity
