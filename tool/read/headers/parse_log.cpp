#include "read/headers/parse_log.hpp"

#include <llvm/ADT/StringExtras.h>

#include "read/headers/limits.hpp"
#include "support/encoding.hpp"
#include "support/workers.hpp"

namespace abiparity {

using clang::SourceLocation;
using llvm::StringRef;

ParseLog::ParseLog(clang::Preprocessor& preprocessor, SourceCache& sources,
                   ConditionWatch& conditions)
    : preprocessor_(preprocessor),
      manager_(preprocessor.getSourceManager()),
      sources_(sources),
      conditions_(conditions),
      pauses_(preprocessor) {
  conditions.file_at = [this](SourceLocation location) { return file_at(location).get(); };
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([this](const clang::Token& token) {
    conditions_.see(token);
    pauses_.see(token);
    if (!token.isAnnotation() && token.isNot(clang::tok::raw_identifier) &&
        token.isNot(clang::tok::eof))
      meet(token.getIdentifierInfo());
    // A macro's argument also ends in an eof token.
    if (token.is(clang::tok::eof) && token.getLocation() == origin()) {
      preprocessor_.enableIncrementalProcessing(false);
    }
    // Pasting can double a token's length as well as expansion can double their number.
    if (token.getLocation().isMacroID() && !token.isAnnotation()) {
      count_expanded(1 + token.getLength() / 16);
    }
  });
}

ParseLog::Expansion ParseLog::watch_expansion(StringRef macro, llvm::function_ref<void()> expand) {
  expansion_ = {.macro = macro};
  expect_end();
  expand();
  return *std::exchange(expansion_, std::nullopt);
}

const std::shared_ptr<const SourceFile>& ParseLog::source_of(clang::FileEntryRef entry) {
  std::shared_ptr<const SourceFile>& file = files_[entry];
  if (!file) {
    if (auto source = sources_.source(entry.getName())) file = *source;
  }
  return file;
}

const std::shared_ptr<const SourceFile>& ParseLog::file_at(SourceLocation location) {
  static const std::shared_ptr<const SourceFile> none;
  const auto entry =
      manager_.getFileEntryRefForID(manager_.getFileID(manager_.getExpansionLoc(location)));
  return entry ? source_of(*entry) : none;
}

std::uint32_t ParseLog::offset_of(SourceLocation location) const {
  return manager_.getDecomposedExpansionLoc(location).second;
}

Location ParseLog::locate(SourceLocation location) {
  Location place{.source = file_at(location), .in_macro = location.isMacroID()};
  if (!place.source) return place;
  const auto [id, offset] = manager_.getDecomposedExpansionLoc(location);
  place.offset = offset;
  place.line = manager_.getLineNumber(id, offset);
  place.column = manager_.getColumnNumber(id, offset);
  if (place.line == 1) place.column -= mark_length(place.source->content);
  return place;
}

void ParseLog::LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                                clang::SrcMgr::CharacteristicKind, clang::FileID previous,
                                SourceLocation place) {
  if (reason == LexedFileChangeReason::ExitFile) {
    if (id == manager_.getMainFileID()) return expect_end();
    return pauses_.after_file(place, manager_.getIncludeLoc(previous) == origin());
  }
  const auto entry = manager_.getFileEntryRefForID(id);
  if (!entry || (manager_.getIncludeLoc(id) != origin() && pauses_.pass_over(*entry))) return;
  visits_.push_back({*entry, source_of(*entry).get(), visited_.insert(*entry).second});
  totals_.included_bytes += entry->getSize();
  if (visits_.size() > limits::inclusions_per_header) {
    give_up(text("it includes files more than the limit of {0:N} times",
                 limits::inclusions_per_header));
  }
  if (totals_.included_bytes > limits::included_bytes_per_header) {
    give_up(text("it includes more than the limit of {0} MiB",
                 limits::included_bytes_per_header >> 20));
  }
}

void ParseLog::InclusionDirective(SourceLocation hash, const clang::Token& directive, StringRef,
                                  bool, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                                  StringRef, StringRef, const clang::Module*, bool,
                                  clang::SrcMgr::CharacteristicKind) {
  if (directive.getIdentifierInfo()->getPPKeywordID() == clang::tok::pp_import)
    ++totals_.lasting_changes;
  const SourceFile* from = file_at(hash).get();
  if (const SourceFile* included = file ? source_of(*file).get() : nullptr) {
    inclusions_.push_back({from, included});
  }
}

void ParseLog::FileSkipped(const clang::FileEntryRef& file, const clang::Token&,
                           clang::SrcMgr::CharacteristicKind) {
  clang::HeaderFileInfo& info = info_of(file);
  if (info.isPragmaOnce) return open_.skipped_once.push_back(file);
  meet(const_cast<clang::IdentifierInfo*>(info.getControllingMacro(nullptr)));
}

void ParseLog::MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) {
  auto* previous = const_cast<clang::MacroDirective*>(directive->getPrevious());
  macros_.push_back({name.getIdentifierInfo(),
                     previous && previous->isDefined() ? previous->getMacroInfo() : nullptr,
                     const_cast<clang::MacroDirective*>(directive)->getMacroInfo(),
                     file_at(name.getLocation()).get()});
}

void ParseLog::MacroUndefined(const clang::Token& name, const clang::MacroDefinition& definition,
                              const clang::MacroDirective*) {
  if (clang::MacroInfo* before = definition.getMacroInfo()) {
    macros_.push_back({name.getIdentifierInfo(), before, nullptr, nullptr});
  }
}

void ParseLog::MacroExpands(const clang::Token& token, const clang::MacroDefinition& definition,
                            clang::SourceRange, const clang::MacroArgs*) {
  count_expanded(1);
  meet(token.getIdentifierInfo());
  const StringRef name = token.getIdentifierInfo()->getName();
  if (definition.getMacroInfo()->isBuiltinMacro()) {
    if (name == "__COUNTER__") ++totals_.lasting_changes;
    if (expansion_ && name != "_Pragma") expansion_->depends_on_place = true;
  } else if (expansion_ && name.starts_with("_IO")) {
    expansion_->is_ioctl |= llvm::is_contained({"_IOC", "_IO", "_IOR", "_IOW", "_IOWR"}, name);
  }
}

void ParseLog::PragmaDirective(SourceLocation location, clang::PragmaIntroducerKind kind) {
  if (kind != clang::PIK_HashPragma ||
      std::strncmp(manager_.getCharacterData(location), "#pragma once", 12) != 0) {
    ++totals_.lasting_changes;
  }
}

void ParseLog::count_expanded(std::uint64_t tokens) {
  totals_.expanded_tokens += tokens;
  if (expansion_) expansion_->tokens += tokens;
  if (expansion_ && expansion_->tokens > limits::expanded_tokens_per_constant) {
    give_up(text("the macro '{0}' expands to more than the limit of {1:N} tokens",
                 expansion_->macro, limits::expanded_tokens_per_constant));
  }
  if (totals_.expanded_tokens > limits::expanded_tokens_per_header) {
    give_up(text("its macros expand to more than the limit of {0:N} tokens",
                 limits::expanded_tokens_per_header));
  }
}

}  // namespace abiparity
