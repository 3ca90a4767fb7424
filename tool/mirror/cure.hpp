// Edits that give a copy its original's layout. No compiler of the copy's language is at hand, so
// they are made only where they pin every offset, whatever that compiler aligns a 64-bit word to.

#pragma once

#include "mirror/source_finder.hpp"
#include "model/finding.hpp"

namespace abiparity {

/// Empty unless the copy is a flat struct with one member a line, and padding, types of the
/// original's width and `#[repr(C)]` are all that it lacks.
std::vector<Edit> edits_for_copy(const Both<RecordPtr>& records, SourceFinder& sources);

}  // namespace abiparity
