// The rules of `mirror`: pairs the records in a program's debug information with their originals,
// and gives a finding for each way in which a copy would misread its original's bytes.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

struct MirrorOptions {
  /// The copy's name and the original's, for records whose names do not correspond.
  std::vector<Both<std::string>> names;

  /// The originals are only those of a kernel's that `names_of_originals` accepts.
  bool has_chosen_originals = false;
  /// The originals are Linux's own, which converts nearly every record that differs by ABI.
  bool are_installed = false;

  /// The originals as the program's own ABI has them; and the C library's records there, which are
  /// asked for only once a copy differs. Either may give null.
  std::function<const Interface*()> on_own_abi;
  std::function<const Interface*()> c_library;
};

struct Mirroring {
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  /// How many of the program's own records were held against an original.
  std::size_t compared = 0;
};

/// Tells whether a record of some name could be the original of one of the program's.
std::function<bool(llvm::StringRef)> names_of_originals(const Interface& program,
                                                        const MirrorOptions& options);

/// Fails if one of the options' names is no record.
Expected<Mirroring> mirror(const Interface& program, const Interface& originals,
                           const MirrorOptions& options);

}  // namespace abiparity
