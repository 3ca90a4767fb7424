#pragma once

#include <string>

namespace abiparity {

/// A rule's entry in abi-specs/rules/*.yaml.
struct Rule {
  std::string id;
  /// The highest level that it reports at: error, warning, note, breaking, review or compatible.
  std::string level;
  std::string summary;
  std::string explanation;
};

}  // namespace abiparity
