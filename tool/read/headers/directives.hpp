// The preprocessor text that sets up a reading before a header is parsed.

#pragma once

#include "model/reading.hpp"

namespace clang {
class CompilerInvocation;
}

namespace abiparity {

/// For every reading: the prelude, and the compiler that the invocation passes for.
std::string opening_directives(const clang::CompilerInvocation& invocation);

/// Empty for the main reading.
std::string directives_for(const Choices& reading);

}  // namespace abiparity
