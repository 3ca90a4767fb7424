#include "run/mirror_readings.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include "check/conditions.hpp"

namespace abiparity {

Expected<Mirroring> mirror_in_every_reading(const std::vector<Interface>& sides,
                                            const MirrorOptions& options) {
  const Interface& program = sides.front();
  const Interface& originals = sides.back();
  auto main = mirror(program, originals, options);
  if (!main) return main;
  const auto run = [&](const std::vector<Interface>& read) {
    if (&read == &sides) return main->findings;
    // With only some of the headers, a name of --map may be no record.
    MirrorOptions fewer = options;
    std::erase_if(fewer.names, [&](const Both<std::string>& names) {
      return llvm::none_of(read.back().units, [&](const Unit& unit) {
        return llvm::any_of(unit.records, [&](const RecordPtr& it) {
          return bare_name(it->name) == bare_name(names.right);
        });
      });
    });
    return llvm::expectedToStdOptional(mirror(read.front(), read.back(), fewer))
        .value_or(Mirroring())
        .findings;
  };
  // The kernel has one size of time, whatever the program's is.
  const auto wants = [](const Choices& it) { return !has_kind(it, Choice::Kind::Time); };
  std::vector<Finding> findings = in_every_reading(sides, {run, wants, /*spans_headers=*/true});
  // A copy that does not even fit the main reading has been spoken for.
  llvm::StringSet<> at_fault;
  for (const Finding& finding : main->findings) {
    if (finding.level == Level::Note) continue;
    at_fault.insert(finding.subject);
    for (const std::string& name : finding.affected_names()) at_fault.insert(name);
  }
  for (Finding& finding : findings) {
    if (at_fault.contains(finding.subject))
      std::erase_if(finding.occurrences, std::mem_fn(&Occurrence::is_in_other_reading));
  }
  main->findings = with_doubts(std::move(findings), [](const Occurrence&) { return true; });

  const auto is_copied = names_of_originals(program, options);
  const SidePair pair{program.side, originals.side};
  for (const Unit& unit : originals.units) {
    for (OpenCondition& condition : open_conditions(unit)) {
      std::erase_if(condition.subjects, std::not_fn(is_copied));
      if (condition.variant->failure.empty() || condition.subjects.empty()) continue;
      main->findings.push_back(doubt_about(condition, {pair.name(), {pair.user, pair.kernel}}));
    }
  }
  return main;
}

}  // namespace abiparity
