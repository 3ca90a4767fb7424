// Draws a call tree as a flame graph. The result holds a plain picture, and the whole tree with a
// script that puts a page with zoom, search, an inverted view and a table in the picture's place.
#pragma once

#include <string>

#include "call_tree.hpp"

namespace pmu64::monitor {

/// An HTML page, or with `as_svg` an SVG file. Neither refers to anything outside itself. With a
/// `baseline`, a frame is red or blue by how its share has changed since.
std::string flame_graph(const CallTree& tree, const std::string& event, bool as_svg,
                        const CallTree* baseline = nullptr);

}  // namespace pmu64::monitor
