// The one way in which `check`, `drift`, `mirror`, `gen` and `fix` take in a header's other
// readings (model/reading.hpp). Rules themselves see only one reading at a time.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "model/finding.hpp"

namespace abiparity {

/// The choices of the reading on which the header depends.
Choices part_that_matters(const Unit& unit, const Choices& reading);

/// Null if it was not read so.
const Variant* find_variant(const Unit& unit, const Choices& reading);

/// The header in that reading. Null if it does not compile so, or was not read so.
const Unit* unit_in(const Unit& unit, const Choices& reading);

struct ReadingRules {
  /// Gives one finding a fault.
  llvm::function_ref<std::vector<Finding>(const std::vector<Interface>&)> run;
  /// Whether to run them on this reading.
  llvm::function_ref<bool(const Choices&)> wants;
  /// What they find in one header can depend on the others.
  bool spans_headers = false;
};

/// What the rules find in the main reading, and what more they find in the others. An occurrence
/// that does not hold in all says in which it does.
std::vector<Finding> in_every_reading(const std::vector<Interface>& interfaces,
                                      const ReadingRules& rules);

/// Records and constants whose meaning rests on a choice that the run's flags leave open.
struct OpenCondition {
  const Variant* variant = nullptr;
  /// The choice of the variant's reading that is to blame.
  Choice choice;
  /// Never empty.
  std::vector<std::string> subjects;
};

/// One for each choice in whose reading the header does not compile, or gives a record that it
/// has anyway another layout, or an ioctl another value. For a choice that may part the sides, any
/// constant counts. `with_new`: or declares more records or ioctls.
std::vector<OpenCondition> open_conditions(const Unit& unit, bool with_new = false);

/// The entry that says so in a report.
Unchecked as_unchecked(const OpenCondition& condition, const Abi& abi);
/// "the other branch of its #if on NAME, for", where the subjects follow.
std::string what_was_left_out(const Choice& choice, const std::string& failure);

}  // namespace abiparity
