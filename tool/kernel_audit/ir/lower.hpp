// Compiles one source file of the kernel, and reduces it to a code::File. This is the only part of
// the kernel audit that sees Clang.

#pragma once

#include "abi/catalog.hpp"
#include "kernel_audit/ir/code.hpp"
#include "source_parser/source_parser.hpp"

namespace abiparity::audit {

/// `source.flags` are the kernel's own. Headers below `kernel_folders` are the kernel's, and all
/// others the module's.
Expected<code::File> lower_file(SourceToParse source,
                                const std::vector<std::string>& kernel_folders);

/// A file that has a recipe, as if the module's own text were compiled for the programs' machine.
/// Its types are still laid out for the kernel.
Expected<code::File> lower_with_programs_branches(const code::File& file, const AbiPair& pair);

}  // namespace abiparity::audit
