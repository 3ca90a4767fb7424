#include "abi/rule_catalog.hpp"

#include <algorithm>
#include <cassert>

#include "abi/yaml_resource.hpp"
#include "model/rule_ids.hpp"
#include "support/error.hpp"

LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Rule)

template <>
struct llvm::yaml::MappingTraits<abiparity::Rule> {
  static void mapping(IO& io, abiparity::Rule& rule) {
    io.mapRequired("id", rule.name);
    const auto* found = std::ranges::find(abiparity::rule_names, rule.name);
    assert(found != std::end(abiparity::rule_names));
    rule.id = static_cast<abiparity::RuleId>(found - abiparity::rule_names);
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
      for (Rule& rule : read_yaml_resource<Rule>(file.name)) {
        rule.group = llvm::StringRef(file.name).split('/').second.split('.').first;
        all.push_back(std::move(rule));
      }
    }
    return all;
  }();
  return rules;
}

const Rule& rule_of(RuleId id) { return *std::ranges::find(all_rules(), id, &Rule::id); }

const Rule* find_rule(std::string_view name) {
  const auto rule = std::ranges::find(all_rules(), name, &Rule::name);
  return rule == all_rules().end() ? nullptr : &*rule;
}

std::string describe_unknown_rule(std::string_view name) {
  const std::vector<llvm::StringRef> names(std::begin(rule_names), std::end(rule_names));
  return text("unknown rule '{0}'{1}", name, suggest(name, names));
}

}  // namespace abiparity
