#include "input/source_files.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

#include "input/paths.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

namespace fs = llvm::sys::fs;

class SourceWalk {
 public:
  explicit SourceWalk(llvm::ArrayRef<llvm::StringRef> extensions) : extensions_(extensions) {}

  bool is_source(llvm::StringRef path) const {
    return llvm::is_contained(extensions_, llvm::sys::path::extension(path));
  }

  /// Enters each folder once, so a loop of links ends.
  void enter(const std::string& folder) {
    if (!entered_.insert(folder).second) return;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
         !error && entry != end; entry.increment(error)) {
      if (is_hidden(entry->path())) {
        hidden.push_back(entry->path());
      } else {
        add(*entry);
      }
    }
    if (error) unread.push_back({.file = folder, .reason = error.message()});
  }

  std::vector<std::string> found;
  std::vector<Unchecked> unread;
  std::vector<std::string> hidden;

 private:
  void add(const fs::directory_entry& entry) {
    std::string path = entry.path();
    const bool has_source_name = is_source(path);
    fs::file_type type = entry.type();
    if (type == fs::file_type::symlink_file || type == fs::file_type::type_unknown) {
      fs::file_status status;
      if (const std::error_code error = fs::status(path, status)) {
        if (has_source_name || may_be_a_folder(path, error))
          unread.push_back({.file = path, .reason = error.message()});
        return;
      }
      type = status.type();
      path = real_path(path);
    }
    if (type == fs::file_type::directory_file) {
      enter(path);
    } else if (has_source_name && type == fs::file_type::regular_file) {
      found.push_back(std::move(path));
    } else if (has_source_name) {
      unread.push_back({.file = path, .reason = "not a regular file"});
    }
  }

  llvm::ArrayRef<llvm::StringRef> extensions_;
  std::set<std::string> entered_;
};

/// Lists the hidden folders that hold a source which is not among `found`.
void report_hidden_folders(std::vector<std::string> hidden,
                           const std::map<std::string, bool>& found,
                           llvm::ArrayRef<llvm::StringRef> extensions,
                           std::vector<Unchecked>& unread) {
  SourceWalk walk(extensions);
  walk.hidden = std::move(hidden);
  // By index, since a walk adds more.
  for (std::size_t next = 0; next < walk.hidden.size(); ++next) {
    const std::string folder = walk.hidden[next];
    if (!fs::is_directory(folder) || is_a_tools_folder(*llvm::vfs::getRealFileSystem(), folder))
      continue;
    walk.found.clear();
    walk.enter(real_path(folder));
    if (llvm::any_of(walk.found, [&](const std::string& it) { return !found.contains(it); }))
      unread.push_back({.file = folder, .reason = hidden_folder_reason.str()});
  }
}

}  // namespace

std::string content_of(llvm::StringRef file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string real_path(llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (fs::real_path(path, result)) {
    result = path;
    std::ignore = fs::make_absolute(result);
  }
  return result.str().str();
}

Expected<std::vector<FoundSource>> find_sources(const std::vector<std::string>& paths,
                                                llvm::ArrayRef<llvm::StringRef> extensions,
                                                std::vector<Unchecked>* unread) {
  const std::string kinds = llvm::join(extensions, ", ");
  std::map<std::string, bool> found;
  std::vector<std::string> hidden;
  for (const std::string& path : paths) {
    SourceWalk walk(extensions);
    if (!fs::exists(path)) return fail("'{0}' does not exist", path);
    if (!fs::is_directory(path)) {
      if (!walk.is_source(path) || !fs::is_regular_file(path)) {
        return fail("'{0}' is not a source file ({1}); headers are for 'check'", path, kinds);
      }
      found[real_path(path)] = true;
      continue;
    }
    walk.enter(real_path(path));
    if (!walk.unread.empty() && (walk.found.empty() || !unread)) {
      return fail("cannot read '{0}': {1}", walk.unread[0].file, walk.unread[0].reason);
    }
    if (unread) llvm::append_range(*unread, walk.unread);
    if (walk.found.empty()) return fail("'{0}' holds no source files ({1})", path, kinds);
    for (const std::string& file : walk.found) found.try_emplace(file, false);
    llvm::append_range(hidden, walk.hidden);
  }
  if (unread) report_hidden_folders(std::move(hidden), found, extensions, *unread);
  std::vector<FoundSource> sources;
  sources.reserve(found.size());
  for (const auto& [path, is_named] : found) sources.push_back({path, is_named});
  return sources;
}

std::vector<std::string> included_sources(llvm::StringRef path, llvm::StringRef content) {
  std::vector<std::string> found;
  for (std::size_t end = 0; (end = content.find(".c\"", end + 1)) != llvm::StringRef::npos;) {
    const auto [head, name] = content.slice(content.rfind('\n', end) + 1, end + 2).split('"');
    if (!head.ltrim().starts_with("#") || !head.rtrim().ends_with("include")) continue;
    const std::string file = path_from(llvm::sys::path::parent_path(path), name);
    if (fs::is_regular_file(file)) found.push_back(real_path(file));
  }
  return found;
}

bool is_skipped_source(llvm::StringRef path, llvm::ArrayRef<std::string> patterns) {
  const std::string shown = display_path(*llvm::vfs::getRealFileSystem(), path);
  return llvm::any_of(patterns, [&](const std::string& glob) {
    return matches(glob, shown) || matches("*/" + glob, path);
  });
}

void report_unread(const std::vector<Unchecked>& unread, llvm::ArrayRef<std::string> patterns,
                   Report& report) {
  for (const Unchecked& entry : std::set(unread.begin(), unread.end())) {
    if (is_skipped_source(entry.file, patterns) || is_skipped_source(entry.file + "/", patterns))
      continue;
    const std::string shown = display_path(*llvm::vfs::getRealFileSystem(), entry.file);
    for (const std::string& pair : report.scopes)
      report.unchecked.push_back({shown, pair.substr(0, pair.find(':')), entry.reason});
  }
}

Error fail_all_skipped() { return fail("--skip, or the spec's 'skip', leaves nothing to check"); }

}  // namespace abiparity
