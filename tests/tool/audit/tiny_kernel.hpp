// The least that `audit` takes for a kernel. Drivers for it include only "tiny.h", and so compile
// in milliseconds, and as plain programs too.

#pragma once

#include "support/workspace.hpp"

namespace abiparity::test {

/// In the folder "kernel". `options` are lines of its configuration.
inline void write_tiny_kernel(
    const Workspace& folder,
    const std::string& options = "CONFIG_X86_64=y\nCONFIG_IA32_EMULATION=y\n") {
  folder.write("kernel/include/config/auto.conf", options);
  for (const char* name : {"generated/asm-offsets.h", "linux/kconfig.h", "asm/uaccess.h"})
    folder.write(std::string("kernel/include/") + name, "");
  folder.write("kernel/include/tiny.h", folder.read(source_path("tests/tool/audit/data/tiny.h")));
}

}  // namespace abiparity::test
