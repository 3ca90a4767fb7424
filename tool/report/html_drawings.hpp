// Draws two sides' bytes as the rows of a three-column grid: an offset, and each side. A drawing
// names no ABI, so that pairs which look alike can share one.

#pragma once

#include <string>

#include "model/finding.hpp"

namespace abiparity {

/// A record's members and holes, with `member` in bold.
std::string draw_byte_map(const Both<RecordPtr>& layouts, const std::string& member);

/// Which bits of a bitmap each of its first bytes holds. Empty if the occurrence has no such
/// member.
std::string draw_bit_order(const Occurrence& occurrence);

}  // namespace abiparity
