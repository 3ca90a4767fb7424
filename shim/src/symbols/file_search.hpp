// Finds the ELF file of a recorded program and its separate debug file on this machine. A file is
// taken only if it is the build that was recorded.
#pragma once

#include <string>

#include "elf_file.hpp"

namespace pmu64 {

/// What a recording says of a file. All but the path may be empty.
struct WantedFile {
  std::string path;
  Bytes build_id;
  std::string_view checksum;
  std::string_view architecture;
};

/// Looks under `symfs`, at the path and by the bare name, and in perf's cache of builds. The error
/// starts with the path that was tried first.
Result<std::unique_ptr<ElfFile>> find_program(const WantedFile& wanted, const std::string& symfs);

/// Looks where GDB does. Null if there is none; one that does not fit is added to `refusals`.
std::unique_ptr<ElfFile> find_debug_file(const ElfFile& program, const std::string& path,
                                         const std::string& symfs,
                                         std::vector<std::string>& refusals);

}  // namespace pmu64
