// Starts Clang's compiler, whose set-up differs in each version from 19 on.

#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "input/compile_flags.hpp"
#include "model/side.hpp"

namespace abiparity {

/// What the driver makes of a command line, or null. Its complaints go to `errors`.
std::shared_ptr<clang::CompilerInvocation> invocation_of(const Flags& arguments,
                                                         clang::DiagnosticConsumer& errors);

/// Gives a new compiler its invocation, diagnostics, file manager and source manager.
void set_up_compiler(clang::CompilerInstance& compiler, const clang::CompilerInvocation& invocation,
                     clang::DiagnosticConsumer& errors, const FileSystemPtr& files);

}  // namespace abiparity
