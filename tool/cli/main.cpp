#include <llvm/Support/raw_ostream.h>

#include <csignal>

#include <malloc.h>
#include "cli/command_line.hpp"
#include "report/summary.hpp"

namespace abiparity {
namespace {

int complain(const std::string& reason) {
  llvm::errs() << "abiparity: error: " << reason << "\n";
  return static_cast<int>(ExitStatus::Incomplete);
}

int run(const std::vector<std::string>& arguments) {
  CLI::App program("Proves that C and C++ headers mean the same to 32-bit and 64-bit programs.",
                   "abiparity");
  program.set_version_flag("--version", "abiparity " ABIPARITY_VERSION);
  program.footer(
      "-I, -D, -U, -isystem and -include are as for a compiler; its other flags follow '--'.\n"
      "Exit status: 0 all clear, 1 a finding fails, 2 wrong usage or something unchecked.");
  program.require_subcommand(0, 1);
  const Command commands[] = {
      add_check(program), add_dump(program),    add_drift(program),
      add_audit(program), add_mirror(program),  add_fix(program),
      add_gen(program),   add_explain(program), add_abis(program),
  };

  const auto refuse = [](const std::string& reason) {
    return complain(printable(reason) + "\nSee 'abiparity --help'.");
  };
  Expected<CommandLine> line = split_command_line(program, arguments);
  if (!line) return refuse(toString(line.takeError()));
  try {
    program.parse(line->words);
  } catch (const CLI::Success& help) {
    return program.exit(help);
  } catch (const CLI::ParseError& error) {
    return refuse(error.what());
  }
  for (const Command& command : commands) {
    if (!command.app->parsed()) continue;
    Expected<ExitStatus> status = command.run(line->flags);
    return status ? static_cast<int>(*status) : complain(toString(status.takeError()));
  }
  llvm::errs() << program.help();
  return static_cast<int>(ExitStatus::Incomplete);
}

}  // namespace
}  // namespace abiparity

int main(int argc, char** argv) {
  // A file that grows past its limit is then a failed write like any other.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &signals, nullptr);

  // Parsers come and go, and giving their memory back each time costs more than keeping it.
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Nor does it pay to keep small blocks apart, which every large request then has to merge.
  mallopt(M_MXFAST, 0);

  const int status = abiparity::run({argv + 1, argv + argc});
  llvm::outs().flush();
  if (!llvm::outs().has_error()) return status;
  const std::string reason = llvm::outs().error().message();
  llvm::outs().clear_error();
  return abiparity::complain("cannot write to standard output: " + reason);
}
