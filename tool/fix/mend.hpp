// Mends headers so that both sides agree. Edits are proposed, applied in memory, and kept only if
// reading the headers again proves them.

#pragma once

#include <set>

#include "check/check.hpp"
#include "fix/pending_edits.hpp"
#include "input/read_options.hpp"
#include "model/declaration_index.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The edits that mend one root cause.
struct Fix {
  Subject subject;
  Location location;
  /// Against the files on disk.
  std::vector<Edit> edits;
  /// The edits in words.
  std::vector<std::string> steps;
  /// Each layout and number that changes, and on which ABIs.
  std::vector<std::string> effects;
  /// What code that uses the header must now do differently.
  std::vector<std::string> cautions;
  /// The records and constants that differed because of the subject.
  std::set<std::string> affects;
  /// It edits macros that the file's other arrays of words may rely on.
  bool widens_macros = false;
  bool widens_arrays = false;
};

struct Unmended {
  Subject subject;
  Location location;
  Level level = Level::Error;
  std::string reason;
};

struct Mending {
  std::vector<Fix> fixes;
  std::vector<Unmended> left;
  /// All the fixes together.
  PendingEdits pending;
};

struct MendOptions {
  ReadOptions read;
  /// For whatever must be done to interfaces before they are checked.
  std::function<void(std::vector<Interface>&)> after_reading;
  CheckOptions check;
  /// An ioctl that measures a pointer comes to measure its target, though every ABI's number
  /// changes.
  bool name_pointee = false;
};

/// Mends the report's errors and warnings, and proves it: with all the fixes and in every reading,
/// every header still parses on every ABI, its own functions and initializers compute as before,
/// their findings are gone, none is new, and nothing on a 64-bit side has moved. `interfaces` and
/// `report`, with one finding a fault, must come from the headers of `pairs`. Writes nothing.
Expected<Mending> mend(const std::vector<SidePair>& pairs, const std::vector<Interface>& interfaces,
                       const Report& report, const MendOptions& options);

/// Gives findings their fixes, as advice and edits. Fixes that bear on one another were
/// proven only together, so each of their findings gets the edits of all.
void attach_fixes(const Mending& mending, std::vector<Finding>& findings);

}  // namespace abiparity
