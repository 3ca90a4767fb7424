// Shell text, as in recipes, dkms.conf and Kbuild's records of its commands.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include "input/compile_flags.hpp"
#include "support/error.hpp"

namespace abiparity {

using Variables = llvm::StringMap<std::string>;

/// Hands over the words of each simple command, in order and whatever its conditions. Nothing is
/// run: a command's output, and a variable that `variables` lacks, are unknown (see doubts.hpp).
/// `use` may set variables for the commands that follow.
void for_each_command(llvm::StringRef script, const Variables& variables,
                      llvm::function_ref<void(const Flags& words)> use);

/// Whether the word is NAME=value.
bool is_assignment(llvm::StringRef word);

struct ProgramOutput {
  bool succeeded = false;
  std::string out;
  std::string err;
};

/// The line of a program's messages in which it gives up, or else the last.
llvm::StringRef complaint_in(llvm::StringRef messages);

/// Runs a program in a folder, with more variables in its environment and nothing on its input.
Expected<ProgramOutput> run_program(const Flags& words, const std::string& folder,
                                    const Variables& environment = {});

}  // namespace abiparity
