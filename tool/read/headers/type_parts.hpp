// What a type leads to, in Clang's terms. The record reader makes Type::parts of it, and the symbol
// reader follows it to the records that a call can reach.

#pragma once

#include <clang/AST/DeclTemplate.h>

namespace abiparity {

/// `type` is no array. The parts keep their typedefs, where it still has them.
llvm::SmallVector<clang::QualType> parts_of(clang::QualType type);

}  // namespace abiparity
