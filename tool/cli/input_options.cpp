#include "cli/input_options.hpp"

#include <llvm/Support/Process.h>

namespace abiparity {
namespace {

void show_progress(std::size_t done, std::size_t total) {
  if (done == total) {
    llvm::errs() << "\r\033[K";
  } else if (done % 32 == 0) {
    llvm::errs() << text("\rParsing headers: {0}%", done * 100 / total);
  }
}

}  // namespace

bool can_show_progress() {
  using llvm::sys::Process;
  return Process::StandardErrIsDisplayed() && Process::GetEnv("TERM").value_or("dumb") != "dumb";
}

CLI::Option* add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_worker_options(CLI::App& command, ReadOptions& read) {
  command.add_option("-j,--jobs", read.jobs, "Processes to use (default: every core)")
      ->type_name("N")
      ->check(CLI::Range(0, 4096).description(""));
  command.add_option("--cpu-limit", read.cpu_seconds, "For one file on one side (default: 60)")
      ->type_name("SECONDS")
      ->check([](const std::string& value) {
        const double seconds = std::atof(value.c_str());
        return seconds >= 0.01 && seconds <= 1e6 ? "" : "give from 0.01 to 1000000 seconds";
      });
}

void add_input_options(CLI::App& command, InputSettings& input) {
  command.add_flag("--system", input.system, "Paths are relative to each ABI's installed headers");
  add_repeatable(command, "--skip", input.skip, "GLOB", "Leave out the headers that match");
  add_sysroot_option(command, input);
  add_repeatable(command, "--pkg-config", input.packages, "NAME",
                 "Take an installed library's flags, and its headers if no PATH is given");

  add_repeatable(command, "--user-flags", input.side_flags.left, "FLAGS",
                 "Compiler flags for the user's side alone");
  add_repeatable(command, "--kernel-flags", input.side_flags.right, "FLAGS",
                 "Compiler flags for the kernel's side alone");
  add_repeatable(command, "-p", input.compile_commands, "PATH",
                 "Take flags from a compile_commands.json; twice, for one side each");
  add_worker_options(command, input.read);
  command.add_flag("--isolated", input.read.isolated,
                   "Share no parsing between headers: slower, same results");
  if (can_show_progress()) input.read.progress = show_progress;
}

void add_headers_argument(CLI::App& command, InputSettings& input) {
  command.add_option("PATH", input.paths, "Headers, or folders of them (default: the spec's)");
}

void add_sysroot_option(CLI::App& command, InputSettings& input) {
  add_repeatable(command, "--sysroot", input.sysroots, "ABI=DIR",
                 "Where an ABI's system headers are; 'builtin' for the built-in ones");
}

void add_pair_option(CLI::App& command, InputSettings& input) {
  add_repeatable(command, "--pair", input.pairs, "USER:KERNEL",
                 "ABIs to compare (default: i386:x86_64, arm:aarch64, ppc:ppc64)")
      ->delimiter(',');
}

void add_abi_options(CLI::App& command, InputSettings& input) {
  add_repeatable(command, "--abi", input.abis, "ABI",
                 "ABIs to read (default: i386, x86_64, arm, aarch64, ppc, ppc64)")
      ->delimiter(',');
  command.add_option("--side", input.side, "Read every ABI with this side's flags")
      ->check(CLI::IsMember({"user", "kernel"}).description(""))
      ->type_name("user|kernel");
}

void add_since_option(CLI::App& command, InputSettings& input) {
  command
      .add_option("--since", input.since,
                  "Only the files that a change since this git revision can reach")
      ->type_name("REV")
      ->take_last();
}

}  // namespace abiparity
