#include "read/debug/elf_preparation.hpp"

#include <llvm/Object/Decompressor.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Compression.h>

namespace abiparity {
namespace {

namespace ELF = llvm::ELF;
using llvm::StringRef;

/// Far more than zlib can reach, and than zstd does on DWARF. It keeps a damaged size from being
/// allocated.
constexpr std::uint64_t best_compression = 2000;

/// The relocation that stores a 32-bit address, on the machines whose 32-bit objects LLVM does not
/// relocate. Debug sections use no other for anything that bears on types.
std::optional<unsigned> word_relocation(unsigned machine) {
  if (machine == ELF::EM_X86_64) return ELF::R_X86_64_32;
  if (machine == ELF::EM_S390) return ELF::R_390_32;
  if (machine == ELF::EM_MIPS) return ELF::R_MIPS_32;
  return std::nullopt;
}

template <typename Elf>
class Preparation {
 public:
  explicit Preparation(const llvm::object::ELFObjectFile<Elf>& file)
      : elf_(file.getELFFile()), original_(file.getData()) {}

  Expected<std::optional<std::string>> run() {
    auto stored = elf_.sections();
    if (!stored) return stored.takeError();
    sections_.assign(stored->begin(), stored->end());
    const std::optional<unsigned> word = Elf::Is64Bits || elf_.getHeader().e_type != ELF::ET_REL
                                             ? std::nullopt
                                             : word_relocation(elf_.getHeader().e_machine);

    std::vector<bool> is_debug;
    for (Section& section : sections_) {
      Expected<StringRef> name = elf_.getSectionName((*stored)[is_debug.size()]);
      if (!name) return name.takeError();
      is_debug.push_back(name->starts_with(".debug_") || name->starts_with(".zdebug_"));
      if (!is_debug.back() || section.sh_type == ELF::SHT_NOBITS) continue;
      Error error = name->starts_with(".zdebug_") ? expand_gnu(section, *name)
                    : section.sh_flags & ELF::SHF_COMPRESSED
                        ? expand(section, *name, /*is_needed=*/word.has_value())
                        : Error::success();
      if (error) return error;
    }
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      const Section& section = (*stored)[index];
      if (Error error = check_relocation_table(section)) return error;
      if (!word || section.sh_type != ELF::SHT_RELA || section.sh_info >= sections_.size() ||
          !is_debug[section.sh_info]) {
        continue;
      }
      if (Error error = relocate(section, *word)) return error;
      sections_[index].sh_size = 0;
    }
    if (copy_.empty()) return std::nullopt;
    std::memcpy(&copy_[elf_.getHeader().e_shoff], sections_.data(),
                sections_.size() * sizeof(Section));
    return std::move(copy_);
  }

 private:
  using Section = typename Elf::Shdr;

  std::string& copy() {
    if (copy_.empty()) copy_ = original_;
    return copy_;
  }

  StringRef content_of(const Section& section) const {
    return original_.substr(section.sh_offset, section.sh_size);
  }

  void replace_content(Section& section, llvm::ArrayRef<std::uint8_t> content) {
    section.sh_offset = copy().size();
    section.sh_size = content.size();
    section.sh_flags &= ~ELF::SHF_COMPRESSED;
    copy() += llvm::toStringRef(content);
  }

  static Error check_size(const Section& section, StringRef name, std::uint64_t expanded) {
    if (expanded / best_compression <= section.sh_size) return Error::success();
    return fail("{0} claims to expand to {1:N} bytes", name, expanded);
  }

  /// LLVM's DWARF reader trusts a table's entry size and its link, and crashes on wrong ones.
  Error check_relocation_table(const Section& section) const {
    if (section.sh_type != ELF::SHT_REL && section.sh_type != ELF::SHT_RELA) {
      return Error::success();
    }
    if (Error error = elf_.getSection(section.sh_link).takeError()) return error;
    return section.sh_type == ELF::SHT_REL ? elf_.rels(section).takeError()
                                           : elf_.relas(section).takeError();
  }

  /// "ZLIB", the size in eight big-endian bytes, and the stream.
  Error expand_gnu(Section& section, StringRef name) {
    const StringRef stored = content_of(section);
    if (!stored.starts_with("ZLIB") || stored.size() < 12) return fail("{0} has no header", name);
    const std::uint64_t size = llvm::support::endian::read64be(stored.data() + 4);
    if (Error error = check_size(section, name, size)) return error;
    llvm::SmallVector<std::uint8_t, 0> content;
    if (Error error = llvm::compression::zlib::decompress(
            llvm::arrayRefFromStringRef(stored.drop_front(12)), content, size)) {
      return error;
    }
    replace_content(section, content);
    // ".zdebug_info" becomes "..debug_info", and the name starts one byte later.
    copy()[name.data() - original_.data() + 1] = '.';
    section.sh_name += 1;
    return Error::success();
  }

  Error expand(Section& section, StringRef name, bool is_needed) {
    auto decompressor = llvm::object::Decompressor::create(
        name, content_of(section), Elf::Endianness == llvm::endianness::little, Elf::Is64Bits);
    if (!decompressor) return decompressor.takeError();
    if (Error error = check_size(section, name, decompressor->getDecompressedSize())) return error;
    // The link to a supplement is read without LLVM's DWARF reader.
    if (!is_needed && name != ".debug_sup") return Error::success();
    llvm::SmallVector<std::uint8_t, 0> content;
    if (Error error = decompressor->resizeAndDecompress(content)) return error;
    replace_content(section, content);
    return Error::success();
  }

  Error relocate(const Section& relocations, unsigned word) {
    auto entries = elf_.relas(relocations);
    if (!entries) return entries.takeError();
    Expected<const Section*> symbols = elf_.getSection(relocations.sh_link);
    if (!symbols) return symbols.takeError();
    const Section& target = sections_[relocations.sh_info];
    for (const typename Elf::Rela& entry : *entries) {
      if (entry.getType(/*isMips64EL=*/false) != word) continue;
      Expected<const typename Elf::Sym*> symbol = elf_.getRelocationSymbol(entry, *symbols);
      if (!symbol) return symbol.takeError();
      const std::uint64_t end = std::uint64_t{entry.r_offset} + 4;
      if (end > target.sh_size || target.sh_offset + end > copy().size()) {
        return fail("a relocation lies outside its section");
      }
      const std::uint32_t base = *symbol ? static_cast<std::uint32_t>((*symbol)->st_value) : 0;
      llvm::support::endian::write32<Elf::Endianness>(&copy()[target.sh_offset + end - 4],
                                                      base + entry.r_addend);
    }
    return Error::success();
  }

  const llvm::object::ELFFile<Elf>& elf_;
  StringRef original_;
  std::vector<Section> sections_;
  /// Empty until something must change.
  std::string copy_;
};

}  // namespace

Expected<std::optional<std::string>> prepare_elf(const llvm::object::ObjectFile& file) {
  using namespace llvm::object;
  if (const auto* elf = llvm::dyn_cast<ELF32LEObjectFile>(&file)) return Preparation(*elf).run();
  if (const auto* elf = llvm::dyn_cast<ELF32BEObjectFile>(&file)) return Preparation(*elf).run();
  if (const auto* elf = llvm::dyn_cast<ELF64LEObjectFile>(&file)) return Preparation(*elf).run();
  if (const auto* elf = llvm::dyn_cast<ELF64BEObjectFile>(&file)) return Preparation(*elf).run();
  return std::nullopt;
}

}  // namespace abiparity
