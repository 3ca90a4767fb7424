#include "read/debug/elf_exports.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/DataExtractor.h>

namespace abiparity {
namespace {

namespace ELF = llvm::ELF;
using llvm::object::ELFObjectFileBase;
using llvm::object::ELFSymbolRef;

std::optional<std::uint64_t> dynamic_value(const OpenObject& object, std::uint64_t wanted) {
  const llvm::DataExtractor table(object.section(".dynamic"), object.file->isLittleEndian(),
                                  object.file->getBytesInAddress());
  for (std::uint64_t at = 0; table.isValidOffsetForAddress(at);) {
    const std::uint64_t tag = table.getAddress(&at);
    const std::uint64_t value = table.getAddress(&at);
    if (tag == wanted) return value;
  }
  return std::nullopt;
}

/// The linker's own marks, which some versions of it export.
bool is_linkers_mark(llvm::StringRef name) {
  return llvm::is_contained(
      {"_init", "_fini", "_edata", "_end", "__end__", "__bss_start", "__bss_start__", "__bss_end__",
       "_bss_end__", "_fbss", "_fdata", "_ftext", "_gp"},
      name);
}

/// Nothing for a symbol that the library only uses, or that stands for no code or data.
Expected<std::optional<ElfExport>> export_of(const ELFSymbolRef& entry,
                                             const llvm::object::VersionEntry& version) {
  auto section = entry.getSection();
  if (!section) return section.takeError();
  auto name = entry.getName();
  if (!name) return name.takeError();
  auto address = entry.getAddress();
  if (!address) return address.takeError();
  const unsigned visibility = entry.getOther() & 3;
  if (*section == entry.getObject()->section_end() || entry.getBinding() == ELF::STB_LOCAL ||
      visibility == ELF::STV_HIDDEN || visibility == ELF::STV_INTERNAL || is_linkers_mark(*name)) {
    return std::nullopt;
  }

  const llvm::object::ELFSectionRef home(**section);
  const unsigned type = entry.getELFType();
  const bool is_code = type == ELF::STT_FUNC || type == ELF::STT_GNU_IFUNC ||
                       (type == ELF::STT_NOTYPE && home.isText());
  const bool is_writable =
      (home.getFlags() & ELF::SHF_WRITE) &&
      !llvm::expectedToStdOptional(home.getName()).value_or("").starts_with(".data.rel.ro");
  const Export facts{.version = version.Name,
                     .is_superseded = !version.Name.empty() && !version.IsVerDef,
                     .size = is_code ? 0 : entry.getSize(),
                     .is_thread_local = type == ELF::STT_TLS,
                     .is_read_only = !is_code && !is_writable,
                     .is_weak = entry.getBinding() != ELF::STB_GLOBAL,
                     .is_protected = visibility == ELF::STV_PROTECTED};
  ElfExport result{{.name = name->starts_with("_Z") ? llvm::demangle(*name) : name->str(),
                    .kind = is_code ? Symbol::Kind::Function : Symbol::Kind::Variable,
                    .link_name = name->str(),
                    .exported = facts}};
  if (facts.is_superseded) result.symbol.name += "@" + version.Name;
  if (type != ELF::STT_TLS) result.address = *address;
  result.is_indirect = type == ELF::STT_GNU_IFUNC;
  return result;
}

}  // namespace

bool is_shared_library(const OpenObject& object) {
  const auto* elf = llvm::dyn_cast<ELFObjectFileBase>(object.file.get());
  return elf && elf->getEType() == ELF::ET_DYN && !object.section(".dynsym").empty() &&
         !(dynamic_value(object, ELF::DT_FLAGS_1).value_or(0) & ELF::DF_1_PIE);
}

std::string soname_of(const OpenObject& library) {
  const auto offset = dynamic_value(library, ELF::DT_SONAME);
  return offset ? library.section(".dynstr").substr(*offset).split('\0').first.str() : "";
}

Expected<std::vector<ElfExport>> exports_of(const OpenObject& library) {
  const auto& elf = llvm::cast<ELFObjectFileBase>(*library.file);
  auto versions = elf.readDynsymVersions();
  if (!versions) return versions.takeError();
  std::vector<ElfExport> exports;
  std::size_t index = 0;
  for (const ELFSymbolRef& entry : elf.getDynamicSymbolIterators()) {
    auto found = export_of(
        entry, index < versions->size() ? (*versions)[index] : llvm::object::VersionEntry{});
    ++index;
    if (!found) return found.takeError();
    if (*found) exports.push_back(std::move(**found));
  }
  std::ranges::sort(exports, {}, [](const ElfExport& it) {
    return std::tie(it.symbol.link_name, it.symbol.exported->version);
  });
  return exports;
}

}  // namespace abiparity
