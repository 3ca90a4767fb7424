#include "run/gen_run.hpp"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>

#include "check/check.hpp"
#include "check/conditions.hpp"
#include "gen/asserts.hpp"
#include "gen/compat_proof.hpp"
#include "input/header_set.hpp"
#include "model/facts/constant.hpp"
#include "policy/names.hpp"
#include "policy/policy.hpp"
#include "read/read.hpp"
#include "read/snapshot/snapshot.hpp"
#include "run/compiled_inputs.hpp"
#include "run/unchecked_parts.hpp"
#include "support/glob.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

/// The last run's output may lie among the headers.
Expected<InputSettings> without_output(const InputSettings& typed, const Spec& spec,
                                       const std::string& output) {
  auto input = with_headers_of(spec, typed);
  if (!input || !is_generated_code(output)) return input;
  auto pairs = pairs_for(*input, spec);
  if (!pairs) return pairs.takeError();
  auto set = find_headers(*pairs->front().user);
  if (!set) return set.takeError();
  for (const Header& header : set->headers) {
    if (llvm::sys::fs::equivalent(header.path, output)) input->skip.push_back(as_glob(header.name));
  }
  return input;
}

Expected<std::vector<Interface>> read_each_abi(Expected<InputSettings> input, const Spec& spec) {
  if (!input) return input.takeError();
  auto sides = sides_for(*input, spec);
  if (!sides) return sides.takeError();
  return read_sides(*sides, input->read);
}

/// Generated code follows the main reading. This gives a finding for each choice under which it
/// would be another. Assertions are made for every record, so for them a new one counts too.
std::vector<Finding> open_choices(const std::vector<Interface>& interfaces, bool for_asserts) {
  std::vector<Finding> findings;
  for (const Interface& side : interfaces) {
    for (const Unit& unit : side.units) {
      for (const OpenCondition& condition : open_conditions(unit, for_asserts)) {
        // They are there to stop a build whose time is of another size.
        if (for_asserts && condition.choice.kind == Choice::Kind::Time) continue;
        findings.push_back(doubt_about(condition, {side.abi().name, {side.side, side.side}}));
      }
    }
  }
  return merge_scopes(std::move(findings));
}

/// Also for a record that only another reading declares, if it needs a converter.
std::vector<Finding> open_choices(const std::vector<Interface>& interfaces,
                                  const std::vector<SidePair>& pairs) {
  std::vector<Finding> findings = open_choices(interfaces, /*for_asserts=*/false);
  const auto has_variants = [](const Interface& side) {
    return side.all_units().size() > side.units.size();
  };
  if (llvm::none_of(interfaces, has_variants)) return findings;
  for (Finding& finding : with_doubts(check_every_reading(interfaces, pairs),
                                      [](const Occurrence&) { return true; })) {
    const fact::UndefinedCondition* doubt = undefined_condition_in(finding.occurrences.front());
    const auto is_same = [&](const Finding& it) {
      return it.location.file() == finding.location.file() &&
             undefined_condition_in(it.occurrences.front())->choice == doubt->choice;
    };
    if (doubt && !doubt->choice.may_part_sides() && llvm::none_of(findings, is_same))
      findings.push_back(std::move(finding));
  }
  return findings;
}

/// A snapshot holds every reading that compiles.
std::vector<Unchecked> unread_branches(const std::vector<Interface>& interfaces) {
  std::vector<Unchecked> unread;
  for (const Interface& side : interfaces) {
    for (const Unit& unit : side.units) {
      for (const OpenCondition& condition : open_conditions(unit)) {
        if (!condition.variant->failure.empty())
          unread.push_back(as_unchecked(condition, side.abi()));
      }
    }
  }
  return unread;
}

/// Those that the spec does not waive.
std::vector<Unchecked> as_unchecked(std::vector<Finding> findings, const Spec& spec) {
  if (findings.empty()) return {};
  Report report{.scopes = findings.front().scopes(), .findings = std::move(findings)};
  apply_policy(spec, {}, Coverage{}, report);
  list_unchecked_parts(report);
  return report.unchecked;
}

Expected<Leftovers> finish(std::vector<Interface>& interfaces, const std::string& output,
                           llvm::function_ref<void(llvm::raw_ostream&)> write,
                           std::vector<Unchecked> open = {},
                           std::vector<Unconverted> unconverted = {}) {
  Report report{.unchecked = std::move(open)};
  report.cover(interfaces);
  // A mistyped path must not empty what the last run wrote.
  if (!report.read_nothing || !llvm::sys::fs::is_regular_file(output)) {
    if (Error error = write_output(output, write)) return error;
  }
  // Freeing the model piece by piece would only delay the exit.
  llvm::BuryPointer(std::make_unique<std::vector<Interface>>(std::move(interfaces)));
  return Leftovers{std::move(report.unchecked), std::move(unconverted)};
}

}  // namespace

Expected<Leftovers> run_dump(InputSettings input, const Spec& spec, const std::string& output) {
  input.read.with_symbols = true;
  auto compiled = open_compiled(input.paths);
  if (!compiled) return compiled.takeError();
  auto interfaces = compiled->empty() ? read_each_abi(with_headers_of(spec, input), spec)
                                      : read_compiled_inputs(*compiled, input);
  if (!interfaces) return interfaces.takeError();
  return finish(
      *interfaces, output, [&](auto& out) { write_snapshot(*interfaces, out); },
      unread_branches(*interfaces));
}

Expected<Leftovers> run_gen_asserts(const InputSettings& input, const Spec& spec,
                                    const std::string& output) {
  auto interfaces = read_each_abi(without_output(input, spec, output), spec);
  if (!interfaces) return interfaces.takeError();
  auto code = generate_asserts(*interfaces);
  if (!code) return code.takeError();
  return finish(
      *interfaces, output, [&](auto& out) { out << *code; },
      as_unchecked(open_choices(*interfaces, /*for_asserts=*/true), spec));
}

Expected<Leftovers> run_gen_compat(const InputSettings& typed, const Spec& spec,
                                   CompatOptions options, const std::string& output) {
  auto input = without_output(typed, spec, output);
  if (!input) return input.takeError();
  auto pairs = pairs_for(*input, spec);
  if (!pairs) return pairs.takeError();
  // One handler takes the calls of both of x86-64's 32-bit ABIs.
  std::vector<std::string> names;
  for (const SidePair& pair : *pairs) names.push_back(pair.name());
  if (!options.handler.empty() && llvm::is_contained(names, "i386:x86_64") &&
      !llvm::is_contained(names, "x32:x86_64")) {
    input->pairs = std::move(names);
    input->pairs.emplace_back("x32:x86_64");
    pairs = pairs_for(*input, spec);
    if (!pairs) return pairs.takeError();
  }
  auto interfaces = read_pairs(*pairs, input->read);
  if (!interfaces) return interfaces.takeError();
  options.choices = spec.compat;
  apply_names(spec.names, *interfaces);
  auto code = generate_proven_compat(*interfaces, *pairs, std::move(options), input->read);
  if (!code) return code.takeError();
  auto left = finish(
      *interfaces, output, [&](auto& out) { out << code->header; },
      as_unchecked(open_choices(*interfaces, *pairs), spec), std::move(code->left));
  if (left) left->notes = std::move(code->notes);
  return left;
}

}  // namespace abiparity
