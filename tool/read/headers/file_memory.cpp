#include "read/headers/file_memory.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "read/headers/leading_includes.hpp"
#include "support/text_search.hpp"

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
  return file && can_enter(*file) ? file : std::nullopt;
}

bool FileMemory::can_enter(clang::FileEntryRef entry) {
  const SourceFile* source = log_.source_of(entry).get();
  if (!source) return false;
  // That directive goes on from the folder in which the file was found.
  const auto [known, is_new] = has_include_next_.try_emplace(entry);
  if (is_new) known->second = holds_text(source->content, "include_next");
  return !known->second;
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
  File& file = files_[&entry.getMapEntry()];
  const SourceFile* source =
      std::exchange(file.is_scanned, true) ? nullptr : log_.source_of(entry).get();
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
  has_blamed_ = false;
  bool is_parsed = true;
  enter_rest(entry, is_parsed);
  return is_parsed;
}

bool FileMemory::wants_included(clang::FileEntryRef entry) {
  return levels_left_ > 0 && can_enter(entry);
}

void FileMemory::enter_included(clang::FileEntryRef entry) {
  ++inner_steps_;
  bool is_parsed = true;
  log_.within_step([&] { return enter_rest(entry, is_parsed); });
}

const ParseLog::Step* FileMemory::enter_rest(clang::FileEntryRef entry, bool& is_parsed) {
  std::vector<ParseLog::Step>& steps = files_[&entry.getMapEntry()].steps;
  for (const ParseLog::Step& step : steps) {
    if (log_.redo(step)) return &step;
  }
  const SourceFile* source = log_.source_of(entry).get();
  const llvm::SaveAndRestore levels(levels_left_,
                                    undivided_.contains(source) ? 0 : levels_left_ - 1);
  const std::size_t steps_before = inner_steps_;
  auto step = log_.record([&] { is_parsed = parse_(entry); });
  // The innermost that has parts comes first. If that does not help, its includer is next time.
  if (!step && inner_steps_ != steps_before && !std::exchange(has_blamed_, true))
    undivided_.insert(source);
  if (!is_parsed || !step) return nullptr;
  if (steps.size() == most_steps_of_a_file) steps.pop_back();
  return &*steps.insert(steps.begin(), std::move(*step));
}

}  // namespace abiparity
