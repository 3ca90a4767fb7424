// A rule is one kind of finding, which users name in specs, waivers and `explain`.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace abiparity {

/// The build makes an enumerator in "model/rule_ids.hpp" from each id in abi-specs/rules/.
enum class RuleId : std::uint16_t;

/// "tail-padding".
std::string_view rule_name(RuleId rule);

/// A rule's entry in abi-specs/rules/*.yaml.
struct Rule {
  RuleId id{};
  std::string name;
  /// The name of that file: "check", "mirror".
  std::string group;
  /// The highest level that it reports at: error, warning, note, breaking, review or compatible.
  std::string level;
  std::string summary;
  std::string explanation;
};

}  // namespace abiparity
