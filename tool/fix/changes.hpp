// Lists what a fix's edits have changed, so that a change on the side that must stay is caught.

#pragma once

#include "model/declaration_index.hpp"

namespace abiparity {

/// A layout or value that edits have changed on one side.
struct Change {
  Subject subject;
  SidePtr side;
  /// A header that shows it.
  std::string header;
  /// "goes from 12 to 16 bytes".
  std::string words;
  Choices reading;
};

/// Compares the headers that both have, in every reading. New members and a new alignment are no
/// change of layout, as long as every old member and the size stay.
std::vector<Change> changes_between(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after);

/// The functions and initializers that no longer compile, or that compute with other widths or
/// values.
std::vector<Change> code_changes_between(const std::vector<Interface>& before,
                                         const std::vector<Interface>& after);

}  // namespace abiparity
