#include "cli/input_options.hpp"

#include <llvm/Support/Process.h>

#include "abi/catalog.hpp"

namespace abiparity {
namespace {

void show_progress(std::size_t done, std::size_t total) {
  if (done == total) {
    llvm::errs() << "\r\033[K";
  } else if (done % 32 == 0) {
    llvm::errs() << text("\rParsing headers: {0}%", done * 100 / total);
  }
}

/// Takes one value each time that it is given, so that it cannot swallow a path.
CLI::Option* add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

}  // namespace

void InputOptions::add_to(CLI::App& command) {
  command.add_flag("--system", system, "Paths are relative to each ABI's installed headers");
  add_repeatable(command, "--skip", skip, "GLOB", "Leave out the headers that match");
  add_sysroot_option(command, sysroots);
  command.add_option("-p", compile_commands, "Take flags from a compile_commands.json")
      ->type_name("PATH");
  command.add_option("-j,--jobs", jobs, "Threads to use (default: every core)")
      ->type_name("N")
      ->check(CLI::Range(0, 4096).description(""));
  command.add_flag("--isolated", isolated,
                   "Share no parsing between headers: slower, same results");
}

Expected<Request> InputOptions::request(const CompilerFlags& flags) const {
  Request request{.paths = paths,
                  .system = system,
                  .skip = skip,
                  .flags = flags,
                  .compile_commands = compile_commands,
                  .jobs = jobs,
                  .isolated = isolated};
  for (const llvm::StringRef sysroot : sysroots) {
    const auto [name, folder] = sysroot.split('=');
    if (folder.empty()) return fail("--sysroot takes ABI=DIR, not '{0}'", sysroot);
    auto abi = find_abi(name);
    if (!abi) return abi.takeError();
    request.sysroots[(*abi)->name] = folder;
  }
  if (llvm::sys::Process::StandardErrIsDisplayed()) request.progress = show_progress;
  return request;
}

void add_sysroot_option(CLI::App& command, std::vector<std::string>& sysroots) {
  add_repeatable(command, "--sysroot", sysroots, "ABI=DIR",
                 "Where an ABI's system headers are; 'builtin' for the built-in ones");
}

void add_pair_option(CLI::App& command, std::vector<std::string>& pairs) {
  add_repeatable(command, "--pair", pairs, "USER:KERNEL",
                 "ABIs to compare (default: i386:x86_64, arm:aarch64, ppc:ppc64)")
      ->delimiter(',');
}

void add_abi_option(CLI::App& command, std::vector<std::string>& abis) {
  add_repeatable(command, "--abi", abis, "ABI",
                 "ABIs to read (default: i386, x86_64, arm, aarch64, ppc, ppc64)")
      ->delimiter(',');
}

}  // namespace abiparity
