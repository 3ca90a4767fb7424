// Migrates a `drift` baseline of schema 1, which knows a change by the sentence that its release
// had for it. Only here does that wording still matter.

#pragma once

#include <llvm/ADT/StringRef.h>

#include "model/facts/figures.hpp"

namespace abiparity {

/// What the sentence says of the change, under the keys of every_figure_of(). A side of which it
/// says nothing is "".
Figures figures_stated_in(llvm::StringRef sentence);

/// Whether each of those is so in the occurrence.
bool has_stated_figures(const Figures& stated, const Occurrence& occurrence);

}  // namespace abiparity
