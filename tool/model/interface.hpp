// What a reader makes of a side: its declarations by header, and what it could not read.
// Rules see nothing else, so they work alike on every kind of source.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/constant.hpp"
#include "model/record.hpp"
#include "model/side.hpp"

namespace abiparity {

/// What one header declares on one ABI when it is compiled alone, in source order. That includes
/// the parts it is made of (see read/headers/ownership.hpp), so two units can hold the same
/// declaration. Records that it only uses are reached through Type::record.
struct Unit {
  std::string header;
  std::vector<RecordPtr> records;
  std::vector<Enumeration> enumerations;
  std::vector<Constant> constants;
};

/// A file that could not be read. No command may drop it: it makes the exit status 2.
struct Unchecked {
  std::string file;
  std::string abi;
  std::string reason;

  auto operator<=>(const Unchecked&) const = default;
};

/// All that was read from one side.
struct Interface {
  SidePtr side;
  /// Sorted by header.
  std::vector<Unit> units;
  std::vector<Unchecked> unchecked;

  const Abi& abi() const { return *side->abi; }
};

/// The side must be among those that were read.
const Interface& interface_of(std::span<const Interface> interfaces, const SidePtr& side);

}  // namespace abiparity
