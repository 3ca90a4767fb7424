#include "read/headers/ownership.hpp"

#include <llvm/Support/Path.h>

#include "input/paths.hpp"

namespace abiparity {

FileSet owned_files(const HeaderSet& set, const SourceFile& header,
                    llvm::ArrayRef<Inclusion> inclusions) {
  const auto root_of = [&](const SourceFile& file) {
    return set.root_of(absolute_path(*set.files, file.path));
  };
  const auto is_loose = [&](const SourceFile& file) {
    const Root* root = root_of(file);
    return !file.foreign && (!root || root->kind == Root::Kind::Folder);
  };
  const bool header_is_loose = is_loose(header);
  const auto is_part = [&](const SourceFile& from, const SourceFile& file) {
    if (header_is_loose) return is_loose(file);
    if (!is_architecture_file(file.name) || file.foreign != header.foreign) return false;
    return is_architecture_file(from.name) ||
           llvm::sys::path::filename(from.name) == llvm::sys::path::filename(file.name);
  };

  FileSet owned{&header};
  for (std::vector pending{&header}; !pending.empty();) {
    const SourceFile* from = pending.back();
    pending.pop_back();
    for (const Inclusion& inclusion : inclusions) {
      if (inclusion.from != from || owned.contains(inclusion.file)) continue;
      if (!is_part(*from, *inclusion.file)) continue;
      owned.insert(inclusion.file);
      pending.push_back(inclusion.file);
    }
  }
  return owned;
}

}  // namespace abiparity
