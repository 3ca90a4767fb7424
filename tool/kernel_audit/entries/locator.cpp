#include "kernel_audit/entries/locator.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "input/paths.hpp"

namespace abiparity::audit {

std::string Locator::name_of(const std::string& read) const {
  const std::string path = original_of_(read);
  for (const std::string& root : roots_) {
    if (const auto rest = path_below(path, root)) return rest->str();
  }
  return llvm::sys::path::filename(path).str();
}

std::shared_ptr<const SourceFile> Locator::source(const std::string& path, bool with_content) {
  std::shared_ptr<const SourceFile>& known = sources_[{path, with_content}];
  if (known) return known;
  SourceFile file{.name = name_of(path),
                  .path = display_path(*llvm::vfs::getRealFileSystem(), original_of_(path))};
  if (with_content) {
    if (const auto buffer = llvm::MemoryBuffer::getFile(path))
      file.content = (*buffer)->getBuffer();
  }
  return known = std::make_shared<const SourceFile>(std::move(file));
}

Location Locator::brief(const code::File& file, code::Place place) {
  return {source(place.file ? file.strings[place.file] : file.path, /*with_content=*/false),
          place.line, place.column};
}

Location Locator::quoted(const code::File& file, code::Place place) {
  Location location{
      source(place.file ? file.strings[place.file] : file.path, /*with_content=*/true), place.line,
      place.column};
  llvm::StringRef rest = location.source->content;
  for (std::uint32_t line = 1; line < place.line && !rest.empty(); ++line) {
    const std::size_t end = rest.find_first_of("\r\n");
    rest = end == llvm::StringRef::npos
               ? ""
               : rest.drop_front(end + rest.drop_front(end).starts_with("\r\n") + 1);
  }
  if (place.column == 0 || rest.size() < place.column) return brief(file, place);
  location.offset = location.source->content.size() - rest.size() + place.column - 1;
  return location;
}

}  // namespace abiparity::audit
