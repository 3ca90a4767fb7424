#include "mapped_programs.hpp"

#include <elf.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>

#include "arm_code_walk.hpp"
#include "file_identity.hpp"
#include "pmu64/profile.hpp"
#include "text.hpp"
#include "vdso.hpp"

namespace pmu64 {
namespace {

// A path to the very file that is mapped. The process may see other files than this one does.
std::optional<std::string> path_of_mapped(const MappingRecord& mapping) {
  const std::string name(mapping.filename);
  const std::string process = "/proc/" + std::to_string(mapping.range.pid);
  const std::string in_its_root = process + "/root" + name;
  for (const std::string& path : {name, in_its_root, process + "/exe"}) {
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && status.st_ino == mapping.inode.ino) return path;
  }
  // On an overlay file system, older kernels report the inode of the file underneath.
  for (const std::string& path : {in_its_root, name}) {
    struct statfs system{};
    if (statfs(path.c_str(), &system) != 0) continue;
    return system.f_type == OVERLAYFS_SUPER_MAGIC ? std::optional(path) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Bytes MappedPrograms::add(const MappingRecord& mapping) {
  if (mapping.filename == "[vdso]") vdso_widths_.insert(is_64_bit_vdso(mapping.range.addr));
  if (!mapping.executable || mapping.inode.ino == 0 || !mapping.filename.starts_with('/') ||
      !has_profile_libraries())
    return {};
  const wire::MmapInode& inode = mapping.inode;
  const std::string path(mapping.filename);
  const auto [own, is_new_file] =
      own_ids_.try_emplace({path, inode.maj, inode.min, inode.ino, inode.ino_generation});
  if (!is_new_file) return own->second;

  const Identity found = identify(mapping);
  const auto [listed, is_new_path] = listed_.try_emplace(path, found);
  if (is_new_path && !found.build_id.empty()) writer_.add_file({path, found.build_id});
  if (is_new_path && !found.checksum.empty()) {
    writer_.add_attachment(checksum_attachment(path), std::as_bytes(std::span(found.checksum)));
  }
  if (listed->second != found)
    own->second = found.build_id.empty() ? unknown_build_id() : found.build_id;
  return own->second;
}

MappedPrograms::Identity MappedPrograms::identify(const MappingRecord& mapping) {
  const auto path = path_of_mapped(mapping);
  if (!path) return {unknown_build_id()};
  // What cannot be read here is left unchecked, as in a recording that has no build ids.
  const auto file = ElfFile::open(*path);
  if (!file) return {};
  warn_of_thumb_code(**file, mapping.filename);
  const Bytes id = (*file)->build_id();
  return {{id.begin(), id.end()}, id.empty() ? checksum_text(**file) : ""};
}

// Only of a program: Debian's libraries are all Thumb-2, and readers count the samples in them.
void MappedPrograms::warn_of_thumb_code(const ElfFile& file, std::string_view path) {
  if (!uses_frame_pointers_ || has_warned_of_thumb_ || file.header().machine != EM_ARM ||
      path.find(".so", path.rfind('/')) != std::string_view::npos) {
    return;
  }
  const std::vector<Symbol> symbols = file.full_symbols();
  const auto main = std::ranges::find(symbols, "main", &Symbol::name);
  const auto text = file.section(".text");
  has_warned_of_thumb_ =
      main != symbols.end()
          ? main->is_thumb
          : text && looks_like_thumb(file, (text->address + text->bytes.size() / 2) / 4 * 4);
  if (!has_warned_of_thumb_) return;
  warnings_.push_back(printable(path) +
                      " is Thumb-2 code, which has no frame pointer that the kernel can follow, so "
                      "its callchains are false; record with --call-graph dwarf");
}

void MappedPrograms::finish() {
  if (!has_profile_libraries()) return;
  for (const bool is_64_bit : vdso_widths_) {
    // Without it a reader says so, and only if a sample needs it.
    const std::vector<std::byte> image = copy_vdso(is_64_bit);
    if (!image.empty()) writer_.add_attachment(vdso_attachment(is_64_bit), image);
  }
}

}  // namespace pmu64
