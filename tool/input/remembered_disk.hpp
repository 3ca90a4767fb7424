// `drift` asks about each file of two trees many times: for each ABI, and for each way in which the
// file is found. This asks the kernel once.

#pragma once

#include "model/side.hpp"

namespace abiparity {

/// The real file system, as it was when each path was first asked about. Content is not kept.
FileSystemPtr remembered_disk();

}  // namespace abiparity
