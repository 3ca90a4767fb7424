#include "run/snapshot_places.hpp"

#include "input/header_set.hpp"
#include "input/paths.hpp"

namespace abiparity {
namespace {

/// Where the header is gone, the folder that was named stands in for its root.
std::string path_in(const HeaderSet& set, const std::string& name) {
  const auto header = std::ranges::find(set.headers, name, &Header::name);
  if (header != set.headers.end()) return display_path(*set.files, header->path);
  const auto is_named = [](const Root& root) { return root.kind != Root::Kind::System; };
  if (llvm::count_if(set.roots, is_named) != 1) return "";
  return display_path(*set.files, join_path(llvm::find_if(set.roots, is_named)->path, name));
}

}  // namespace

void place_snapshot_findings(std::vector<Finding>& findings) {
  std::map<const Side*, std::optional<HeaderSet>> sets;
  for (Finding& finding : findings) {
    const auto& [before, after] = finding.occurrences.front().sides;
    if (!before || !finding.location.source || !finding.location.source->content.empty()) continue;
    const bool is_old = std::holds_alternative<SnapshotFile>(before->source);
    const auto* snapshot = std::get_if<SnapshotFile>(&(is_old ? before : after)->source);
    const Side& other = is_old ? *after : *before;
    if (!snapshot || !std::holds_alternative<HeaderFiles>(other.source)) continue;

    const auto [set, is_new] = sets.try_emplace(&other);
    if (is_new) set->second = llvm::expectedToOptional(find_headers(other));
    SourceFile file = *finding.location.source;
    file.path = set->second ? path_in(*set->second, file.name) : "";
    if (file.path.empty()) file.path = snapshot->path;
    finding.location.source = std::make_shared<const SourceFile>(std::move(file));
  }
}

}  // namespace abiparity
