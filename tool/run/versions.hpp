// Works out what the words after `drift` stand for: headers, snapshots, compiled files or git
// revisions.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/remembered_disk.hpp"
#include "model/interface.hpp"
#include "run/compiled_inputs.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The old or the new version, on no ABI yet.
struct Version {
  std::vector<std::string> paths;
  FileSystemPtr files = remembered_disk();
  /// Set if the one path is a snapshot.
  std::optional<SnapshotFile> snapshot;
  bool is_revision = false;
  /// Not empty if the paths are compiled files.
  std::vector<CompiledInput> compiled;
  /// For reports: its paths, or its revision.
  std::string name;

  /// A shared library, or a snapshot of one.
  bool is_library() const;
};

/// From OLD and NEW, each a path; beside a snapshot, the other may be several. Without NEW, the
/// spec's headers are the new version.
Expected<Both<Version>> versions_from_paths(const std::vector<std::string>& words,
                                            const std::vector<std::string>& spec_headers);

/// The same headers twice. The flags serve only to name the two.
Expected<Both<Version>> versions_from_flags(const std::vector<std::string>& paths,
                                            const Both<std::vector<std::string>>& flags);

/// From up to two revisions, or a range, and then paths. The defaults are HEAD, the work tree, and
/// the spec's headers or else the working folder. Compile databases come from the work tree.
Expected<Both<Version>> versions_from_git(const std::vector<std::string>& words,
                                          const std::vector<std::string>& spec_headers,
                                          const std::vector<std::string>& databases);

}  // namespace abiparity
