// Parses each file about once, however many headers include it. A file is taken apart into the
// includes that it starts with and the rest, and each part is redone from an earlier parse if every
// name in it still means the same. So is each file that the rest includes between declarations.

#pragma once

#include <functional>
#include <map>

#include "read/headers/parse_log.hpp"

namespace abiparity {

class FileMemory {
 public:
  /// Parses the file at the top level. False after an error.
  using ParseFile = std::function<bool(clang::FileEntryRef)>;

  /// `undivided` outlasts the parser. It gathers the files that must be one step with all that they
  /// include, since one part completes what another declares.
  FileMemory(clang::Preprocessor& preprocessor, ParseLog& log, ParseFile parse, FileSet& undivided)
      : preprocessor_(preprocessor), log_(log), parse_(std::move(parse)), undivided_(undivided) {}

  /// The file that `#include name` in `from` means, if it can be entered without the directive.
  clang::OptionalFileEntryRef find(llvm::StringRef name, clang::OptionalFileEntryRef from);
  /// Whether to include it now would do nothing.
  bool is_skipped(clang::FileEntryRef entry, int depth = 0);
  /// Leaves the parser as parsing the file would. False after an error.
  bool enter(clang::FileEntryRef file, int depth = 0);
  /// Whether the file that the preprocessor has come to should go to enter_included().
  bool wants_included(clang::FileEntryRef entry);
  void enter_included(clang::FileEntryRef entry);

 private:
  struct File {
    bool is_scanned = false;
    clang::IdentifierInfo* guard = nullptr;
    /// Stands for the guard while the includes are parsed ahead.
    clang::MacroInfo* guard_macro = nullptr;
    /// Those that it starts with, as far as they can be parsed ahead.
    std::vector<clang::FileEntryRef> includes;
    /// Those are all that it holds.
    bool is_wrapper = false;
    std::vector<ParseLog::Step> steps;
  };

  bool can_enter(clang::FileEntryRef entry);
  /// The step that it redid or recorded, if any.
  const ParseLog::Step* enter_rest(clang::FileEntryRef entry, bool& is_parsed);
  File& known(clang::FileEntryRef entry);
  bool enter_includes(File& file, int depth);

  clang::Preprocessor& preprocessor_;
  ParseLog& log_;
  const ParseFile parse_;
  FileSet& undivided_;
  /// How many more levels of includes may be steps of their own.
  int levels_left_ = 12;
  std::size_t inner_steps_ = 0;
  bool has_blamed_ = false;
  /// By name, since a link to a file has other neighbours.
  std::map<const void*, File> files_;
  llvm::DenseMap<const clang::FileEntry*, bool> has_include_next_;
};

}  // namespace abiparity
