// Decides which included files count as part of a header, and which only serve it.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "input/header_set.hpp"

namespace abiparity {

struct Inclusion {
  const SourceFile* from = nullptr;
  const SourceFile* file = nullptr;
};

using FileSet = llvm::SmallPtrSet<const SourceFile*, 8>;

/// The files that a header is made of, whose declarations are checked whether it uses them or not:
/// the header, what it includes from the user's own folders, and the architecture's part of it
/// (asm/ioctls.h for linux/ioctls.h, with what that takes from asm-generic/). Other headers of an
/// include root stand for themselves.
FileSet owned_files(const HeaderSet& set, const SourceFile& header,
                    llvm::ArrayRef<Inclusion> inclusions);

}  // namespace abiparity
