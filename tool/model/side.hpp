// Every question that the checker answers is whether two sides agree. A side is one way of reading
// declarations: where they come from, for which ABI, and with which compiler flags.
// read/read.hpp turns a Side into an Interface.

#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "model/abi.hpp"

namespace abiparity {

struct Interface;
using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// C and C++ headers, to be parsed.
struct HeaderFiles {
  /// Headers or folders, with {arch} and {abi} still in them.
  std::vector<std::string> paths;
  /// The paths are relative to the ABI's installed headers.
  bool system = false;
  /// A compile_commands.json, or its folder.
  std::string compile_commands;
  /// By ABI name.
  std::map<std::string, std::string> sysroots;
  /// The disk, or a git revision.
  FileSystemPtr files = llvm::vfs::getRealFileSystem();
};

/// What `dump` wrote. It is parsed beforehand, since it says which ABIs there are to compare.
struct SnapshotFile {
  std::string path;
  std::shared_ptr<const std::vector<Interface>> interfaces;
};

/// Objects, archives, programs, libraries or raw BTF. They are opened beforehand, since they say
/// which ABI they are for. A buffer's identifier is its file's path.
struct CompiledFiles {
  std::vector<std::shared_ptr<const llvm::MemoryBuffer>> files;
  /// The one file is a shared library, and what no export leads to is not wanted.
  bool only_exports = false;
};

using Source = std::variant<HeaderFiles, SnapshotFile, CompiledFiles>;

struct Side {
  /// Its name in reports: "i386", "old i386", or "arm (user)" where the ABI alone is ambiguous.
  std::string label;
  const Abi* abi = nullptr;
  std::vector<std::string> flags;
  Source source;
  /// Globs of header names (SourceFile::name) to leave out.
  std::vector<std::string> skip;
};

/// A side's address is its identity: two pairs that read an ABI alike share one Side.
using SidePtr = std::shared_ptr<const Side>;

/// A program, and whatever reads its bytes.
struct SidePair {
  SidePtr user;
  SidePtr kernel;

  /// "i386:x86_64".
  std::string name() const { return user->abi->name + ":" + kernel->abi->name; }
  bool operator==(const SidePair&) const = default;
};

/// Each side once, in the order of first mention.
std::vector<SidePtr> sides_of(const std::vector<SidePair>& pairs);

/// Something that each side has. Left is the user's side or the old version.
template <typename T>
struct Both {
  T left{};
  T right{};

  const T& on(bool is_left) const { return is_left ? left : right; }
  bool operator==(const Both&) const = default;
};

}  // namespace abiparity
