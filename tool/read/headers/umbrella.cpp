#include "read/headers/umbrella.hpp"

#include "input/compile_flags.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/unit_pieces.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Nodes = std::vector<const HeaderNode*>;

constexpr unsigned most_tries = 5;

bool is_cxx(const HeaderSet& set, const HeaderNode& entry) {
  return llvm::any_of(entry.closure(&HeaderNode::plain_includes), [&](const HeaderNode* node) {
    return node->has_cxx || language_of(set, node->header->path, {}) == Language::Cxx;
  });
}

/// Those that nothing includes, and one of each ring that only includes itself. One that an
/// installed copy would hide behind its guard comes first.
Nodes entries_among(llvm::ArrayRef<HeaderNode> nodes) {
  llvm::SetVector<const HeaderNode*> reached;
  Nodes entries;
  for (const HeaderNode& node : nodes) {
    if (node.always_refuses || !node.sure_failure().empty()) reached.insert(&node);
  }
  for (const bool may_be_included : {false, true}) {
    for (const HeaderNode& node : nodes) {
      if (reached.contains(&node) || (node.is_included && !may_be_included)) continue;
      const auto closure = node.closure();
      // What a later one includes is no entry after all.
      std::erase_if(entries, [&](const HeaderNode* it) { return closure.contains(it); });
      entries.push_back(&node);
      reached.set_union(closure);
    }
  }
  // One that refuses to be included alone may rely on the others.
  std::ranges::stable_sort(entries, {}, [](const HeaderNode* it) {
    return std::pair(!it->is_shadowed, !it->demands.empty());
  });
  return entries;
}

/// It changes what the C library declares, which only the first includer can do.
bool is_feature_macro(StringRef name) {
  return name.starts_with("_") && (name.ends_with("_SOURCE") || name.ends_with("_BITS"));
}

/// Keeps out of an umbrella the entries that would mean something else there than alone.
class Bystanders {
 public:
  bool admit(const HeaderNode& entry) {
    const auto closure = entry.closure();
    const auto is_own = [&](StringRef macro) {
      return llvm::any_of(definers_.lookup(macro), [&](auto* it) { return closure.contains(it); });
    };
    for (const HeaderNode* node : closure) {
      if (admitted_.contains(node)) continue;
      if (node->leaves_packing) return false;
      for (const StringRef macro : node->tested.keys()) {
        // `#ifndef MIN` before a definition of MIN means the same in any order.
        const bool is_default = node->defined.contains(macro) && macro != node->guard;
        if (!is_default && definers_.contains(macro) && !is_own(macro) &&
            (macro == node->guard || !defines(closure, macro))) {
          return false;
        }
      }
      for (const StringRef macro : node->defined.keys()) {
        if (is_feature_macro(macro) && node == &entry) return false;
        // A shared header that asks for it has been read without it.
        const bool is_too_late = tested_.contains(macro) && !definers_.contains(macro) &&
                                 macro != node->guard && llvm::any_of(closure, [&](auto* it) {
                                   return admitted_.contains(it) && it->tested.contains(macro);
                                 });
        // Only the last definition would be seen.
        const bool is_clash =
            definers_.contains(macro) && !is_own(macro) && !node->tested.contains(macro);
        if (is_too_late || is_clash) return false;
      }
    }
    for (const HeaderNode* node : closure) {
      if (!admitted_.insert(node).second) continue;
      for (const StringRef macro : node->defined.keys()) definers_[macro].push_back(node);
      for (const StringRef macro : node->tested.keys()) tested_.insert(macro);
    }
    return true;
  }

 private:
  static bool defines(const llvm::SetVector<const HeaderNode*>& nodes, StringRef macro) {
    return llvm::any_of(nodes, [&](const HeaderNode* it) { return it->defined.contains(macro); });
  }

  llvm::DenseSet<const HeaderNode*> admitted_;
  llvm::DenseMap<StringRef, llvm::SmallVector<const HeaderNode*, 1>> definers_;
  llvm::DenseSet<StringRef> tested_;
};

/// A part of it stops at an #error without a macro that neither the library nor a flag defines.
bool has_refusing_part(const HeaderNode& entry, const llvm::StringSet<>& defined,
                       const Flags& flags) {
  const auto is_lacking = [&](StringRef macro) {
    return !macro.starts_with("_") && !defined.contains(macro) &&
           llvm::none_of(flags, [&](StringRef flag) { return flag.contains(macro); });
  };
  return llvm::any_of(entry.closure(&HeaderNode::sure_includes), [&](const HeaderNode* part) {
    return part != &entry && llvm::any_of(part->demands, is_lacking);
  });
}

}  // namespace

Umbrella::Umbrella(Language language, Nodes entries, llvm::StringSet<> defined)
    : language_(language), entries_(std::move(entries)), defined_(std::move(defined)) {}

std::string Umbrella::source() const {
  std::string lines;
  const auto include = [&](const HeaderNode* entry) {
    // An entry that refuses without a macro says how it is to be included. A reserved name that the
    // library never defines is a platform's.
    std::vector<StringRef> keys(entry->demands.begin(), entry->demands.end());
    std::erase_if(keys, [&](StringRef it) {
      return (it.starts_with("_") && !defined_.contains(it)) || entry->defined.contains(it);
    });
    for (const StringRef key : keys)
      lines += text("#pragma push_macro(\"{0}\")\n#ifndef {0}\n#define {0} 1\n#endif\n", key);
    lines += text("#include \"{0}\"\n", entry->header->path);
    for (const StringRef key : keys) lines += text("#pragma pop_macro(\"{0}\")\n", key);
  };
  llvm::for_each(entries_, include);
  if (late_.empty()) return lines;
  for (const char* name : {"stddef.h", "stdint.h", "stdio.h", "sys/types.h", "time.h"})
    lines += text("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", name);
  llvm::for_each(late_, include);
  return lines;
}

HeaderSet Umbrella::next_try(const HeaderSet& whole) const {
  const std::string name = language_ == Language::Cxx ? "all-headers.hpp" : "all-headers.h";
  const Header header{.name = name, .path = join_path(resource_folder, name), .is_umbrella = true};
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFile(header.path, 0, llvm::MemoryBuffer::getMemBufferCopy(source()));
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(whole.files);
  files->pushOverlay(memory);
  HeaderSet set = whole;
  set.files = files;
  set.headers = {header};
  set.is_skipped = [name, is_skipped = whole.is_skipped](StringRef it) {
    return it != name && is_skipped(it);
  };
  return set;
}

std::vector<Unit> Umbrella::take_result(HeaderResult result, const HeaderSet& whole) {
  if (result.unit) {
    is_settled_ = true;
    return split_by_header(std::move(*result.unit), whole);
  }
  const auto has_failed = [&](const HeaderNode* node) {
    return llvm::is_contained(result.failed_files, node->header->name);
  };
  // Whatever includes a header that fails even when late will fail as soon as it is the first.
  llvm::DenseSet<const HeaderNode*> broken;
  for (const HeaderNode* entry : late_) {
    if (!has_failed(entry)) continue;
    for (const HeaderNode* node : entry->closure()) {
      if (has_failed(node)) broken.insert(node);
    }
  }
  const auto is_doomed = [&](const HeaderNode* entry) {
    return llvm::any_of(entry->closure(),
                        [&](const HeaderNode* it) { return broken.contains(it); });
  };
  std::size_t moved = std::erase_if(late_, is_doomed) + std::erase_if(entries_, is_doomed);
  llvm::copy_if(entries_, std::back_inserter(late_), has_failed);
  moved += std::erase_if(entries_, has_failed);
  is_settled_ = moved == 0 || ++tries_ == most_tries || (entries_.empty() && late_.empty());
  return {};
}

std::vector<Umbrella> plan_umbrellas(const HeaderSet& set, llvm::ArrayRef<HeaderNode> nodes,
                                     const ReadOptions& options) {
  const auto must_be_alone = [](const Header& header) {
    return !header.flags.empty() || !header.other_commands.empty() ||
           header.path.find_first_of("\"\n") != std::string::npos;
  };
  if (options.isolated || options.only_headers || llvm::any_of(set.headers, must_be_alone))
    return {};
  llvm::StringSet<> defined;
  for (const HeaderNode& node : nodes) {
    for (const StringRef macro : node.defined.keys()) defined.insert(macro);
  }
  std::map<Language, std::pair<Bystanders, Nodes>> groups;
  for (const HeaderNode* entry : entries_among(nodes)) {
    auto& [bystanders, entries] = groups[is_cxx(set, *entry) ? Language::Cxx : Language::C];
    if (!has_refusing_part(*entry, defined, set.flags) && bystanders.admit(*entry))
      entries.push_back(entry);
  }
  // Each option costs an umbrella another parse. C headers share theirs, and are cheaper one by
  // one.
  if (options.with_variants) groups.erase(Language::C);
  std::vector<Umbrella> umbrellas;
  for (auto& [language, group] : groups) {
    if (!group.second.empty()) umbrellas.emplace_back(language, std::move(group.second), defined);
  }
  return umbrellas;
}

}  // namespace abiparity
