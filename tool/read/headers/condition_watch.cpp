#include "read/headers/condition_watch.hpp"

#include <llvm/ADT/StringExtras.h>

#include "input/system_headers.hpp"
#include "read/headers/condition_names.hpp"
#include "read/headers/gcc_layout.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

bool names_clang(StringRef name) {
  return name.starts_with("__clang") || name == "__llvm__" || name == "__glibc_clang_prereq";
}

bool is_gcc_version(StringRef name) {
  return name == "__GNUC__" || name == "__GNUG__" || name == "__GNUC_MINOR__";
}

}  // namespace

bool is_of_the_c_library(const SourceFile& file) {
  if (StringRef(file.path).starts_with(resource_folder)) return true;
  const StringRef opening = StringRef(file.content).take_front(512);
  return (file.foreign || file.path.starts_with("/usr/")) &&
         (file.name.starts_with("bits/") || opening.contains("GNU C Library") ||
          opening.contains("GNU ISO C++ Library"));
}

ConditionWatch::ConditionWatch(clang::Preprocessor& preprocessor, bool follows_gcc,
                               bool watches_time)
    : preprocessor_(preprocessor),
      follows_gcc_(follows_gcc),
      storage_order_(preprocessor.getIdentifierInfo("scalar_storage_order")),
      watched_{storage_order_} {
  if (!watches_time) return;
  for (const StringRef name : time_names()) watched_.insert(preprocessor.getIdentifierInfo(name));
}

const SourceFile* ConditionWatch::watched_file_at(SourceLocation location) {
  const SourceFile* file = file_at(location);
  if (!file) return nullptr;
  const auto [known, is_new] = is_library_.try_emplace(file);
  if (is_new) known->second = is_of_the_c_library(*file);
  return known->second ? nullptr : file;
}

std::uint32_t ConditionWatch::offset_of(SourceLocation location) const {
  return preprocessor_.getSourceManager().getDecomposedExpansionLoc(location).second;
}

void ConditionWatch::add_fork(SourceLocation location, Fork fork) {
  fork.file = watched_file_at(location);
  if (!fork.file) return;
  fork.offset = offset_of(location);
  forks.push_back(std::move(fork));
}

void ConditionWatch::look_at(const clang::Token& token) {
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  const bool is_in_condition = preprocessor_.isParsingIfOrElifDirective();
  if (name == storage_order_) {
    if (is_in_condition) return;
    refuse(preprocessor_.getDiagnostics(), token.getLocation(),
           "only GCC has scalar_storage_order, so its byte order cannot be checked");
  } else if (watched_.contains(name)) {
    add_fork(token.getLocation(), {.kind = Choice::Kind::Time, .name = name->getName().str()});
  }
  if (in_pragma_) {
    in_pack_pragma_ |= name && name->isStr("pack");
    if (token.is(clang::tok::eod)) in_pragma_ = in_pack_pragma_ = false;
    return;
  }
  if (!is_in_condition || token.is(clang::tok::l_paren) || (name && name->isStr("defined"))) return;
  if (token.is(clang::tok::numeric_constant)) numbers_.push_back(token);
  if (token.is(clang::tok::identifier) && !name->hasMacroDefinition())
    undefined_.push_back({name, follows_not_});
  follows_not_ = token.is(clang::tok::exclaim);
}

/// Clang says that it is GCC 4.2, and the main reading is that of GCC 12.
void ConditionWatch::add_compiler_fork(SourceLocation location, bool asks_for_clang) {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  unsigned largest = 0;
  for (const clang::Token& token : numbers_) {
    // The version itself is among them.
    if (manager.isWrittenInBuiltinFile(manager.getSpellingLoc(token.getLocation()))) continue;
    unsigned number = 0;
    StringRef(preprocessor_.getSpelling(token)).rtrim("uUlL").getAsInteger(0, number);
    largest = std::max(largest, number);
  }
  std::vector<std::string> values;
  if (asks_for_clang || largest >= 4) values.emplace_back(Choice::clang);
  if (has_gcc_version_ && largest >= 12) values.emplace_back(Choice::later_gcc);
  if (!values.empty() && follows_gcc_)
    add_fork(location, {.kind = Choice::Kind::Compiler, .name = "__GNUC__", .values = values});
}

void ConditionWatch::end_condition(SourceLocation location) {
  llvm::SmallPtrSet<const clang::IdentifierInfo*, 8> seen;
  bool asks_for_clang = false;
  const bool is_watched = watched_file_at(location) != nullptr;
  for (const auto& [name, is_negated] : undefined_) {
    if (!seen.insert(name).second) continue;
    if (is_known_width(name->getName()) && !llvm::is_contained(asked_about_, name)) {
      refuse(preprocessor_.getDiagnostics(), location,
             text("'{0}' is tested, but not defined", name->getName()));
      continue;
    }
    asks_for_clang |= names_clang(name->getName());
    const auto kind = is_watched ? kind_of_undefined(name->getName()) : std::nullopt;
    if (!kind) continue;
    Fork fork{.kind = *kind, .name = name->getName().str(), .values{"1"}, .is_negated = is_negated};
    // Else only whether it is defined counts.
    if (std::ranges::count(undefined_, name, &Undefined::name) > llvm::count(asked_about_, name)) {
      for (const clang::Token& token : numbers_) {
        const std::string digits = preprocessor_.getSpelling(token);
        fork.values.push_back(digits);
        if (std::uint64_t number = 0; !StringRef(digits).rtrim("uUlL").getAsInteger(0, number))
          fork.values.push_back(std::to_string(number + 1));
      }
    }
    add_fork(location, std::move(fork));
  }
  if (is_watched && (asks_for_clang || has_gcc_version_))
    add_compiler_fork(location, asks_for_clang);
  undefined_.clear();
  asked_about_.clear();
  numbers_.clear();
  follows_not_ = has_gcc_version_ = false;
}

void ConditionWatch::test_presence(const clang::Token& token,
                                   const clang::MacroDefinition& definition) {
  if (definition || !watched_file_at(token.getLocation())) return;
  const StringRef name = token.getIdentifierInfo()->getName();
  if (names_clang(name)) {
    add_compiler_fork(token.getLocation(), /*asks_for_clang=*/true);
  } else if (const auto kind = kind_of_undefined(name)) {
    add_fork(token.getLocation(), {.kind = *kind, .name = name.str(), .values{"1"}});
  }
}

void ConditionWatch::MacroDefined(const clang::Token& name,
                                  const clang::MacroDirective* directive) {
  if (forks.empty() || forks.back().file != file_at(name.getLocation())) return;
  const SourceFile* file = forks.back().file;
  const clang::MacroInfo& macro = *directive->getMacroInfo();
  // A name of time in a macro's text counts where the macro is used.
  const std::uint32_t begin = offset_of(name.getLocation());
  const std::uint32_t end = offset_of(macro.getDefinitionEndLoc());
  while (!forks.empty() && forks.back().kind == Choice::Kind::Time && forks.back().file == file &&
         forks.back().offset >= begin && forks.back().offset <= end) {
    forks.pop_back();
  }
  if (forks.empty() || forks.back().file != file || forks.back().offset > begin ||
      forks.back().name != name.getIdentifierInfo()->getName()) {
    return;
  }
  const std::string value =
      macro.getNumTokens() == 1 ? preprocessor_.getSpelling(macro.tokens()[0]) : "";
  if (value != "0" && value != "1") return forks.pop_back();
  forks.back().values = {value == "0" ? "1" : "0"};
  forks.back().has_default = true;
}

void ConditionWatch::MacroExpands(const clang::Token& token, const clang::MacroDefinition&,
                                  clang::SourceRange, const clang::MacroArgs*) {
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  if (watched_.contains(name))
    add_fork(token.getLocation(), {.kind = Choice::Kind::Time, .name = name->getName().str()});
  if (preprocessor_.isParsingIfOrElifDirective()) {
    has_gcc_version_ |= is_gcc_version(name->getName());
    if (names_clang(name->getName())) undefined_.push_back({name, false});
  }
  if (!in_pack_pragma_ || !follows_gcc_) return;
  refuse(
      preprocessor_.getDiagnostics(), token.getLocation(),
      text("GCC does not expand the macro '{0}' in #pragma pack, and Clang does; write the number",
           name->getName()));
}

void ConditionWatch::SourceRangeSkipped(clang::SourceRange range, SourceLocation) {
  if (const SourceFile* file = watched_file_at(range.getBegin()))
    skipped.push_back({file, offset_of(range.getBegin()), offset_of(range.getEnd())});
}

}  // namespace abiparity
