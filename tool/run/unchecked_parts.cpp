#include "run/unchecked_parts.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "compare/readings.hpp"
#include "model/facts/constant.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {

void list_unchecked_parts(Report& report) {
  struct Part {
    std::set<std::string> names;
    std::set<std::string> subjects;
  };
  /// By file, ABI, and the words before and after the names.
  std::map<std::array<std::string, 4>, Part> parts;
  for (const Finding& finding : report.findings) {
    if (finding.level == Level::Note) continue;
    const std::string missing = missing_name_of(finding);
    for (const Occurrence& at : finding.occurrences) {
      const fact::UndefinedCondition* condition = undefined_condition_in(at);
      for (const bool is_user : {true, false}) {
        const ConstantPtr& ioctl = at.constants.on(is_user);
        const bool lacks_number =
            finding.rule == RuleId::IoctlUnresolved && ioctl->validity == Validity::Unresolved;
        if (!lacks_number && !condition) continue;
        Part& part = parts[{
            finding.location.file(), at.sides.on(is_user)->abi->name,
            condition ? what_was_left_out(condition->choice, condition->failure) : "the number of",
            missing.empty() ? "" : text(", since '{0}' is not defined", missing)}];
        part.names.insert(finding.subject);
        part.subjects.insert(missing.empty() ? finding.subject : missing);
      }
    }
  }
  for (const auto& [place, part] : parts) {
    const auto& [file, abi, before, after] = place;
    report.unchecked.push_back({file,
                                abi,
                                text("{0} {1}{2}", before, llvm::join(part.names, ", "), after),
                                /*is_partial=*/true,
                                {part.subjects.begin(), part.subjects.end()}});
  }
  std::ranges::sort(report.unchecked);
}

}  // namespace abiparity
