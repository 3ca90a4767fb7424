#include "read/debug/btf.hpp"

#include <llvm/DebugInfo/BTF/BTFParser.h>
#include <llvm/Object/ELFTypes.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/EndianStream.h>

namespace abiparity {
namespace {

namespace BTF = llvm::BTF;
using llvm::StringRef;

struct BtfParts {
  StringRef types;
  StringRef strings;
};

Expected<BtfParts> parts_of(StringRef bytes) {
  if (!is_raw_btf(bytes) || bytes.size() < BTF::HeaderSize) return fail("its header is cut short");
  if (bytes[2] != BTF::VERSION) return fail("it has the unknown version {0}", +bytes[2]);
  const llvm::DataExtractor data(bytes, !is_big_endian_btf(bytes), 0);
  std::uint64_t at = offsetof(BTF::Header, HdrLen);
  const std::uint64_t header_size = data.getU32(&at);
  BtfParts parts;
  for (StringRef* part : {&parts.types, &parts.strings}) {
    const std::uint64_t begin = header_size + data.getU32(&at);
    const std::uint64_t size = data.getU32(&at);
    if (begin + size > bytes.size()) {
      return fail("it is cut short, at {0:N} of {1:N} bytes", bytes.size(), begin + size);
    }
    *part = bytes.substr(begin, size);
  }
  if (parts.types.size() % 4 != 0) return fail("its types end in the middle of a word");
  return parts;
}

/// LLVM's parser takes only an object file with both .BTF and .BTF.ext, so this makes one. Split
/// BTF numbers its types and strings on from its base's, so the two are simply joined.
template <llvm::endianness Order>
std::string as_object_file(const BtfParts& base, const BtfParts& own) {
  using Elf = llvm::object::ELFType<Order, /*Is64=*/true>;
  constexpr llvm::StringLiteral names = llvm::StringLiteral::withInnerNUL("\0.BTF\0.BTF.ext\0\0");
  const auto types = static_cast<std::uint32_t>(base.types.size() + own.types.size());
  const auto strings = static_cast<std::uint32_t>(base.strings.size() + own.strings.size());

  struct {
    typename Elf::Ehdr file;
    typename Elf::Shdr sections[4];
  } head{};
  std::string image(sizeof head, '\0');
  llvm::raw_string_ostream out(image);
  const auto start_section = [&](int index, unsigned name, unsigned type, std::uint64_t size) {
    head.sections[index].sh_name = name;
    head.sections[index].sh_type = type;
    head.sections[index].sh_offset = image.size();
    head.sections[index].sh_size = size;
  };
  const auto put_header = [&](std::initializer_list<std::uint32_t> words) {
    llvm::support::endian::write<std::uint16_t>(out, BTF::MAGIC, Order);
    out << char{BTF::VERSION} << '\0';
    for (const std::uint32_t word : words) llvm::support::endian::write(out, word, Order);
  };
  start_section(1, 0, llvm::ELF::SHT_STRTAB, names.size());
  out << names;
  start_section(2, 6, llvm::ELF::SHT_PROGBITS, BTF::ExtHeaderSize);
  put_header({BTF::ExtHeaderSize, 0, 0, 0, 0, 0, 0});
  start_section(3, 1, llvm::ELF::SHT_PROGBITS, std::uint64_t{BTF::HeaderSize} + types + strings);
  put_header({BTF::HeaderSize, 0, types, types, strings});
  out << base.types << own.types << base.strings << own.strings;

  std::copy_n(llvm::ELF::ElfMagic, 4, head.file.e_ident);
  head.file.e_ident[llvm::ELF::EI_CLASS] = llvm::ELF::ELFCLASS64;
  head.file.e_ident[llvm::ELF::EI_DATA] =
      Order == llvm::endianness::big ? llvm::ELF::ELFDATA2MSB : llvm::ELF::ELFDATA2LSB;
  head.file.e_type = llvm::ELF::ET_REL;
  head.file.e_shoff = sizeof head.file;
  head.file.e_shentsize = sizeof head.sections[0];
  head.file.e_shnum = std::size(head.sections);
  head.file.e_shstrndx = 1;
  std::memcpy(image.data(), &head, sizeof head);
  return image;
}

/// What follows a type's common part. LLVM has checked that it is all there.
template <typename T>
llvm::ArrayRef<T> tail_of(const BTF::CommonType& type, std::size_t count) {
  return {reinterpret_cast<const T*>(&type + 1), count};
}

class BtfTable : public TypeTable {
 public:
  BtfTable(unsigned pointer_bytes, Location where)
      : pointer_bytes_(pointer_bytes), where_(std::move(where)) {}

  Error parse(StringRef bytes, StringRef base_bytes) {
    Expected<BtfParts> own = parts_of(bytes);
    if (!own) return own.takeError();
    Expected<BtfParts> base = base_bytes.empty() ? BtfParts{} : parts_of(base_bytes);
    if (!base) return base.takeError();
    image_ = is_big_endian_btf(bytes) ? as_object_file<llvm::endianness::big>(*base, *own)
                                      : as_object_file<llvm::endianness::little>(*base, *own);
    auto object = llvm::object::ObjectFile::createObjectFile({image_, "BTF"});
    if (!object) return object.takeError();
    if (Error error = parser_.parse(**object, {.LoadTypes = true})) return error;
    string_bytes_ = base->strings.size() + own->strings.size();

    for (TypeId id = 1; id < count(); ++id) {
      const BTF::CommonType* type = parser_.findType(id);
      // LLVM steps over a kind that it does not know as if nothing followed it.
      if (type->getKind() == BTF::BTF_KIND_UNKN || type->getKind() > BTF::BTF_KIND_ENUM64) {
        return fail("type {0} is of the unknown kind {1}", id, type->getKind());
      }
      const std::size_t offset =
          reinterpret_cast<const char*>(type) - reinterpret_cast<const char*>(parser_.findType(1));
      if (offset < base->types.size()) first_own_ = id + 1;
    }
    return Error::success();
  }

  /// Its own typedefs, records and enumerations, without those of its base.
  std::vector<TypeId> roots(llvm::function_ref<bool(StringRef)> is_wanted) {
    std::vector<TypeId> roots;
    for (TypeId id = first_own_; id < count(); ++id) {
      const BTF::CommonType& type = *parser_.findType(id);
      check_references(type);
      if (llvm::is_contained({BTF::BTF_KIND_STRUCT, BTF::BTF_KIND_UNION, BTF::BTF_KIND_ENUM,
                              BTF::BTF_KIND_ENUM64, BTF::BTF_KIND_TYPEDEF},
                             type.getKind()) &&
          (!is_wanted || is_wanted(string_at(type.NameOff)))) {
        roots.push_back(id);
      }
    }
    return roots;
  }

  unsigned long_bits() {
    for (TypeId id = 1; id < count(); ++id) {
      const BTF::CommonType& type = *parser_.findType(id);
      if (type.getKind() != BTF::BTF_KIND_INT) continue;
      if (llvm::is_contained({"long", "long int", "unsigned long", "long unsigned int"},
                             string_at(type.NameOff))) {
        return type.Size * 8;
      }
    }
    return 0;
  }

  TypeEntry entry(TypeId id) override {
    using Kind = TypeEntry::Kind;
    const BTF::CommonType& type = type_at(id);
    const auto named = [&](Kind kind, std::optional<std::uint64_t> size, bool is_signed = false) {
      return TypeEntry{.kind = kind,
                       .name = string_at(type.NameOff).str(),
                       .size = size,
                       .is_signed = is_signed};
    };
    const auto qualifier = [&](const char* keyword) {
      return TypeEntry{.kind = Kind::Qualifier, .name = keyword, .target = type.Type};
    };
    switch (type.getKind()) {
      case BTF::BTF_KIND_INT:
        return named(Kind::Integer, type.Size, (integer_encoding(type) >> 24) & BTF::INT_SIGNED);
      case BTF::BTF_KIND_FLOAT:
        return named(Kind::Float, type.Size);
      case BTF::BTF_KIND_STRUCT:
        return named(Kind::Struct, type.Size);
      case BTF::BTF_KIND_UNION:
        return named(Kind::Union, type.Size);
      case BTF::BTF_KIND_FWD:
        return named(has_kind_flag(type) ? Kind::Union : Kind::Struct, std::nullopt);
      case BTF::BTF_KIND_ENUM:
      case BTF::BTF_KIND_ENUM64:
        return named(Kind::Enum, type.Size, has_kind_flag(type));
      case BTF::BTF_KIND_PTR:
        return {.kind = Kind::Pointer, .size = pointer_bytes_, .target = type.Type};
      case BTF::BTF_KIND_ARRAY: {
        const BTF::BTFArray& array = tail_of<BTF::BTFArray>(type, 1).front();
        return {.kind = Kind::Array, .target = array.ElemType, .extents = {array.Nelems}};
      }
      case BTF::BTF_KIND_TYPEDEF:
        return {.kind = Kind::Typedef, .name = string_at(type.NameOff).str(), .target = type.Type};
      case BTF::BTF_KIND_CONST:
        return qualifier("const");
      case BTF::BTF_KIND_VOLATILE:
        return qualifier("volatile");
      case BTF::BTF_KIND_RESTRICT:
      case BTF::BTF_KIND_TYPE_TAG:
        return qualifier("");
      case BTF::BTF_KIND_FUNC_PROTO:
        return {.name = "function"};
      default:
        note_damage(text("entry {0} is used as a type, but is none", id));
        return {};
    }
  }

  Location location(TypeId /*id*/) override { return where_; }

  std::vector<MemberEntry> members(TypeId record) override {
    const BTF::CommonType& type = type_at(record);
    std::vector<MemberEntry> members;
    members.reserve(type.getVlen());
    for (const BTF::BTFMember& stored : tail_of<BTF::BTFMember>(type, type.getVlen())) {
      MemberEntry& member = members.emplace_back(MemberEntry{.name = string_at(stored.NameOff),
                                                             .type = stored.Type,
                                                             .bit_offset = stored.Offset,
                                                             .location = where_});
      if (has_kind_flag(type)) {
        member.bit_offset = stored.Offset & 0xffffff;
        member.bit_width = stored.Offset >> 24;
      } else if (const BTF::CommonType& own = type_at(stored.Type);
                 own.getKind() == BTF::BTF_KIND_INT) {
        // The older form gives each bit-field an integer type of its own.
        const std::uint32_t encoding = integer_encoding(own);
        *member.bit_offset += (encoding >> 16) & 0xff;
        if ((encoding & 0xff) != own.Size * 8) member.bit_width = encoding & 0xff;
      }
    }
    return members;
  }

  std::vector<EnumeratorEntry> enumerators(TypeId enumeration) override {
    const BTF::CommonType& type = type_at(enumeration);
    const bool is_signed = has_kind_flag(type);
    std::vector<EnumeratorEntry> enumerators;
    if (type.getKind() == BTF::BTF_KIND_ENUM) {
      for (const BTF::BTFEnum& it : tail_of<BTF::BTFEnum>(type, type.getVlen())) {
        enumerators.push_back({string_at(it.NameOff),
                               is_signed ? Value{it.Val} : static_cast<std::uint32_t>(it.Val)});
      }
      return enumerators;
    }
    for (const BTF::BTFEnum64& it : tail_of<BTF::BTFEnum64>(type, type.getVlen())) {
      const std::uint64_t bits = llvm::Make_64(it.Val_Hi32, it.Val_Lo32);
      enumerators.push_back(
          {string_at(it.NameOff), is_signed ? Value{static_cast<std::int64_t>(bits)} : bits});
    }
    return enumerators;
  }

 private:
  static bool has_kind_flag(const BTF::CommonType& type) { return type.Info >> 31; }
  static std::uint32_t integer_encoding(const BTF::CommonType& type) {
    return tail_of<std::uint32_t>(type, 1).front();
  }

  TypeId count() const { return parser_.typesCount(); }

  /// So that a damaged file is refused even if the damaged record is not wanted.
  void check_references(const BTF::CommonType& type) {
    const unsigned kind = type.getKind();
    if (kind == BTF::BTF_KIND_STRUCT || kind == BTF::BTF_KIND_UNION) {
      for (const BTF::BTFMember& member : tail_of<BTF::BTFMember>(type, type.getVlen())) {
        type_at(member.Type);
        string_at(member.NameOff);
      }
    } else if (kind == BTF::BTF_KIND_ARRAY) {
      type_at(tail_of<BTF::BTFArray>(type, 1).front().ElemType);
    } else if (llvm::is_contained({BTF::BTF_KIND_PTR, BTF::BTF_KIND_TYPEDEF, BTF::BTF_KIND_CONST,
                                   BTF::BTF_KIND_VOLATILE, BTF::BTF_KIND_RESTRICT},
                                  kind)) {
      type_at(type.Type);
    }
  }

  const BTF::CommonType& type_at(TypeId id) {
    if (id < count()) return *parser_.findType(id);
    note_damage(text("it refers to type {0}, and has only {1}", id, count() - 1));
    return *parser_.findType(void_type);
  }

  StringRef string_at(std::uint32_t offset) {
    if (offset >= string_bytes_) note_damage("a name lies outside its strings");
    return parser_.findString(offset);
  }

  unsigned pointer_bytes_;
  Location where_;
  /// The parser points into it.
  std::string image_;
  llvm::BTFParser parser_;
  std::size_t string_bytes_ = 0;
  TypeId first_own_ = 1;
};

}  // namespace

bool is_big_endian_btf(StringRef bytes) { return bytes.starts_with("\xeb\x9f"); }

bool is_raw_btf(StringRef bytes) {
  return bytes.starts_with("\x9f\xeb") || is_big_endian_btf(bytes);
}

bool is_split_btf(StringRef bytes) {
  const std::optional<BtfParts> parts = llvm::expectedToStdOptional(parts_of(bytes));
  // Whole BTF starts its strings with the empty one.
  return parts && (parts->strings.empty() || parts->strings.front() != '\0');
}

unsigned long_bits_in_btf(StringRef bytes) {
  BtfTable table(0, {});
  return llvm::errorToBool(table.parse(bytes, "")) ? 0 : table.long_bits();
}

Error read_btf(StringRef bytes, StringRef base, const Abi& abi, const Location& where,
               llvm::function_ref<bool(StringRef)> is_wanted, UnitBuilder& builder) {
  BtfTable table(abi.pointer_bits / 8, where);
  if (Error error = table.parse(bytes, base)) {
    table.note_damage(toString(std::move(error)));
  } else if (const unsigned bits = table.long_bits();
             is_big_endian_btf(bytes) != abi.big_endian || (bits != 0 && bits != abi.long_bits)) {
    return fail("its BTF has another word size or byte order than {0}", abi.name);
  } else {
    builder.add(table, table.roots(is_wanted));
  }
  if (!table.damage().empty()) return fail("its BTF is damaged: {0}", table.damage());
  return Error::success();
}

}  // namespace abiparity
