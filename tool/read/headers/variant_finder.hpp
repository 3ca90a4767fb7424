// Finds the other readings of one header (model/reading.hpp). It parses the header again for each
// choice that the text can tell apart, and keeps the readings that give anything else.
//
// Choices are first tried together, and one by one only if that changes something. A choice that
// does is then tried with each other one, for the records that it changed, and with all that its
// branch tests in turn.

#pragma once

#include "read/headers/bearing.hpp"

namespace abiparity {

struct VariantSearch {
  llvm::function_ref<Parse(const Choices&)> read;
  /// Whether flags, or a compile database, settle a fork.
  llvm::function_ref<bool(const Fork&)> is_decided;
  /// Whether the file has a unit of its own in this run, and is not the header.
  llvm::function_ref<bool(const SourceFile&)> is_read_itself;
  llvm::function_ref<Location(const Fork&)> locate;
  Outlines& outlines;
  /// To be read and kept whatever they give, since another side has them.
  std::vector<Choices> demanded;
  /// Whether decorations count, as they do where symbols are compared.
  bool with_symbols = false;
};

struct FoundVariants {
  std::vector<Variant> variants;
  /// What every reading left out of the header's own files.
  std::vector<SkippedRange> never_read;
};

/// `main` must have a unit.
FoundVariants find_variants(const Parse& main, const VariantSearch& search);

}  // namespace abiparity
