#include "input/kbuild_commands.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Kbuild runs the compiler in the kernel's folder, and since Linux 6.13 in the module's.
void add_commands(StringRef script, const std::string& kernel, const std::string& module,
                  KbuildCommands& commands) {
  for_each_command(script, {}, [&](const Flags& words) {
    const std::string& source = words.back();
    if (!source.ends_with(".c") || !llvm::is_contained(words, "-c") ||
        !llvm::is_contained(words, "-D__KERNEL__")) {
      return;
    }
    const bool is_relative = !source.starts_with('/');
    const std::string& folder =
        is_relative && !llvm::sys::fs::exists(join_path(kernel, source)) ? module : kernel;
    if (auto flags = llvm::expectedToStdOptional(flags_that_matter(
            llvm::ArrayRef(words).drop_front(), folder, *llvm::vfs::getRealFileSystem())))
      commands[real_path(path_from(folder, source))] = std::move(*flags);
  });
}

}  // namespace

void add_recorded_command(const std::string& record, const std::string& kernel,
                          KbuildCommands& commands) {
  const auto file = llvm::MemoryBuffer::getFile(record);
  if (!file) return;
  // dir/.a.o.cmd starts with "cmd_dir/a.o := gcc ...", with make's escapes.
  const auto [head, line] = (*file)->getBuffer().split('\n').first.split(":=");
  const std::size_t own_length = head.trim().split('_').second.size() + StringRef("..cmd").size();
  const std::string module = record.substr(0, record.size() - std::min(own_length, record.size()));
  add_commands(replace_text("$(pound)", "#", replace_text("$$", "$", line)), kernel, module,
               commands);
}

Expected<KbuildCommands> ask_kbuild(KbuildCall& call, const std::string& kernel) {
  const std::string shown = display_path(*llvm::vfs::getRealFileSystem(), call.folder);
  if (!llvm::sys::fs::exists(call.folder + "/Kbuild") &&
      !llvm::sys::fs::exists(call.folder + "/Makefile"))
    return fail(
        "--make: '{0}' has no Kbuild or Makefile; if the module has a configure script, run that "
        "first",
        shown);
  // The last has Kbuild print the commands for objects that are up to date too.
  Flags words{"make", "--dry-run",        "--keep-going", "-C",
              kernel, "M=" + call.folder, "modules",      "if-changed-cond=1"};
  Variables environment;
  for (const Variables* given : {&call.environment, &call.command_line}) {
    for (const auto& [name, value] : *given) {
      if (has_doubt(value)) {
        call.doubt = doubt_in(value);
      } else if (given == &call.environment) {
        environment[name] = with_spaces(value);
      } else {
        words.push_back(name.str() + "=" + with_spaces(value));
      }
    }
  }
  auto output = run_program(words, call.folder, environment);
  if (!output) return output.takeError();
  KbuildCommands commands;
  for (const StringRef line : llvm::split(output->out, '\n')) {
    if (line.contains("-D__KERNEL__")) add_commands(line, kernel, call.folder, commands);
  }
  bool has_stopped = false;
  for (const StringRef line : llvm::split(output->err, '\n')) {
    // A dry run always fails once it needs the list of the modules that it has built.
    const bool is_cause = line.contains("***") && !line.contains("] Error ");
    if (!is_cause || line.contains("modules.order") || line.contains(".mod.o'")) continue;
    call.doubt = text("what make stops at ({0})", line.split("***").second.trim());
    has_stopped = true;
  }
  if (!commands.empty()) return commands;
  if (output->succeeded || (!has_stopped && StringRef(output->err).contains("modules.order")))
    return fail(
        "--make: Kbuild compiles nothing in '{0}'; give the variables that its makefile asks for, "
        "as VAR=value",
        shown);
  return fail("--make: Kbuild stops in '{0}': {1}", shown, complaint_in(output->err));
}

}  // namespace abiparity
