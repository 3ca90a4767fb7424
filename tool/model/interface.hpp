#pragma once

#include <string>
#include <vector>

#include "model/abi.hpp"
#include "model/constant.hpp"
#include "model/record.hpp"

namespace abiparity {

/// What one header declares on one ABI when it is compiled alone, in source order. That includes
/// the parts it is made of (see extract/ownership.hpp), so two units can hold the same declaration.
/// Records that it only uses are reached through Type::record.
struct Unit {
  std::string header;
  std::vector<RecordPtr> records;
  std::vector<Enumeration> enumerations;
  std::vector<Constant> constants;
};

struct Unchecked {
  std::string file;
  std::string abi;
  std::string reason;

  auto operator<=>(const Unchecked&) const = default;
};

/// A set of headers as one ABI sees it.
struct Interface {
  const Abi* abi = nullptr;
  /// Sorted by header.
  std::vector<Unit> units;
  std::vector<Unchecked> unchecked;
};

}  // namespace abiparity
