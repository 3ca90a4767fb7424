#include <llvm/ADT/StringExtras.h>

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "input/system_headers.hpp"

namespace abiparity {
namespace {

Expected<ExitStatus> list_abis(const InputOptions& input) {
  auto request = input.request({});
  if (!request) return request.takeError();
  constexpr const char* row = "{0,-10}{1,-6}{2,-8}{3,-9}{4}\n";
  std::string table = text(row, "ABI", "long", "endian", "{arch}", "headers");
  for (const Abi& abi : all_abis()) {
    auto headers = find_system_headers(*request, abi);
    if (!headers) return headers.takeError();
    std::string source = llvm::join(headers->folders, ", ");
    if (const std::string version = kernel_version(*request->files, *headers); !version.empty()) {
      source += text(" (Linux {0})", version);
    }
    if (source.empty()) source = text("built-in (for more, install {0})", abi.c_package);
    table +=
        text(row, abi.name, abi.long_bits, abi.big_endian ? "big" : "little", abi.arch, source);
  }
  llvm::outs() << table;
  return ExitStatus::Clean;
}

}  // namespace

Command add_abis(CLI::App& program) {
  const auto input = std::make_shared<InputOptions>();
  CLI::App& app = *program.add_subcommand("abis", "List the ABIs, and where their headers are");
  add_sysroot_option(app, input->sysroots);
  return {&app, [input](const CompilerFlags&) { return list_abis(*input); }};
}

}  // namespace abiparity
