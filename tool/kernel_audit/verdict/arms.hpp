// Which arms of its unions a file's code fills in, and so may hand to a program.

#pragma once

#include <llvm/ADT/StringSet.h>

#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

/// By arm_name(). A function that asks how wide its caller is only converts, and does not count.
llvm::StringSet<> filled_arms(const code::File& file);

}  // namespace abiparity::audit
