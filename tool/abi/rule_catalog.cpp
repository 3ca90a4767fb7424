#include "abi/rule_catalog.hpp"

#include <algorithm>

#include "abi/yaml_resource.hpp"

LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Rule)

template <>
struct llvm::yaml::MappingTraits<abiparity::Rule> {
  static void mapping(IO& io, abiparity::Rule& rule) {
    io.mapRequired("id", rule.id);
    io.mapRequired("level", rule.level);
    io.mapRequired("summary", rule.summary);
    io.mapRequired("explanation", rule.explanation);
  }
};

namespace abiparity {

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> all;
    for (const Resource& file : resources()) {
      if (!file.name.starts_with("rules/")) continue;
      llvm::append_range(all, read_yaml_resource<Rule>(file.name));
    }
    return all;
  }();
  return rules;
}

const Rule* find_rule(std::string_view id) {
  const auto rule = std::ranges::find(all_rules(), id, &Rule::id);
  return rule == all_rules().end() ? nullptr : &*rule;
}

}  // namespace abiparity
