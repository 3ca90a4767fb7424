// The files of abi-specs/ that are compiled into the program.

#pragma once

#include <span>
#include <string_view>

namespace abiparity {

/// A file compiled into the program, so that it runs with no checkout and no Clang.
struct Resource {
  std::string_view name;
  /// Followed by a NUL byte.
  std::string_view content;
};

/// Files of abi-specs/ by their path in it, and Clang's own headers as "clang/NAME".
std::span<const Resource> resources();

/// The resource must exist.
std::string_view resource(std::string_view name);

}  // namespace abiparity
