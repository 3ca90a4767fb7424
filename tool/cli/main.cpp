#include <llvm/Support/raw_ostream.h>

#include <csignal>

#include <malloc.h>
#include "cli/command.hpp"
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
      "Compiler flags follow '--'.\n"
      "Exit status: 0 all clear, 1 a finding fails, 2 wrong usage or something unchecked.");
  program.require_subcommand(0, 1);
  const Command commands[] = {
      add_check(program), add_dump(program),    add_drift(program),
      add_audit(program), add_mirror(program),  add_fix(program),
      add_gen(program),   add_explain(program), add_abis(program),
  };

  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  const CompilerFlags flags(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  // CLI11 takes them from the back. It would give `--user-flags=$UNSET` the next word as its value.
  std::vector<std::string> words(std::make_reverse_iterator(dashes), arguments.rend() - 1);
  std::erase(words, "--user-flags=");
  std::erase(words, "--kernel-flags=");
  try {
    program.parse(words);
  } catch (const CLI::Success& help) {
    return program.exit(help);
  } catch (const CLI::ParseError& error) {
    return complain(printable(error.what()) + "\nSee 'abiparity --help'.");
  }
  for (const Command& command : commands) {
    if (!command.app->parsed()) continue;
    Expected<ExitStatus> status = command.run(flags);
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

  const int status = abiparity::run(abiparity::untangle_checker_call({argv, argv + argc}));
  llvm::outs().flush();
  if (!llvm::outs().has_error()) return status;
  const std::string reason = llvm::outs().error().message();
  llvm::outs().clear_error();
  return abiparity::complain("cannot write to standard output: " + reason);
}
