// The steps of `drift`: find the two versions, read them on each ABI, judge the changes, and apply
// the project's policy.

#pragma once

#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct DriftSettings {
  /// Its paths are the words after `drift`: OLD and NEW, or revisions and then paths.
  InputSettings input;
  BaselineSettings baseline;
  bool git = false;
  /// For the old version and for the new one. Each string may hold several flags.
  Both<std::vector<std::string>> flags;
  bool time64 = false;
  /// The public headers of two shared libraries.
  Both<std::vector<std::string>> headers;
  /// Gives the new version's files as they would be with a cure.
  std::function<FileSystemPtr(const FileSystemPtr&)> edit_new_version;

  bool only_flags_differ() const {
    return !git && (time64 || !flags.left.empty() || !flags.right.empty());
  }
};

struct DriftRun {
  Report report;
  Both<std::string> version_names;
};

Expected<DriftRun> run_drift(DriftSettings settings, Spec spec);

}  // namespace abiparity
