#include "read/debug/object_file.hpp"

#include <llvm/Object/BuildID.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/ARMTargetParser.h>

#include "input/paths.hpp"
#include "read/debug/elf_preparation.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::Triple;
using llvm::object::ObjectFile;

constexpr StringRef debug_root = "/usr/lib/debug";

/// Of the file itself, since links are resolved where it lies and not where it is linked to.
std::string real_folder_of(const OpenObject& object) {
  llvm::SmallString<128> real;
  if (llvm::sys::fs::real_path(object.path, real)) real = object.path;
  return llvm::sys::path::parent_path(real).str();
}

/// Packages that are unpacked into a folder bring their own usr/lib/debug, so each folder above
/// the object may be the root.
std::string path_by_build_id(llvm::object::BuildIDRef id, const OpenObject& object) {
  if (id.size() < 2) return "";
  std::vector<std::string> roots;
  const std::string home = real_folder_of(object);
  for (StringRef folder = home; folder.size() > 1; folder = llvm::sys::path::parent_path(folder))
    roots.push_back((folder + debug_root).str());
  roots.push_back(debug_root.str());
  return llvm::object::BuildIDFetcher(roots).fetch(id).value_or("");
}

std::unique_ptr<llvm::MemoryBuffer> read_regular_file(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return nullptr;
  auto bytes =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return bytes ? std::move(*bytes) : nullptr;
}

Expected<std::optional<OpenObject>> open_linked(const std::string& path,
                                                std::unique_ptr<llvm::MemoryBuffer> bytes) {
  Expected<OpenObject> object = open_object(path, std::move(bytes));
  if (!object) return fail("its debug file '{0}': {1}", path, toString(object.takeError()));
  return std::move(*object);
}

bool is_microcontroller(const ObjectFile& file) {
  return llvm::ARM::parseArchProfile(file.makeTriple().getArchName()) == llvm::ARM::ProfileKind::M;
}

}  // namespace

StringRef OpenObject::section(StringRef name) const {
  for (const llvm::object::SectionRef& candidate : file->sections()) {
    if (llvm::expectedToStdOptional(candidate.getName()) == name && !candidate.isVirtual()) {
      return llvm::expectedToStdOptional(candidate.getContents()).value_or("");
    }
  }
  return "";
}

Expected<OpenObject> open_object(std::string path, std::unique_ptr<llvm::MemoryBuffer> bytes) {
  const auto damaged = [](Error error) {
    return fail("it is cut short or damaged: {0}", toString(std::move(error)));
  };
  auto file = ObjectFile::createObjectFile(*bytes);
  if (!file) return damaged(file.takeError());
  for (const llvm::object::SectionRef& section : (*file)->sections()) {
    if (Error error = section.getName().takeError()) return damaged(std::move(error));
    if (section.isVirtual()) continue;
    if (Error error = section.getContents().takeError()) return damaged(std::move(error));
  }
  Expected<std::optional<std::string>> prepared = prepare_elf(**file);
  if (!prepared) return damaged(prepared.takeError());
  if (*prepared) {
    auto copy = llvm::MemoryBuffer::getMemBufferCopy(**prepared, path);
    file = ObjectFile::createObjectFile(*copy);
    if (!file) return damaged(file.takeError());
    bytes = std::move(copy);
  }
  return OpenObject{std::move(path), std::move(bytes), std::move(*file)};
}

std::string abi_name_of(const ObjectFile& file) {
  const bool is_64_bit = file.getBytesInAddress() == 8;
  const auto* elf = llvm::dyn_cast<llvm::object::ELFObjectFileBase>(&file);
  switch (const Triple::ArchType arch = file.getArch()) {
    case Triple::x86:
      return file.isCOFF() ? "win32" : "i386";
    case Triple::x86_64:
      return file.isCOFF() ? "win64" : is_64_bit ? "x86_64" : "x32";
    case Triple::arm:
      if (!file.isLittleEndian()) return "armeb";
      return is_microcontroller(file) ? "cortex-m" : "arm";
    case Triple::mips:
      return elf && (elf->getPlatformFlags() & llvm::ELF::EF_MIPS_ABI2) ? "mipsn32" : "mips";
    case Triple::systemz:
      return is_64_bit ? "s390x" : "s390";
    case Triple::sparcv9:
      return "sparc64";
    case Triple::bpfel:
      return "bpf";
    case Triple::ppc:
    case Triple::ppc64:
    case Triple::ppc64le:
      return Triple::getArchTypeName(arch).str().replace(0, 7, "ppc");
    default:
      return Triple::getArchTypeName(arch).str();
  }
}

Expected<std::optional<OpenObject>> open_separate_debug_file(const OpenObject& object) {
  const std::string by_id = path_by_build_id(llvm::object::getBuildID(object.file.get()), object);
  if (auto bytes = read_regular_file(by_id)) return open_linked(by_id, std::move(bytes));

  const StringRef link = object.section(".gnu_debuglink");
  if (link.empty()) return std::nullopt;
  const StringRef name = link.split('\0').first;
  std::uint64_t at = llvm::alignTo(name.size() + 1, 4);
  const std::uint32_t sum = llvm::DataExtractor(link, object.file->isLittleEndian(), 0).getU32(&at);
  const std::string folder = real_folder_of(object);
  bool is_stale = false;
  for (const std::string& place : {folder, folder + "/.debug", debug_root.str() + folder}) {
    const std::string path = join_path(place, name);
    auto bytes = read_regular_file(path);
    if (!bytes) continue;
    if (llvm::crc32(llvm::arrayRefFromStringRef(bytes->getBuffer())) == sum) {
      return open_linked(path, std::move(bytes));
    }
    is_stale = true;
  }
  return fail(
      "it is stripped, and its debug file '{0}' {1}", name,
      is_stale ? "is of another build" : "is not beside it, in .debug or in /usr/lib/debug");
}

Expected<std::optional<OpenObject>> open_supplement(const OpenObject& object) {
  StringRef link = object.section(".gnu_debugaltlink");
  const bool has_build_id = !link.empty();
  // DWARF 5 puts a version and a flag first. In the supplement itself the name is empty.
  if (!has_build_id) link = object.section(".debug_sup").substr(3);
  const auto [name, rest] = link.split('\0');
  if (name.empty()) return std::nullopt;
  const llvm::object::BuildIDRef id = llvm::arrayRefFromStringRef(has_build_id ? rest : "");
  const std::string folder = real_folder_of(object);
  for (const std::string& path :
       {name.starts_with("/") ? name.str() : join_path(folder, name), path_by_build_id(id, object),
        StringRef(folder).split(debug_root).first.str() + name.str(),
        join_path(folder, llvm::sys::path::filename(name))}) {
    auto bytes = read_regular_file(path);
    if (!bytes) continue;
    Expected<std::optional<OpenObject>> found = open_linked(path, std::move(bytes));
    if (!found) return found;
    if ((*found)->section(has_build_id ? ".note.gnu.build-id" : ".debug_sup").ends_with(rest))
      return found;
  }
  return fail("part of its debug information is in '{0}', which is missing or of another build",
              name);
}

}  // namespace abiparity
