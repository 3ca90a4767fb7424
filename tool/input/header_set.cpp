#include "input/header_set.hpp"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <set>

#include "input/compile_flags.hpp"
#include "input/header_commands.hpp"
#include "input/kernel_tree.hpp"
#include "input/nearby_folders.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

std::string substitute(std::string pattern, const Abi& abi) {
  for (const auto& [key, value] : {std::pair("{arch}", abi.arch), {"{abi}", abi.name}}) {
    for (std::size_t at = 0; (at = pattern.find(key, at)) != std::string::npos;) {
      pattern.replace(at, StringRef(key).size(), value);
    }
  }
  return pattern;
}

class HeaderFinder {
 public:
  explicit HeaderFinder(HeaderSet& set) : files_(set.files), set_(set), abi_(*set.abi) {}

  void add_path(const std::string& typed, const std::vector<std::string>& system_folders) {
    const std::string target = absolute_path(*files_, typed);
    if (const std::string tree = kernel_tree_of(*files_, target); !tree.empty()) {
      add_kernel_path(tree, target, typed, system_folders);
      return;
    }
    if (!add_headers(target, typed)) return;
    const bool folder = is_folder(*files_, target);
    const std::string home = folder ? target : path::parent_path(target).str();
    const std::string include_root = include_root_of(home, folder);
    const Root root = include_root.empty() ? Root{home, Root::Kind::Folder}
                                           : Root{include_root, Root::Kind::IncludeRoot};
    if (std::ranges::find(set_.roots, root.path, &Root::path) == set_.roots.end()) {
      set_.roots.push_back(root);
    }
  }

  void add_system_path(const std::string& typed, const std::vector<std::string>& folders) {
    for (const std::string& folder : folders) {
      const std::string target = absolute_path(*files_, join_path(folder, typed));
      if (!files_->exists(target)) continue;
      add_headers(target, typed);
      return;
    }
    unchecked(typed, folders.empty() ? text("no headers are installed for {0}; {1}", abi_.name,
                                            how_to_get_headers(abi_, abi_.c_package))
                                     : text("not among the installed headers of {0}", abi_.name));
  }

  /// Lists the hidden folders that hold a header which no path has led to.
  void report_hidden_folders() {
    std::set<llvm::sys::fs::UniqueID> visited;
    while (!hidden_.empty()) {
      const std::string folder = std::move(hidden_.back());
      hidden_.pop_back();
      const auto status = files_->status(folder);
      if (!status || !status->isDirectory() || is_a_tools_folder(*files_, folder)) continue;
      const std::size_t count = set_.headers.size();
      walk(folder, *status, visited);
      if (set_.headers.size() > count)
        unchecked(display_path(*files_, folder), hidden_folder_reason.str());
      set_.headers.resize(count);
    }
  }

 private:
  void unchecked(std::string file, std::string reason) {
    set_.unchecked.push_back({std::move(file), abi_.name, std::move(reason)});
  }

  void add_kernel_path(const std::string& tree, const std::string& target, const std::string& typed,
                       const std::vector<std::string>& system_folders) {
    if (kernel_.tree.empty()) {
      auto mounted = mount_kernel_tree(tree, system_folders, set_);
      if (!mounted) return unchecked(typed, toString(mounted.takeError()));
      kernel_ = std::move(*mounted);
      files_ = set_.files;
    }
    if (tree != kernel_.tree) return unchecked(typed, "name one Linux tree at a time");
    const auto holds_target = [&](StringRef folder) { return path_below(target + "/", folder); };
    if (target == tree) {
      for (const std::string& folder : kernel_.folders) add_headers(folder, typed);
    } else if (llvm::any_of(kernel_.folders, holds_target)) {
      add_headers(target, typed);
    } else {
      unchecked(typed, text("the Linux tree does not export it for {0}", abi_.arch));
    }
    std::erase_if(set_.headers, [&](const Header& header) {
      return header.path != target && llvm::is_contained(kernel_.withheld, header.path);
    });
  }

  /// A folder that merely lies somewhere below one called linux is not in an include root.
  std::string include_root_of(StringRef home, bool was_named) {
    if (was_named && is_folder(*files_, join_path(home, "linux"))) return home.str();
    if (path::filename(home) == "linux") return path::parent_path(home).str();
    for (StringRef folder = home; !folder.empty(); folder = path::parent_path(folder)) {
      if (files_->exists(join_path(folder, "linux/types.h"))) return folder.str();
    }
    return "";
  }

  bool add_headers(const std::string& target, const std::string& typed) {
    const auto status = files_->status(target);
    if (!status) {
      unchecked(typed, status.getError().message());
      return false;
    }
    if (!status->isDirectory()) {
      add_header(target, *status);
      return true;
    }
    std::set<llvm::sys::fs::UniqueID> visited;
    if (walk(target, *status, visited) > 0) return true;
    unchecked(typed, no_headers_reason.str());
    return false;
  }

  void add_header(const std::string& file, const llvm::vfs::Status& status) {
    if (seen_.insert(status.getUniqueID()).second) set_.headers.push_back({.path = file});
  }

  /// Follows links, but enters each folder once, so a loop of them ends.
  std::size_t walk(const std::string& folder, const llvm::vfs::Status& folder_status,
                   std::set<llvm::sys::fs::UniqueID>& visited) {
    if (!visited.insert(folder_status.getUniqueID()).second) return 0;
    std::vector<std::pair<bool, std::string>> entries;
    std::error_code error;
    for (auto entry = files_->dir_begin(folder, error);
         !error && entry != llvm::vfs::directory_iterator(); entry.increment(error)) {
      if (is_hidden(entry->path())) {
        hidden_.emplace_back(entry->path());
        continue;
      }
      // Links go last, to leave files their names.
      entries.emplace_back(entry->type() == llvm::sys::fs::file_type::symlink_file, entry->path());
    }
    // LLVM's overlay says this of a folder that is empty.
    if (error && error != std::errc::no_such_file_or_directory)
      unchecked(display_path(*files_, folder), error.message());
    std::ranges::sort(entries);

    std::size_t count = 0;
    for (const auto& [is_link, entry] : entries) {
      const auto status = files_->status(entry);
      if (status && status->isDirectory()) {
        count += walk(entry, *status, visited);
      } else if (is_header_name(entry)) {
        ++count;
        if (status) {
          add_header(entry, *status);
        } else {
          unchecked(display_path(*files_, entry), status.getError().message());
        }
      } else if (!status && may_be_a_folder(entry, status.getError())) {
        unchecked(display_path(*files_, entry), status.getError().message());
      }
    }
    return count;
  }

  FileSystemPtr files_;
  HeaderSet& set_;
  const Abi& abi_;
  KernelExport kernel_;
  std::set<llvm::sys::fs::UniqueID> seen_;
  std::vector<std::string> hidden_;
};

/// Where two headers would get one name, their roots' own paths tell them apart.
void name_headers(HeaderSet& set) {
  const auto assign = [&] {
    for (Header& header : set.headers) header.name = set.name_of(header.path);
    std::ranges::sort(set.headers, {}, &Header::name);
    return std::ranges::adjacent_find(set.headers, {}, &Header::name) == set.headers.end();
  };
  if (assign()) return;
  std::string common = set.roots.front().path;
  const auto is_users = [](const Root& root) { return root.kind != Root::Kind::System; };
  for (const Root& root : llvm::make_filter_range(set.roots, is_users)) {
    while (root.path != common && !path_below(root.path, common)) {
      common = path::parent_path(common).str();
    }
  }
  for (Root& root : llvm::make_filter_range(set.roots, is_users)) {
    root.prefix = path_below(root.path, common).value_or("");
  }
  assign();
}

/// The absolute folders that `folders_in` finds among the flags of the set and of its headers.
std::set<std::string> folders_of(const HeaderSet& set, Flags (*folders_in)(const Flags&)) {
  std::set<Flags> distinct{set.flags};
  for (const Header& header : set.headers) {
    distinct.insert(header.flags);
    for (const HeaderCommand& command : header.other_commands) distinct.insert(command.flags);
  }
  std::set<std::string> folders;
  for (const Flags& flags : distinct) {
    for (const std::string& folder : folders_in(flags))
      folders.insert(absolute_path(*set.files, folder));
  }
  return folders;
}

void find_vendor_folders(HeaderSet& set) {
  for (const std::string& folder : folders_of(set, system_folders)) {
    const auto is_inside = [&](const Header& header) { return path_below(header.path, folder); };
    if (llvm::none_of(set.headers, is_inside)) set.vendor_folders.push_back(folder);
  }
}

/// Hides the architecture's part of each tree that belongs to another one.
void hide_other_architectures(HeaderSet& set, llvm::vfs::FileSystem& files) {
  std::set<std::string> folders = folders_of(set, include_folders);
  for (const Root& root : set.roots) folders.insert(root.path);
  for (const std::string& folder : folders) {
    const std::string arch = architecture_of(files, folder);
    if (arch.empty() || arch == set.abi->arch) continue;
    for (const char* part : {"asm", "bits", "gnu", "sys"}) {
      set.hidden.push_back(join_path(folder, part));
    }
    std::erase_if(set.headers, [&](const Header& header) {
      if (!set.hides(header.path)) return false;
      set.unchecked.push_back({header.name, set.abi->name, text("it belongs to {0}", arch)});
      return true;
    });
  }
}

}  // namespace

Expected<std::function<bool(StringRef)>> skip_filter(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (Error error = llvm::GlobPattern::create(pattern).takeError())
      return fail("cannot skip '{0}': {1}", pattern, toString(std::move(error)));
  }
  return [patterns](StringRef name) {
    return llvm::any_of(patterns, [&](StringRef pattern) { return matches(pattern, name); });
  };
}

const Root* HeaderSet::root_of(StringRef file) const {
  // An include root names a file as #include does, so the innermost wins. Among plain folders
  // the outermost wins, which keeps names apart.
  const auto rank = [](const Root& root) {
    const auto length = static_cast<std::ptrdiff_t>(root.path.size());
    return root.kind == Root::Kind::Folder ? -length : length;
  };
  const Root* best = nullptr;
  for (const Root& root : roots) {
    if (path_below(file, root.path) && (!best || rank(root) > rank(*best))) best = &root;
  }
  return best;
}

std::string HeaderSet::name_of(StringRef file) const {
  if (const Root* root = root_of(file)) {
    return join_path(root->prefix, *path_below(file, root->path));
  }
  for (const std::string& folder : llvm::concat<const std::string>(flag_folders, cxx_folders)) {
    if (const auto name = path_below(file, folder)) return name->str();
  }
  return path::filename(file).str();
}

bool HeaderSet::hides(StringRef file) const {
  return llvm::any_of(hidden, [&](StringRef folder) { return path_below(file, folder); });
}

Expected<HeaderSet> find_headers(const Side& side) {
  const auto& request = std::get<HeaderFiles>(side.source);
  const Abi& abi = *side.abi;
  if (Error error = check_flags(side.flags)) return error;
  auto system = find_system_headers(request, abi);
  if (!system) return system.takeError();

  HeaderSet set{.abi = &abi,
                .cxx_folders = system->cxx_folders,
                .flags = side.flags,
                .system = request.system,
                .has_system_headers = !system->folders.empty(),
                .files = with_resources(request.files)};
  HeaderFinder finder(set);
  for (const std::string& pattern : request.paths) {
    if (request.system) {
      finder.add_system_path(substitute(pattern, abi), system->folders);
    } else {
      finder.add_path(substitute(pattern, abi), system->folders);
    }
  }
  finder.report_hidden_folders();
  set.roots.push_back({join_path(resource_folder, "clang"), Root::Kind::System});
  for (const auto& folder : system->folders) set.roots.push_back({folder, Root::Kind::System});
  for (const std::string& folder : {abi.own_headers, std::string("builtin")}) {
    if (!folder.empty())
      set.roots.push_back({join_path(resource_folder, folder), Root::Kind::System});
  }
  for (const std::string& folder : include_folders(set.flags)) {
    set.flag_folders.push_back(absolute_path(*set.files, folder));
  }
  name_headers(set);

  if (!request.compile_commands.empty()) {
    if (Error error = assign_commands(set, request.files, request.compile_commands)) return error;
  }
  if (abi.is_linux) hide_other_architectures(set, *request.files);
  find_nearby_folders(set);
  auto is_skipped = skip_filter(side.skip);
  if (!is_skipped) return is_skipped.takeError();
  std::erase_if(set.headers, [&](const Header& header) { return (*is_skipped)(header.name); });
  std::erase_if(set.unchecked, [&](const Unchecked& entry) { return (*is_skipped)(entry.file); });
  set.is_skipped = *is_skipped;
  find_vendor_folders(set);
  return set;
}

}  // namespace abiparity
