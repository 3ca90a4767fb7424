// How a recording tells one build of a program from another: by its build id or, if it has none, by
// a checksum of its code. Recorder stores these, and ObjectStore holds files against them.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <string>

#include "elf_file.hpp"

namespace pmu64 {

/// Stands for the build id of a file that was gone or replaced before the recorder could read it.
inline const std::vector<std::byte>& unknown_build_id() {
  static const std::vector<std::byte> id(20, std::byte{0xff});
  return id;
}

/// Stands for the build id of a second build at one path that has none. `serial` tells them apart.
inline std::vector<std::byte> stand_in_build_id(std::uint32_t serial) {
  std::vector<std::byte> id = unknown_build_id();
  std::memcpy(&id[16], &serial, sizeof serial);
  return id;
}

inline bool is_stand_in(Bytes id) {
  return id.size() == 20 && std::ranges::equal(id.first(16), Bytes(unknown_build_id()).first(16));
}

inline std::string hexadecimal(Bytes bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    text += "0123456789abcdef"[std::to_integer<int>(byte >> 4)];
    text += "0123456789abcdef"[std::to_integer<int>(byte) & 15];
  }
  return text;
}

/// A file of this machine, as it was when a recorded process mapped it.
struct LocalFile {
  std::string path;
  std::uint64_t inode = 0;
  std::array<std::int64_t, 3> version{};  // Its size and when it was written.

  static std::optional<LocalFile> at(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return LocalFile{
        path, status.st_ino, {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
  }
  bool operator==(const LocalFile&) const = default;
  /// Unlike a file that was replaced, one that was written over cannot be read through a mapping.
  bool was_overwritten() const {
    const auto now = at(path);
    return now && now->inode == inode && now->version != version;
  }
};

/// The name under which a recording holds checksum_text().
inline std::string checksum_attachment(std::string_view path) {
  return std::string("crc32:").append(path);
}

inline std::string checksum_text(const ElfFile& file) {
  return std::to_string(file.code_checksum());
}

}  // namespace pmu64
