// How a recording tells one build of a program from another: by its build id or, if it has none, by
// a checksum of its code. Recorder stores these, and ObjectStore holds files against them.
#pragma once

#include <string>

#include "elf_file.hpp"

namespace pmu64 {

/// Stands for the build id of a file that was gone or replaced before the recorder could read it.
inline const std::vector<std::byte>& unknown_build_id() {
  static const std::vector<std::byte> id(20, std::byte{0xff});
  return id;
}

/// The name under which a recording holds checksum_text().
inline std::string checksum_attachment(std::string_view path) {
  return std::string("crc32:").append(path);
}

inline std::string checksum_text(const ElfFile& file) {
  return std::to_string(file.code_checksum());
}

}  // namespace pmu64
