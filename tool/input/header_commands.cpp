#include "input/header_commands.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>

#include "input/compile_database.hpp"
#include "input/include_scan.hpp"
#include "input/paths.hpp"
#include "input/source_cache.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::sys::fs::UniqueID;

struct File {
  std::string path;
  UniqueID identity;
  std::unique_ptr<llvm::MemoryBuffer> text;
  IncludeScan scan;
};
using Files = llvm::SetVector<const File*>;

/// Who includes what, in a whole database.
class IncludeGraph {
 public:
  IncludeGraph(FileSystemPtr files, CompileDatabase database)
      : database(std::move(database)), files_(std::move(files)) {}

  Error build() {
    for (const CompileDatabase::Command& command : database.commands()) {
      // Nothing that an assembler reads has a layout.
      if (llvm::sys::path::extension(command.file).equals_insensitive(".s")) continue;
      auto flags = database.flags_of(command);
      if (!flags) return flags.takeError();
      if (command.is_cxx) flags->emplace_back("-xc++");
      const Flags& shared = *distinct_flags_.insert(std::move(*flags)).first;
      Files reached;
      if (const File* source = file_at(command.file)) reached.insert(source);
      for (const std::string& name : forced_includes(shared)) {
        if (const File* file = find({name}, "", include_folders(shared))) reached.insert(file);
      }
      add_includes(reached, shared);
      for (const File* file : reached) {
        includers_[file->identity].insert(&shared);
        // It may include any header, so what it defines stays open for all.
        if (file->scan.is_whole) continue;
        for (const MacroFlag& macro : macro_flags(shared)) defined.insert(macro.name);
      }
    }
    return Error::success();
  }

  /// Sorted by label, and without those that differ only in macros that the header never meets.
  std::vector<HeaderCommand> commands_for(const std::string& path) {
    const File* header = file_at(path);
    if (!header) return {};
    std::map<Flags, const Flags*> by_meaning;
    const auto& includers = includers_[header->identity];
    std::map<std::pair<Flags, std::string>, bool> met;
    for (const Flags* flags : includers) {
      by_meaning.try_emplace(
          includers.size() == 1 ? Flags() : without_idle_macros(*header, *flags, met), flags);
    }
    std::vector<HeaderCommand> commands;
    commands.reserve(by_meaning.size());
    for (const auto& [meaning, flags] : by_meaning) commands.push_back({label_of(meaning), *flags});
    std::ranges::stable_sort(commands, {}, &HeaderCommand::label);
    llvm::StringMap<int> uses;
    for (HeaderCommand& command : commands) {
      if (command.label.empty()) command.label = "no macro";
      if (++uses[command.label] == 1) continue;
      command.label += " and " + llvm::join(include_folders(command.flags), ", ") + " on its path";
    }
    return commands;
  }

  CompileDatabase database;
  /// By any file that is compiled.
  std::set<std::string> defined;

 private:
  /// Without folders, which differ between the two trees that `drift` compares.
  static std::string label_of(const Flags& flags) {
    std::vector<StringRef> words;
    for (const auto& [index, flag] : llvm::enumerate(flags)) {
      const bool takes_folder =
          llvm::is_contained({"-I", "-isystem", "-iquote", "-idirafter"}, flag);
      if (flag.starts_with('/') && index > 0 &&
          llvm::is_contained({"-include", "-imacros"}, flags[index - 1])) {
        words.push_back(llvm::sys::path::filename(flag));
      } else if (!takes_folder && !flag.starts_with('/')) {
        words.emplace_back(flag);
      }
    }
    return llvm::join(words, " ");
  }

  Flags without_idle_macros(const File& header, const Flags& flags,
                            std::map<std::pair<Flags, std::string>, bool>& met) {
    Files reached;
    const auto is_met = [&](StringRef name) {
      if (reached.empty()) {
        reached.insert(&header);
        for (const std::string& forced : forced_includes(flags)) {
          if (const File* file = find({forced}, "", include_folders(flags))) reached.insert(file);
        }
        add_includes(reached, flags);
      }
      return llvm::any_of(reached, [&](const File* file) {
        return !file->scan.is_whole || mentions(file->text->getBuffer(), {name});
      });
    };
    const Flags folders = include_folders(flags);
    Flags kept;
    llvm::copy_if(flags, std::back_inserter(kept), [&](StringRef flag) {
      // The system's headers, which are not scanned, test the names with an underscore.
      if ((!flag.consume_front("-D") && !flag.consume_front("-U")) || flag.starts_with("_"))
        return true;
      const StringRef name = flag.substr(0, flag.find_first_of("=("));
      const auto uses_it = [&](StringRef other) { return other.split('=').second.contains(name); };
      const auto [known, is_new] = met.try_emplace({folders, name.str()});
      if (is_new) known->second = is_met(name);
      return known->second || llvm::any_of(flags, uses_it);
    });
    return kept;
  }

  const File* file_at(const std::string& path) {
    const auto [entry, is_new] = by_path_.try_emplace(path);
    if (!is_new) return entry->second.get();
    const auto status = files_->status(path);
    if (!status || !status->isRegularFile() || status->getSize() > max_file_bytes) return nullptr;
    auto text = files_->getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (!text) return nullptr;
    IncludeScan scan = scan_includes((*text)->getBuffer(), /*with_macros=*/true);
    defined.insert(scan.macros.begin(), scan.macros.end());
    entry->second = std::make_unique<File>(
        File{path, status->getUniqueID(), std::move(*text), std::move(scan)});
    return entry->second.get();
  }

  const File* find(const IncludedName& included, StringRef beside, const Flags& folders) {
    const auto in = [&](StringRef folder) {
      return file_at(absolute_path(*files_, join_path(folder, included.name)));
    };
    if (included.name.starts_with('/')) return file_at(included.name);
    if (const File* file = included.is_quoted ? in(beside) : nullptr) return file;
    for (const std::string& folder : folders) {
      if (const File* file = in(folder)) return file;
    }
    return nullptr;
  }

  void add_includes(Files& reached, const Flags& flags) {
    const auto search = edges_.try_emplace(include_folders(flags)).first;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const File& from = *reached[next];
      const auto [included, is_new] = search->second.try_emplace(&from);
      for (const IncludedName& name : is_new ? from.scan.includes : std::vector<IncludedName>()) {
        const File* file = find(name, llvm::sys::path::parent_path(from.path), search->first);
        if (file) included->second.push_back(file);
      }
      reached.insert(included->second.begin(), included->second.end());
    }
  }

  FileSystemPtr files_;
  llvm::StringMap<std::unique_ptr<File>> by_path_;
  std::set<Flags> distinct_flags_;
  /// For each list of folders to search.
  std::map<Flags, std::map<const File*, std::vector<const File*>>> edges_;
  std::map<UniqueID, llvm::SetVector<const Flags*>> includers_;
};

/// Every side of a run asks for the same graph, which takes reading all the sources.
Expected<IncludeGraph&> graph_of(const FileSystemPtr& files, const std::string& path) {
  static std::map<std::pair<const void*, std::string>, IncludeGraph> graphs;
  const std::pair<const void*, std::string> key{files.get(), path};
  if (const auto known = graphs.find(key); known != graphs.end()) return known->second;
  auto database = CompileDatabase::read(files, path);
  if (!database) return database.takeError();
  IncludeGraph& graph = graphs.try_emplace(key, files, std::move(*database)).first->second;
  if (Error error = graph.build()) {
    graphs.erase(key);
    return error;
  }
  return graph;
}

}  // namespace

Error assign_commands(HeaderSet& set, const FileSystemPtr& files, const std::string& database) {
  auto graph = graph_of(files, database);
  if (!graph) return graph.takeError();
  for (Header& header : set.headers) {
    std::vector<HeaderCommand> commands = graph->commands_for(header.path);
    header.has_includer = !commands.empty();
    if (commands.empty()) {
      if (Error error = graph->database.flags_for(header.path).moveInto(header.flags)) return error;
      continue;
    }
    header.flags = commands.front().flags;
    header.other_commands.assign(commands.begin() + 1, commands.end());
  }
  set.defined_by_sources = graph->defined;
  return Error::success();
}

}  // namespace abiparity
