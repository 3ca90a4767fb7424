#include "read/headers/library_folders.hpp"

#include <llvm/ADT/SetOperations.h>

#include "compare/unit_differences.hpp"
#include "read/headers/umbrella.hpp"

namespace abiparity {
namespace {

/// Empty unless the set is a plain folder that holds a library.
std::vector<HeaderNode> scan_library(const HeaderSet& set) {
  const auto is_plain = [&](const Header& header) {
    const Root* root = set.root_of(header.path);
    return root && root->kind == Root::Kind::Folder;
  };
  if (set.headers.size() < 2 || !llvm::all_of(set.headers, is_plain)) return {};
  std::vector<HeaderNode> nodes = scan_headers(set);
  if (llvm::none_of(nodes, [](auto& it) { return it.declares_functions || it.has_cxx; })) return {};
  return nodes;
}

/// A header that nothing includes stands for itself, and so does one that an #include under no
/// condition names.
llvm::StringSet<> conditional_parts(llvm::ArrayRef<HeaderNode> nodes) {
  llvm::DenseSet<const HeaderNode*> needed;
  for (const HeaderNode& node : nodes) {
    if (!node.is_included) llvm::set_union(needed, node.closure(&HeaderNode::sure_includes));
  }
  llvm::StringSet<> parts;
  for (const HeaderNode& node : nodes) {
    if (node.is_included) continue;
    for (const HeaderNode* part : node.closure()) {
      if (!needed.contains(part)) parts.insert(part->header->name);
    }
  }
  return parts;
}

/// A header that C and C++ both include has one unit, with what either declares.
void add_units(std::vector<Unit> more, std::vector<Unit>& units) {
  const std::ptrdiff_t earlier = std::ssize(units);
  for (Unit& unit : more) {
    const auto known =
        std::ranges::find(units.begin(), units.begin() + earlier, unit.header, &Unit::header);
    if (known == units.begin() + earlier) {
      units.push_back(std::move(unit));
    } else {
      add_what_is_lacking(unit, *known);
      llvm::append_range(known->reached, unit.reached);
    }
  }
}

}  // namespace

bool is_library(const HeaderSet& set) { return !scan_library(set).empty(); }

Expected<std::vector<LibraryFolder>> read_library_folders(llvm::ArrayRef<HeaderSet> sets,
                                                          const ReadOptions& options,
                                                          ReadUmbrellas read) {
  std::vector<LibraryFolder> folders(sets.size());
  if (!options.with_symbols) return folders;
  std::vector<std::vector<HeaderNode>> graphs(sets.size());
  std::vector<std::pair<std::size_t, Umbrella>> open;
  for (const auto& [number, set] : llvm::enumerate(sets)) {
    graphs[number] = scan_library(set);
    folders[number].unused_parts = conditional_parts(graphs[number]);
    for (const HeaderNode& node : graphs[number]) {
      if (node.always_refuses && !node.is_included)
        folders[number].unused_parts.insert(node.header->name);
      // A compile database may give a header other folders.
      const std::string failure = node.header->flags.empty() ? node.sure_failure() : "";
      if (!failure.empty()) folders[number].failures[node.header->name] = failure;
    }
    for (Umbrella& umbrella : plan_umbrellas(set, graphs[number], options))
      open.emplace_back(number, std::move(umbrella));
  }
  while (!open.empty()) {
    std::vector<HeaderSet> tries;
    tries.reserve(open.size());
    for (const auto& [number, umbrella] : open) tries.push_back(umbrella.next_try(sets[number]));
    auto results = read(tries);
    if (!results) return results.takeError();
    for (auto [entry, result] : llvm::zip_equal(open, *results)) {
      auto& [number, umbrella] = entry;
      add_units(umbrella.take_result(std::move(result), sets[number]), folders[number].units);
    }
    std::erase_if(open, [](const auto& entry) { return entry.second.is_settled(); });
  }
  return folders;
}

}  // namespace abiparity
