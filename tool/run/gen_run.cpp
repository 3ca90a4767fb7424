#include "run/gen_run.hpp"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>

#include "gen/asserts.hpp"
#include "gen/compat_proof.hpp"
#include "input/header_set.hpp"
#include "policy/names.hpp"
#include "read/read.hpp"
#include "read/snapshot/snapshot.hpp"
#include "run/compiled_inputs.hpp"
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

Expected<Leftovers> finish(std::vector<Interface>& interfaces, const std::string& output,
                           llvm::function_ref<void(llvm::raw_ostream&)> write,
                           std::vector<Unconverted> unconverted = {}) {
  Report report;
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
  return finish(*interfaces, output, [&](auto& out) { write_snapshot(*interfaces, out); });
}

Expected<Leftovers> run_gen_asserts(const InputSettings& input, const Spec& spec,
                                    const std::string& output) {
  auto interfaces = read_each_abi(without_output(input, spec, output), spec);
  if (!interfaces) return interfaces.takeError();
  auto code = generate_asserts(*interfaces);
  if (!code) return code.takeError();
  return finish(*interfaces, output, [&](auto& out) { out << *code; });
}

Expected<Leftovers> run_gen_compat(const InputSettings& typed, const Spec& spec,
                                   CompatOptions options, const std::string& output) {
  auto input = without_output(typed, spec, output);
  if (!input) return input.takeError();
  auto pairs = pairs_for(*input, spec);
  if (!pairs) return pairs.takeError();
  auto interfaces = read_pairs(*pairs, input->read);
  if (!interfaces) return interfaces.takeError();
  options.choices = spec.compat;
  apply_names(spec.names, *interfaces);
  auto code = generate_proven_compat(*interfaces, *pairs, std::move(options), input->read);
  if (!code) return code.takeError();
  return finish(
      *interfaces, output, [&](auto& out) { out << code->header; }, std::move(code->left));
}

}  // namespace abiparity
