// Lets a user's own files take Clang for GCC. The system's headers and the kernel's still see
// Clang, since their branches for GCC use what Clang cannot parse. `own_macros` are swapped
// likewise.

#pragma once

#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/Support/VersionTuple.h>

#include "source_parser/source_parser.hpp"

namespace abiparity {

class CompilerGuise : public clang::PPCallbacks {
 public:
  CompilerGuise(clang::Preprocessor& preprocessor, const SourceToParse& source,
                llvm::VersionTuple gcc);

  void FileChanged(clang::SourceLocation at, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID previous) override;

 private:
  void swap_macros(clang::SourceLocation at);

  clang::Preprocessor& preprocessor_;
  const SourceToParse& source_;
  bool is_in_own_file_ = false;
  /// The definitions that are not in force now. Null stands for none.
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> set_aside_;
};

}  // namespace abiparity
