// Draws a call tree as a flame graph. The picture is plain SVG, which shows without scripts too;
// the script in it adds zoom and search.
#pragma once

#include <string>

#include "call_tree.hpp"

namespace pmu64::monitor {

/// An HTML page, or with `as_svg` the picture alone. Neither refers to anything outside itself.
std::string flame_graph(const CallTree& tree, const std::string& event, bool as_svg);

}  // namespace pmu64::monitor
