#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "extract/extract.hpp"
#include "input/header_set.hpp"
#include "report/summary.hpp"
#include "rewrite/asserts.hpp"
#include "rewrite/c_names.hpp"
#include "rewrite/compat.hpp"

namespace abiparity {
namespace {

struct GenCommand {
  InputOptions input;
  SpecOptions spec_options;
  std::vector<std::string> abi_names;
  std::vector<std::string> pair_names;
  std::string output = "-";
  std::string dialect = "c";
  CompatOptions compat;

  void add_shared_options(CLI::App& app) {
    app.add_option("PATH", input.paths, "Headers, or folders of them (default: the spec's)");
    input.add_to(app);
    spec_options.add_to(app);
    add_output_option(app, output);
  }

  Expected<std::vector<Interface>> read(const CompilerFlags& flags, const Spec& spec,
                                        const std::vector<const Abi*>& abis) const {
    auto request = request_with_spec(input, flags, spec);
    if (!request) return request.takeError();
    if (Error error = leave_out_output(*request, *abis.front())) return error;
    return extract(*request, abis);
  }

  /// The last run's output may lie among the headers, and a slip in -o must not cost a header.
  Error leave_out_output(Request& request, const Abi& abi) const {
    const auto old = llvm::sys::fs::is_regular_file(output) ? llvm::MemoryBuffer::getFile(output)
                                                            : std::errc::no_such_file_or_directory;
    if (!old) return Error::success();
    auto set = find_headers(request, abi);
    if (!set) return set.takeError();
    for (const Header& header : set->headers) {
      if (!llvm::sys::fs::equivalent(header.path, output)) continue;
      if (!(*old)->getBuffer().starts_with("/* Made by 'abiparity gen")) {
        return fail("'{0}' is one of the headers; give -o another name", output);
      }
      request.skip.push_back(as_glob(header.name));
    }
    return Error::success();
  }

  Error write(const std::string& code) const {
    return write_output(output, [&](llvm::raw_ostream& out) { out << code; });
  }

  Expected<ExitStatus> run_asserts(const CompilerFlags& flags, const Spec& spec) const {
    auto abis = parse_abis(chosen_or(abi_names, spec.abis));
    if (!abis) return abis.takeError();
    auto interfaces = read(flags, spec, *abis);
    if (!interfaces) return interfaces.takeError();
    auto code = generate_asserts(*interfaces);
    if (!code) return code.takeError();
    if (Error error = write(*code)) return error;
    return list_unchecked(*interfaces);
  }

  Expected<ExitStatus> run_compat(const CompilerFlags& flags, const Spec& spec) {
    auto pairs = parse_pairs(chosen_or(pair_names, spec.pairs));
    if (!pairs) return pairs.takeError();
    auto interfaces = read(flags, spec, abis_of(*pairs));
    if (!interfaces) return interfaces.takeError();
    compat.kernel_dialect = dialect == "kernel";
    compat.choices = spec.compat;
    auto code = generate_compat(*interfaces, *pairs, compat);
    if (!code) return code.takeError();
    if (Error error = write(code->header)) return error;
    for (const Unconverted& left : code->left) {
      const std::string words = text("{0}:{1}: no converters for '{2}': {3}", left.location.path(),
                                     left.location.line, left.record, left.reason);
      for (const llvm::StringRef line : llvm::split(words, '\n')) {
        llvm::errs() << printable(line) << "\n";
      }
    }
    const ExitStatus coverage = list_unchecked(*interfaces);
    return code->left.empty() ? coverage : ExitStatus::Incomplete;
  }
};

}  // namespace

Command add_gen(CLI::App& program) {
  const auto command = std::make_shared<GenCommand>();
  CLI::App& app = *program.add_subcommand("gen", "Write static assertions, or compat code");
  app.require_subcommand(1);

  CLI::App* asserts = app.add_subcommand("asserts", "Pin sizes, offsets and ioctl numbers");
  add_abi_option(*asserts, command->abi_names);
  command->add_shared_options(*asserts);

  CLI::App& compat = *app.add_subcommand("compat", "Write 32-bit twins and their converters");
  add_pair_option(compat, command->pair_names);
  compat.add_option("--dialect", command->dialect, "Portable C, or the kernel's (default: c)")
      ->check(CLI::IsMember({"c", "kernel"}).description(""))
      ->type_name("c|kernel");
  compat.add_option("--record", command->compat.records, "Only these records (default: all)")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  compat.add_option("--prefix", command->compat.prefix, "Of the twins' names (default: compat_)")
      ->type_name("WORD");
  command->add_shared_options(compat);

  return {&app, [command, asserts](const CompilerFlags& flags) -> Expected<ExitStatus> {
            auto spec = command->spec_options.load();
            if (!spec) return spec.takeError();
            return asserts->parsed() ? command->run_asserts(flags, *spec)
                                     : command->run_compat(flags, *spec);
          }};
}

}  // namespace abiparity
