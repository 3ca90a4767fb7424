#pragma once

#include <string>
#include <vector>

#include "input/request.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The old or the new version: headers to parse, or a snapshot.
struct Side {
  Request request;
  /// Empty for headers.
  std::string snapshot_path;
  std::vector<Interface> snapshot;
};

struct Sides {
  Side before;
  Side after;
  /// Both are versions of the same paths, so one that a side lacks was added or removed.
  bool share_paths = false;
};

/// From OLD and NEW, each a path. Without NEW, the paths of `request` are the new side.
Expected<Sides> sides_from_paths(const std::vector<std::string>& words, const Request& request);

/// From up to two revisions, or a range, and then paths. The defaults are HEAD, the work tree, and
/// the paths of `request` or else the working folder.
Expected<Sides> sides_from_git(const std::vector<std::string>& words, const Request& request);

/// Every ABI that a side's snapshot holds.
std::vector<std::string> snapshot_abis(const Sides& sides);

struct Versions {
  std::vector<Interface> before;
  std::vector<Interface> after;
};

/// One interface an ABI on each side. What is unchecked on one side alone says which.
Expected<Versions> read_sides(Sides sides, const std::vector<const Abi*>& abis);

}  // namespace abiparity
