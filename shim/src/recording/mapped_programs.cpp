#include "mapped_programs.hpp"

#include <elf.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>

#include "arm_code_walk.hpp"
#include "pmu64/profile.hpp"
#include "running_tasks.hpp"
#include "text.hpp"
#include "vdso.hpp"

namespace pmu64 {
namespace {

// The very file that is mapped. The process may see other files than this one does.
std::optional<LocalFile> mapped_file(const MappingRecord& mapping) {
  const std::string name(mapping.filename);
  if (auto file = LocalFile::at(name); file && file->inode == mapping.inode.ino) return file;
  const std::string process =
      "/proc/" + std::to_string(living_thread(static_cast<std::int32_t>(mapping.range.pid)));
  const std::string in_its_root = process + "/root" + name;
  for (const std::string& path : {in_its_root, process + "/exe"}) {
    if (auto file = LocalFile::at(path); file && file->inode == mapping.inode.ino) return file;
  }
  // On an overlay file system, older kernels report the inode of the file underneath.
  for (const std::string& path : {in_its_root, name}) {
    struct statfs system{};
    if (statfs(path.c_str(), &system) != 0) continue;
    return system.f_type == OVERLAYFS_SUPER_MAGIC ? LocalFile::at(path) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

const MappedPrograms::Program* MappedPrograms::add(const MappingRecord& mapping) {
  if (mapping.filename == "[vdso]") vdso_widths_.insert(is_64_bit_vdso(mapping.range.addr));
  if (!mapping.executable || mapping.inode.ino == 0 || !mapping.filename.starts_with('/') ||
      !has_profile_libraries())
    return nullptr;
  const wire::MmapInode& inode = mapping.inode;
  const std::string path(mapping.filename);
  const auto [entry, is_new_file] =
      programs_.try_emplace({path, inode.maj, inode.min, inode.ino, inode.ino_generation});
  Program& program = entry->second;
  const std::optional<LocalFile> file = mapped_file(mapping);
  const bool is_known =
      !is_new_file && (!file || (program.file && program.file->version == file->version));
  if (file) program.file = file;
  if (is_known) return &program;

  const Identity found = identify(file, path);
  const auto [first, is_new_path] = first_builds_.try_emplace(path, found);
  if (is_new_path) in_order_.push_back(&*first);
  program.build_id.clear();
  if (first->second != found)
    program.build_id = found.build_id.empty() ? stand_in_build_id(++stand_ins_) : found.build_id;
  return &program;
}

std::size_t MappedPrograms::list(PerfDataWriter& writer, std::size_t first) const {
  for (const auto* entry : std::span(in_order_).subspan(first)) {
    const auto& [path, identity] = *entry;
    if (!identity.build_id.empty()) writer.add_file({path, identity.build_id});
    if (!identity.checksum.empty())
      writer.add_attachment(checksum_attachment(path), std::as_bytes(std::span(identity.checksum)));
  }
  return in_order_.size();
}

MappedPrograms::Identity MappedPrograms::identify(const std::optional<LocalFile>& local,
                                                  std::string_view name) {
  if (!local) return {unknown_build_id()};
  // What cannot be read here is left unchecked, as in a recording that has no build ids.
  const auto file = ElfFile::open(local->path);
  if (!file) return {};
  warn_of_thumb_code(**file, name);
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
                      "its callchains are false; record with -g");
}

void MappedPrograms::add_vdsos(PerfDataWriter& writer) const {
  if (!has_profile_libraries()) return;
  for (const bool is_64_bit : vdso_widths_) {
    // Without it a reader says so, and only if a sample needs it.
    const std::vector<std::byte> image = copy_vdso(is_64_bit);
    if (!image.empty()) writer.add_attachment(vdso_attachment(is_64_bit), image);
  }
}

}  // namespace pmu64
