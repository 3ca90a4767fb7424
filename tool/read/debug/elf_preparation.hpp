// LLVM 19 reads most ELF files as they are. It cannot read GNU's older compressed sections
// (.zdebug), which Go wrote up to 1.18, nor relocate the debug sections of objects for x32, s390
// and mipsn32. This does those two things in a copy of the file.

#pragma once

#include <llvm/Object/ObjectFile.h>

#include <optional>
#include <string>

#include "support/error.hpp"

namespace abiparity {

/// The bytes of a file that LLVM can read, or nothing if it can read this one.
Expected<std::optional<std::string>> prepare_elf(const llvm::object::ObjectFile& file);

}  // namespace abiparity
