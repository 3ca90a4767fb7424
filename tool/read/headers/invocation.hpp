// Builds the Clang command line for a side: its ABI's target, its flags and its search path.

#pragma once

#include <memory>

#include "input/header_set.hpp"

namespace clang {
class CompilerInvocation;
}

namespace abiparity {

enum class Language : std::uint8_t { C, Cxx };

using InvocationPtr = std::shared_ptr<const clang::CompilerInvocation>;

/// By the flags where they name a language, else by the header's suffix.
Language language_of(const HeaderSet& set, llvm::StringRef path,
                     const std::vector<std::string>& header_flags);

/// Fails on flags that Clang refuses.
Expected<InvocationPtr> make_invocation(const HeaderSet& set, Language language,
                                        const std::vector<std::string>& header_flags);

}  // namespace abiparity
