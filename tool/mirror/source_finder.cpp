#include "mirror/source_finder.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "input/paths.hpp"
#include "mirror/package_folders.hpp"

namespace abiparity {
namespace {

namespace paths = llvm::sys::path;
using llvm::StringRef;

/// A crate whose first file lies in a home folder must not make us read all of that.
constexpr std::size_t most_files_in_crate = 5000;

bool is_name_character(char c) { return llvm::isAlnum(c) || c == '_' || (c & 0x80); }

StringRef line_before(StringRef content, std::size_t offset) {
  return content.slice(content.take_front(offset).find_last_of("\r\n") + 1, offset);
}

/// The first place from `from` on where `name` stands as a whole word, outside a line comment,
/// between texts that `fits` accepts: the start of its line, and all that follows it.
std::size_t find_name(StringRef content, StringRef name, std::size_t from,
                      llvm::function_ref<bool(StringRef, StringRef)> fits) {
  for (std::size_t at = from; !name.empty() && (at = content.find(name, at)) != StringRef::npos;
       ++at) {
    const StringRef after = content.drop_front(at + name.size());
    if (at > 0 && is_name_character(content[at - 1])) continue;
    if (!after.empty() && is_name_character(after.front())) continue;
    const StringRef before = line_before(content, at);
    if (!before.contains("//") && fits(before.trim(), after.ltrim())) return at;
  }
  return StringRef::npos;
}

Location place_in(const std::shared_ptr<const SourceFile>& file, std::size_t offset) {
  const StringRef content = file->content;
  return {.source = file,
          .line = static_cast<std::uint32_t>(content.take_front(offset).count('\n') + 1),
          .column = static_cast<std::uint32_t>(line_before(content, offset).size() + 1),
          .offset = static_cast<std::uint32_t>(offset)};
}

StringRef own_name(const Record& record) {
  const StringRef plain =
      StringRef(record.name).take_until([](char c) { return c == '<' || c == '['; });
  return plain.drop_front(plain.find_last_of(" .:") + 1);
}

/// How well a Go file's name suits the ABI: its suffixes name a system and an architecture.
int go_file_score(StringRef path, const Abi& abi) {
  static const llvm::StringMap<StringRef> architectures{
      {"386", "i386"},        {"amd64", "x86_64"},      {"arm", "arm"},
      {"arm64", "aarch64"},   {"ppc", "ppc"},           {"ppc64", "ppc64"},
      {"ppc64le", "ppc64le"}, {"mips", "mips"},         {"mipsle", "mipsel"},
      {"mips64", "mips64"},   {"mips64le", "mips64el"}, {"riscv64", "riscv64"},
      {"s390x", "s390x"},     {"sparc64", "sparc64"},   {"loong64", ""},
      {"wasm", "wasm32"}};
  int score = 0;
  for (const StringRef word : llvm::drop_begin(llvm::split(paths::stem(path), '_'))) {
    if (architectures.contains(word)) score += architectures.lookup(word) == abi.name ? 1 : -10;
    if (word == (abi.is_linux ? "linux" : "windows")) score += 4;
    if (word == "test") score -= 20;
  }
  return score;
}

/// How many of a Rust item's modules the file's path names, less the folders that it has besides.
int rust_file_score(StringRef path, StringRef item) {
  int score = 0;
  for (StringRef step : llvm::split(path, '/')) {
    step.consume_back(".rs");
    score += llvm::is_contained(llvm::split(item, "::"), step) ? 2 : -1;
  }
  return score;
}

}  // namespace

SourceFinder::FilePtr SourceFinder::load(const std::string& path, const SourceFile* known) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (!is_new || !llvm::sys::fs::is_regular_file(path)) return entry->second;
  const auto bytes = llvm::MemoryBuffer::getFile(path);
  if (!bytes) return nullptr;
  const auto disk = llvm::vfs::getRealFileSystem();
  const std::string shown = display_path(*disk, absolute_path(*disk, path));
  SourceFile file =
      known ? *known
            : SourceFile{paths::is_absolute(shown) ? paths::filename(path).str() : shown, shown};
  file.content = (*bytes)->getBuffer();
  return entry->second = std::make_shared<const SourceFile>(std::move(file));
}

Location SourceFinder::with_content(const Location& recorded, StringRef name) {
  const FilePtr file = recorded.line ? load(recorded.path(), recorded.source.get()) : nullptr;
  if (!file) return recorded;
  StringRef rest = file->content;
  for (std::uint32_t line = 1; line < recorded.line && !rest.empty(); ++line)
    rest = rest.split('\n').second;
  if (rest.empty()) return recorded;
  const StringRef line = rest.split('\n').first;
  // Clang records no column, and GCC's counts characters.
  const std::size_t found = find_name(line, name, 0, [](StringRef, StringRef) { return true; });
  const std::size_t column = found != StringRef::npos ? found : line.size() - line.ltrim().size();
  return place_in(file, file->content.size() - rest.size() + column);
}

const std::vector<std::string>& SourceFinder::sources_of_package(const Record& record) {
  const auto [entry, is_new] = packages_.try_emplace(record.location.file());
  if (!is_new) return entry->second;
  const bool is_go = record.language == WrittenIn::Go;
  std::string folder = is_go ? go_package_folder(record.location.file(), record.location.path())
                             : rust_crate_folder(record.location.file(), record.location.path());
  // With -trimpath, or on another machine, the working folder is the best guess.
  if (!llvm::sys::fs::is_directory(folder)) folder = ".";
  std::error_code error;
  std::size_t seen = 0;
  for (llvm::sys::fs::recursive_directory_iterator it(folder, error, /*follow_symlinks=*/false),
       end;
       it != end && !error && ++seen < most_files_in_crate; it.increment(error)) {
    const StringRef name = paths::filename(it->path());
    if (is_go || name == "target" || name.starts_with(".")) it.no_push();
    if (name.ends_with(is_go ? ".go" : ".rs")) entry->second.push_back(it->path());
  }
  std::ranges::sort(entry->second);
  return entry->second;
}

std::optional<Location> SourceFinder::search(const Record& record) {
  const bool is_go = record.language == WrittenIn::Go;
  const auto declares = [&](StringRef before, StringRef after) {
    if (is_go) return before.ends_with("type") || (before.empty() && after.starts_with("struct"));
    return before.ends_with("struct") || before.ends_with("union");
  };
  std::optional<Location> best;
  int best_score = 0;
  for (const std::string& path : sources_of_package(record)) {
    const int score = is_go ? go_file_score(path, abi_) : rust_file_score(path, record.name);
    const FilePtr file = best && score <= best_score ? nullptr : load(path);
    if (!file) continue;
    const std::size_t at = find_name(file->content, own_name(record), 0, declares);
    if (at == StringRef::npos) continue;
    best = place_in(file, at);
    best_score = score;
  }
  return best;
}

Location SourceFinder::of(const Record& record) {
  const auto [entry, is_new] = records_.try_emplace(&record);
  if (!is_new) return entry->second;
  const bool is_searched = record.location.line == 0 && !record.location.source->foreign &&
                           (record.language == WrittenIn::Go || record.language == WrittenIn::Rust);
  return entry->second = is_searched ? search(record).value_or(record.location)
                                     : with_content(record.location, own_name(record));
}

Location SourceFinder::of(const Record& record, const Field& field) {
  // A member of a named record inside is shown where this record holds it.
  const Member& member = *field.shown_at;
  if (member.location.line != 0) return with_content(member.location, member.name);
  Location whole = of(record);
  if (whole.line == 0 || whole.source->content.empty()) return whole;
  const bool is_go = record.language == WrittenIn::Go;
  const std::size_t at = find_name(
      whole.source->content, member.name, whole.offset + 1, [&](StringRef before, StringRef after) {
        if (!is_go) return after.starts_with(":") && !after.starts_with("::");
        return before.empty() || StringRef("{;,").contains(before.back());
      });
  const std::size_t end = StringRef(whole.source->content).find("\n}", whole.offset);
  return at < end ? place_in(whole.source, at) : whole;
}

RustRepr SourceFinder::repr_of(const Record& record) {
  if (record.language != WrittenIn::Rust) return RustRepr::Unknown;
  const Location place = of(record);
  if (place.line == 0 || place.source->content.empty()) return RustRepr::Unknown;
  return repr_after(StringRef(place.source->content).take_front(place.offset));
}

}  // namespace abiparity
