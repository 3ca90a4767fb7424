#include "read/headers/file_memory.hpp"

#include <cstring>

#include "read/headers/leading_includes.hpp"

namespace abiparity {
namespace {

/// Far below Clang's limit on nested includes, which so keeps its meaning.
constexpr int deepest_taken_apart = 12;
constexpr int deepest_wrapper = 2;
constexpr std::size_t most_steps_of_a_file = 8;

}  // namespace

clang::OptionalFileEntryRef FileMemory::find(llvm::StringRef name,
                                             clang::OptionalFileEntryRef from) {
  clang::HeaderSearch& search = preprocessor_.getHeaderSearchInfo();
  const bool is_angled = name.starts_with("<");
  if (name.size() < 3 || name.back() != (is_angled ? '>' : '"')) return std::nullopt;
  llvm::SmallVector<std::pair<clang::OptionalFileEntryRef, clang::DirectoryEntryRef>, 1> includers;
  if (from) {
    // The search expects to have heard of the includer.
    search.getFileInfo(*from);
    includers.emplace_back(from, from->getDir());
  }
  clang::ConstSearchDirIterator folder = nullptr;
  const auto file =
      search.LookupFile(name.drop_front().drop_back(), {}, is_angled, nullptr, &folder, includers,
                        nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  const SourceFile* source = file ? log_.source_of(*file).get() : nullptr;
  if (!source) return std::nullopt;
  // That directive goes on from the folder in which the file was found.
  const auto [entry, is_new] = has_include_next_.try_emplace(*file);
  if (is_new) entry->second = std::strstr(source->content.c_str(), "include_next") != nullptr;
  return entry->second ? std::nullopt : file;
}

bool FileMemory::is_skipped(clang::FileEntryRef entry, int depth) {
  clang::HeaderFileInfo& info = preprocessor_.getHeaderSearchInfo().getFileInfo(entry);
  const clang::IdentifierInfo* guard = info.getControllingMacro(nullptr);
  if (info.isPragmaOnce || (guard && guard->hasMacroDefinition())) return true;
  const File& file = known(entry);
  return file.is_wrapper && depth < deepest_wrapper &&
         llvm::all_of(file.includes, [&](auto inner) { return is_skipped(inner, depth + 1); });
}

FileMemory::File& FileMemory::known(clang::FileEntryRef entry) {
  const auto [place, is_new] = files_.try_emplace(&entry.getMapEntry());
  File& file = place->second;
  const SourceFile* source = is_new ? log_.source_of(entry).get() : nullptr;
  if (!source) return file;
  const LeadingIncludes leading = scan_leading_includes(source->content);
  if (leading.is_pragma_once || leading.guard_has_value) return file;
  if (!leading.guard.empty()) {
    file.guard = preprocessor_.getIdentifierInfo(leading.guard);
    file.guard_macro = preprocessor_.AllocateMacroInfo(log_.origin());
  }
  for (const std::string& name : leading.names) {
    const auto included = find(name, entry);
    if (!included) break;
    // One without a guard would be parsed again in its true place.
    const LeadingIncludes own = scan_leading_includes(log_.source_of(*included)->content);
    if (own.guard.empty() && !own.is_pragma_once && !own.is_wrapper) break;
    file.includes.push_back(*included);
  }
  file.is_wrapper = leading.is_wrapper && file.includes.size() == leading.names.size();
  return file;
}

bool FileMemory::enter_includes(File& file, int depth) {
  if (file.includes.empty() || (file.guard && file.guard->hasMacroDefinition())) return true;
  if (file.guard) log_.set_macro(file.guard, file.guard_macro);
  for (const clang::FileEntryRef included : file.includes) {
    if (is_skipped(included)) continue;
    const ParseLog::Mark before = log_.mark();
    if (!enter(included, depth + 1)) return false;
    if (is_skipped(included)) continue;
    // Its guard does not cover all of it.
    if (!log_.undo(before)) return false;
    break;
  }
  if (file.guard) log_.set_macro(file.guard, nullptr);
  return true;
}

bool FileMemory::enter(clang::FileEntryRef entry, int depth) {
  File& file = known(entry);
  if (depth < deepest_taken_apart && !enter_includes(file, depth)) return false;
  if (llvm::any_of(file.steps, [&](const ParseLog::Step& step) { return log_.redo(step); }))
    return true;
  bool is_parsed = false;
  auto step = log_.record([&] { is_parsed = parse_(entry); });
  if (is_parsed && step) {
    if (file.steps.size() == most_steps_of_a_file) file.steps.pop_back();
    file.steps.insert(file.steps.begin(), std::move(*step));
  }
  return is_parsed;
}

}  // namespace abiparity
