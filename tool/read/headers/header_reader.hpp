// The reader of C and C++ headers. It finds each side's headers, and has worker processes parse
// them with Clang, so that a header that crashes Clang or never ends costs only itself.

#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "input/read_options.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Fills in interfaces that have only their side. Each header has the result that it has alone.
/// It also gets the readings that its namesake has in `others`, with which it will be compared.
Error read_headers(llvm::ArrayRef<Interface*> interfaces, const ReadOptions& options,
                   llvm::ArrayRef<Interface> others = {});

}  // namespace abiparity
