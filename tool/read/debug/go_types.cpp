#include "read/debug/go_types.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/DataExtractor.h>

namespace abiparity {
namespace {

using llvm::StringRef;

/// The values of reflect.Kind that matter here.
enum GoKind : std::uint8_t {
  go_bool = 1,
  go_int = 2,
  go_int64 = 6,
  go_uintptr = 12,
  go_complex64 = 15,
  go_complex128 = 16,
  go_array = 17,
  go_channel = 18,
  go_map = 21,
  go_pointer = 22,
  go_struct = 25,
  go_unsafe_pointer = 26,
};

enum GoFlag : std::uint8_t { has_package = 1, has_extra_star = 2, is_named = 4 };

/// The program's bytes from the symbol runtime.types to runtime.etypes.
struct TypeRegion {
  std::uint64_t address = 0;
  StringRef bytes;
};

TypeRegion find_type_region(const llvm::object::ObjectFile& file) {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  for (const llvm::object::SymbolRef& symbol : file.symbols()) {
    const StringRef name = llvm::expectedToStdOptional(symbol.getName()).value_or("");
    if (name != "runtime.types" && name != "runtime.etypes") continue;
    (name == "runtime.types" ? begin : end) =
        llvm::expectedToStdOptional(symbol.getAddress()).value_or(0);
  }
  for (const llvm::object::SectionRef& section : file.sections()) {
    if (begin == 0 || begin < section.getAddress() || section.isVirtual()) continue;
    const StringRef content = llvm::expectedToStdOptional(section.getContents()).value_or("");
    const StringRef bytes = content.substr(begin - section.getAddress(), end - begin);
    if (section.getAddress() != 0 && !bytes.empty()) return {begin, bytes};
  }
  return {};
}

/// "go1.19.8" follows a header of 32 bytes and a length. Before Go 1.18 pointers stood there.
bool is_go_119_or_later(const OpenObject& object) {
  StringRef version = object.section(".go.buildinfo").substr(33, 32).split("go1.").second;
  unsigned minor = 0;
  return !version.consumeInteger(10, minor) && minor >= 19;
}

/// A type's id is its offset in the region, plus one.
class GoTable : public TypeTable {
 public:
  GoTable(const llvm::object::ObjectFile& file, TypeRegion region, SourceNames& sources)
      : address_(region.address),
        word_(file.getBytesInAddress()),
        data_(region.bytes, file.isLittleEndian(), word_),
        sources_(sources) {}

  /// No table lists them all. A struct is known by its list of fields, which it points to and
  /// which follows it at once.
  std::vector<TypeId> named_structs() const {
    std::vector<TypeId> ids;
    for (std::uint64_t at = 0; at + fields_offset() <= data_.size(); at += word_) {
      const std::uint8_t wanted = has_package | is_named;
      if (kind_at(at) == go_struct && (flags_at(at) & wanted) == wanted &&
          word_at(at + common_size() + word_) == address_ + at + fields_offset()) {
        ids.push_back(at + 1);
      }
    }
    return ids;
  }

  TypeEntry entry(TypeId id) override {
    using Kind = TypeEntry::Kind;
    const std::uint64_t at = id - 1;
    const std::uint8_t kind = kind_at(at);
    TypeEntry entry{.name = name_of(id), .size = word_at(at), .language = WrittenIn::Go};
    if (kind >= go_bool && kind <= go_uintptr) {
      entry.kind = Kind::Integer;
      entry.is_signed = kind >= go_int && kind <= go_int64;
    } else if (kind > go_uintptr && kind <= go_complex128) {
      entry.kind = Kind::Float;
      entry.is_complex = kind >= go_complex64;
    } else if (kind == go_array) {
      entry.kind = Kind::Array;
      entry.target = id_at(at + common_size());
      entry.extents = {word_at(at + common_size() + 2 * word_)};
    } else if (kind == go_struct) {
      entry.kind = Kind::Struct;
      if (!(flags_at(at) & is_named)) entry.name.clear();
    } else if (llvm::is_contained({go_pointer, go_unsafe_pointer, go_map, go_channel}, kind)) {
      entry.kind = Kind::Pointer;
    }
    return entry;
  }

  Location location(TypeId id) override {
    return {sources_.package_of(name_of(id), WrittenIn::Go)};
  }

  std::vector<MemberEntry> members(TypeId record) override {
    const std::uint64_t list = record - 1 + common_size() + word_;
    const std::uint64_t count = word_at(list + word_);
    const Location where = location(record);
    std::vector<MemberEntry> members;
    for (std::uint64_t index = 0; index < count && damage().empty(); ++index) {
      const std::uint64_t at = word_at(list) - address_ + index * 3 * word_;
      members.push_back({.name = text_at(word_at(at) - address_),
                         .type = id_at(at + word_),
                         .bit_offset = word_at(at + 2 * word_) * 8,
                         .location = where});
    }
    return members;
  }

  std::vector<EnumeratorEntry> enumerators(TypeId /*enumeration*/) override { return {}; }

  /// As DWARF has it: with the package's whole path, where it is a struct.
  std::string name_of(TypeId id) {
    const std::uint64_t at = id - 1;
    std::uint64_t place = at + 4 * word_ + 8;
    StringRef name = text_at(data_.getU32(&place));
    if (flags_at(at) & has_extra_star) name = name.substr(1);
    if (kind_at(at) != go_struct || !(flags_at(at) & is_named)) return name.str();
    place = at + common_size() + 4 * word_;
    const std::uint32_t package = data_.getU32(&place);
    return package ? (text_at(package) + "." + name.split('.').second).str() : name.str();
  }

 private:
  /// Every type starts with its size, a word, four bytes of hash, flags, two alignments, its kind,
  /// two words, and two offsets of which the first is its name's.
  std::uint64_t common_size() const { return 4 * word_ + 16; }
  /// A named struct goes on with a word, its list of fields, and 16 bytes that start with its
  /// package.
  std::uint64_t fields_offset() const { return common_size() + 4 * word_ + 16; }

  std::uint8_t byte_at(std::uint64_t at) const { return data_.getU8(&at); }
  std::uint64_t word_at(std::uint64_t at) const { return data_.getAddress(&at); }
  std::uint8_t flags_at(std::uint64_t type) const { return byte_at(type + 2 * word_ + 4); }
  std::uint8_t kind_at(std::uint64_t type) const { return byte_at(type + 2 * word_ + 7) & 0x1f; }

  TypeId id_at(std::uint64_t pointer) {
    const std::uint64_t at = word_at(pointer) - address_;
    if (data_.isValidOffsetForDataOfSize(at, common_size())) return at + 1;
    note_damage("a field's type lies outside them");
    return void_type;
  }

  /// A byte of flags, a length, and the text.
  StringRef text_at(std::uint64_t at) {
    if (!data_.isValidOffset(at++)) note_damage("a name lies outside them");
    const std::uint64_t size = data_.getULEB128(&at);
    return data_.getData().substr(at, size);
  }

  std::uint64_t address_;
  std::uint8_t word_;
  llvm::DataExtractor data_;
  SourceNames& sources_;
};

}  // namespace

Error read_go_types(const OpenObject& object, SourceNames& sources, UnitBuilder& builder) {
  if (!is_go_119_or_later(object)) return Error::success();
  GoTable table(*object.file, find_type_region(*object.file), sources);
  const llvm::StringSet<> known = builder.record_names();
  std::vector<TypeId> ids = table.named_structs();
  std::erase_if(ids, [&](TypeId id) { return known.contains(table.name_of(id)); });
  builder.add(table, ids);
  if (!table.damage().empty()) return fail("its Go types are damaged: {0}", table.damage());
  return Error::success();
}

}  // namespace abiparity
