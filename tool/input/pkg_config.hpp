// Asks the user's own pkg-config how to compile against an installed library, and where its
// headers are.

#pragma once

#include "input/compile_flags.hpp"
#include "model/abi.hpp"

namespace abiparity {

struct Package {
  /// The folders of what it depends on are system folders here, since those are not its own.
  Flags flags;
  /// Folders or headers. Empty if they lie among the system's, and nothing says which they are.
  std::vector<std::string> headers;
};

/// Runs $PKG_CONFIG, else the cross pkg-config of `abi` if that is given and installed, else
/// pkg-config.
Expected<Package> find_package(const std::string& name, const Abi* abi);

}  // namespace abiparity
