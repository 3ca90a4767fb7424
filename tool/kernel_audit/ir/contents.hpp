// Plain bytes that outlast a call may be filled by one function and taken for a record by another.

#pragma once

#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

/// Fills File::contents, and points to it from the members and variables that hold such bytes.
void find_contents(code::File& file);

}  // namespace abiparity::audit
