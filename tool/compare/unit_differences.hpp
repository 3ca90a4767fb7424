// Tells what two readings of one header, on one ABI, have differently.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "model/interface.hpp"

namespace abiparity {

/// What `other` declares that `unit` lacks, or has otherwise in any way that a rule could see.
std::vector<std::string> new_or_changed_names(const Unit& unit, const Unit& other);

/// The records that both have, with members in other places, and the ioctls with other numbers.
/// `with_constants`: and any constant with another value.
std::vector<std::string> names_laid_out_otherwise(const Unit& unit, const Unit& other,
                                                  bool with_constants = false);

/// Gives `other` the declarations that only `unit` has.
void add_what_is_lacking(const Unit& unit, Unit& other);
/// Makes what `other` has from the picked files as it is in `unit`.
void undo_changes(const Unit& unit, Unit& other,
                  llvm::function_ref<bool(const SourceFile&)> is_picked);
/// Takes from `other` the declarations that `unit` lacks.
void drop_what_is_new(const Unit& unit, Unit& other);

}  // namespace abiparity
