#include "run/cure_diff.hpp"

#include <llvm/Support/Path.h>

#include "fix/patch.hpp"

namespace abiparity {

std::string diff_of_cure(const Cure& cure) {
  std::vector<Edit> edits = cure.edits;
  std::map<std::string, std::shared_ptr<const SourceFile>> renamed;
  for (Edit& edit : edits) {
    const SourceFile& file = *edit.at.source;
    if (!llvm::sys::path::is_absolute(file.path)) continue;
    auto& copy = renamed[file.path];
    if (!copy) {
      copy = std::make_shared<const SourceFile>(
          SourceFile{.name = file.name, .path = file.name, .content = file.content});
    }
    edit.at.source = copy;
  }
  PendingEdits pending(llvm::vfs::getRealFileSystem());
  pending.add(edits);
  std::string diff;
  llvm::raw_string_ostream out(diff);
  write_unified_diff(pending, out);
  return diff;
}

}  // namespace abiparity
