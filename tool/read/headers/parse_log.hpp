// Records what the preprocessor and the parser do, in order: macros, included files and
// declarations. That serves to find a header's own declarations, to keep it within the limits, to
// undo it, and to do it again without parsing.

#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include <clang/Lex/HeaderSearch.h>
#include "input/source_cache.hpp"
#include "read/headers/condition_watch.hpp"
#include "read/headers/include_pauses.hpp"
#include "read/headers/ownership.hpp"

namespace abiparity {

class ParseLog : public clang::PPCallbacks {
 public:
  struct MacroChange {
    clang::IdentifierInfo* name;
    clang::MacroInfo* before;
    clang::MacroInfo* after;
    const SourceFile* file;
  };
  /// A file that the preprocessor entered.
  struct Visit {
    clang::FileEntryRef entry;
    const SourceFile* file;
    bool is_first;
    bool is_pragma_once = false;
  };
  struct Totals {
    std::uint64_t expanded_tokens = 0;
    std::uint64_t included_bytes = 0;
    /// Pragmas, whose effects are too many to take back, and changes to earlier declarations.
    unsigned lasting_changes = 0;
  };
  /// A moment to go back to: how long each list was.
  struct Mark {
    std::size_t macros, visits, inclusions, declarations, scoped, forks, skipped;
    Totals totals;
  };
  /// What a name meant when a step first met it.
  struct Meaning {
    clang::IdentifierInfo* name;
    const clang::MacroInfo* macro;
    /// The sum of the addresses of its declarations, hashed.
    std::size_t declarations;
  };
  /// One parse of a file: all that it depended on, and all that it did.
  struct Step {
    std::vector<Meaning> meanings;
    std::vector<clang::FileEntryRef> skipped_once;
    std::vector<MacroChange> macros;
    std::vector<Visit> visits;
    std::vector<Inclusion> inclusions;
    std::vector<clang::Decl*> declarations;
    std::vector<clang::NamedDecl*> scoped;
    std::vector<Fork> forks;
    std::vector<SkippedRange> skipped;
    /// Its own tokens and bytes, and the lasting changes before it.
    Totals totals;
  };
  /// What expanding one macro met with.
  struct Expansion {
    llvm::StringRef macro;
    std::uint64_t tokens = 0;
    bool is_ioctl = false;
    /// __LINE__, __COUNTER__ and their kin.
    bool depends_on_place = false;
  };

  ParseLog(clang::Preprocessor& preprocessor, SourceCache& sources, ConditionWatch& conditions);

  /// From here on, what is parsed can be undone and redone. Only in C, which finds names through
  /// the scope and the identifier chains alone.
  void track_names(clang::Sema& sema);

  Mark mark();
  /// If it fails, the parser is of no further use.
  bool undo(const Mark& mark);
  /// Nothing, if the parse had effects that cannot be taken back.
  std::optional<Step> record(llvm::function_ref<void()> parse);
  /// Does nothing and fails, unless every name in the step means what it did then.
  bool redo(const Step& step);
  /// Sets aside the step that is being parsed while `work` records or redoes one for an included
  /// file. The outer step then depends on all that the inner one does, and holds what that did.
  void within_step(llvm::function_ref<const Step*()> work);
  /// Null undefines it.
  void set_macro(clang::IdentifierInfo* name, clang::MacroInfo* macro);

  /// Lets the preprocessor outlive the next end of input. It cannot stay in that mode: there,
  /// Clang 19 keeps a C function's parameters in scope for good.
  void expect_end() { preprocessor_.enableIncrementalProcessing(); }

  IncludePauses& pauses() { return pauses_; }

  void declared(clang::Decl* declaration) { declarations_.push_back(declaration); }
  Expansion watch_expansion(llvm::StringRef macro, llvm::function_ref<void()> expand);

  llvm::ArrayRef<MacroChange> macros() const { return macros_; }
  llvm::ArrayRef<Visit> visits() const { return visits_; }
  llvm::ArrayRef<Inclusion> inclusions() const { return inclusions_; }
  /// Those at the top level, and every definition of a struct, union, class or enum.
  llvm::ArrayRef<clang::Decl*> declarations() const { return declarations_; }

  /// In the empty main file, from which every other is entered.
  clang::SourceLocation origin() const {
    return manager_.getLocForStartOfFile(manager_.getMainFileID());
  }
  /// Null for the command line and predefined macros.
  const std::shared_ptr<const SourceFile>& file_at(clang::SourceLocation location);
  const std::shared_ptr<const SourceFile>& source_of(clang::FileEntryRef entry);
  Location locate(clang::SourceLocation location);
  std::uint32_t offset_of(clang::SourceLocation location) const;

 private:
  using Offset = clang::SourceLocation::UIntTy;
  /// The step that is being parsed.
  struct OpenStep {
    llvm::DenseSet<const clang::IdentifierInfo*> met;
    std::vector<Meaning> meanings;
    std::vector<clang::FileEntryRef> skipped_once;
    /// Its source locations start here, and those between each pair are an inner step's.
    Offset offset = 0;
    std::vector<std::pair<Offset, Offset>> inner;
    /// The first that has not been looked at.
    std::size_t declarations = 0;
  };

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void FileSkipped(const clang::FileEntryRef& file, const clang::Token&,
                   clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override;
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& definition,
                      const clang::MacroDirective*) override;
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange, const clang::MacroArgs*) override;
  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind kind) override;

  void count_expanded(std::uint64_t tokens);
  Meaning meaning_of(clang::IdentifierInfo* name) const;
  void meet(clang::IdentifierInfo* name) {
    if (sema_ && name && open_.met.insert(name).second) open_.meanings.push_back(meaning_of(name));
  }
  bool still_holds(const Meaning& meaning) const;
  bool is_of_this_step(const clang::Decl& declaration) const;
  void count_if_lasting(const clang::Decl& declaration);
  void end_step();
  void apply(clang::IdentifierInfo* name, clang::MacroInfo* macro);
  clang::HeaderFileInfo& info_of(clang::FileEntryRef file);

  clang::Preprocessor& preprocessor_;
  clang::SourceManager& manager_;
  SourceCache& sources_;
  ConditionWatch& conditions_;
  IncludePauses pauses_;
  llvm::DenseMap<const clang::FileEntry*, std::shared_ptr<const SourceFile>> files_;
  llvm::DenseSet<const clang::FileEntry*> visited_;
  std::vector<MacroChange> macros_;
  std::vector<Visit> visits_;
  std::vector<Inclusion> inclusions_;
  std::vector<clang::Decl*> declarations_;
  /// The declarations that can be found by name.
  std::vector<clang::NamedDecl*> scoped_;
  Totals totals_;
  std::optional<Expansion> expansion_;

  clang::Sema* sema_ = nullptr;
  OpenStep open_;
};

}  // namespace abiparity
