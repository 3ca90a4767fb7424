// A copy of a DKMS package in a temporary folder, where its patches and scripts can do their work
// without a change to the user's files.

#pragma once

#include "input/kbuild_commands.hpp"

namespace abiparity {

class PackageCopy {
 public:
  PackageCopy(std::string original, ModuleSetting setting)
      : original_(std::move(original)), setting_(std::move(setting)) {}
  PackageCopy(const PackageCopy&) = delete;
  PackageCopy& operator=(const PackageCopy&) = delete;
  ~PackageCopy();

  /// Makes the copy, applies dkms.conf's patches and runs its PRE_BUILD.
  Error prepare();
  /// Runs its MAKE, but for the compilation of the modules' own sources.
  Expected<KbuildCommands> build();
  /// Leaves the copy on the disk.
  void keep() { is_kept_ = true; }

  const std::string& original() const { return original_; }
  const std::string& folder() const { return folder_; }

 private:
  Error run(const char* step);

  std::string original_;
  ModuleSetting setting_;
  std::string scratch_;
  std::string folder_;
  bool is_kept_ = false;
};

}  // namespace abiparity
