// Opens a spec or a baseline, and checks that this release knows its format.

#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <memory>
#include <string>

#include "model/location.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Reads a file as UTF-8 without a byte-order mark. `kind` is "spec" or "baseline".
Expected<std::shared_ptr<const SourceFile>> read_user_file(const std::string& path,
                                                           const char* kind,
                                                           llvm::vfs::FileSystem& files);

Error check_schema(const std::string& path, const char* kind, std::int64_t schema, int newest);

}  // namespace abiparity
