#include "read/debug/unit_builder.hpp"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "model/padding.hpp"
#include "read/debug/part_builder.hpp"
#include "read/headers/limits.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using Kind = TypeEntry::Kind;
using llvm::StringRef;

/// Each level of records may add a typedef, a qualifier and an array.
constexpr unsigned deepest_type = 4 * limits::record_depth;

/// GCC's "long unsigned int" in Clang's words, "unsigned long".
std::string usual_spelling(StringRef name) {
  if (!name.ends_with(" int") || name == "unsigned int") return name.str();
  llvm::SmallVector<StringRef, 4> words;
  name.drop_back(4).split(words, ' ');
  std::stable_partition(words.begin(), words.end(), [](StringRef it) { return it == "unsigned"; });
  return llvm::join(words, " ");
}

/// A standard library's record that holds one value and adds no byte to it.
bool is_wrapper(StringRef name) {
  static constexpr StringRef prefixes[] = {
      "std::atomic<",     "std::__atomic_base<",  "std::array<", "std::__1::atomic<",
      "std::__1::array<", "core::cell::",         "core::mem::", "core::num::",
      "core::ptr::",      "core::sync::atomic::", "sync/atomic."};
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// The lowest set bit; for 0, more than any alignment.
std::uint64_t largest_alignment_of(std::uint64_t bytes) {
  return bytes == 0 ? std::uint64_t{1} << 63 : bytes & -bytes;
}

Passing passing_of(const Record& record, const TypeEntry& entry) {
  if (entry.passing != Passing::Unknown) return entry.passing;
  const bool holds_one_by_address = llvm::any_of(record.members, [](const Member& member) {
    return member.type.record && member.type.record->passing == Passing::Address;
  });
  return holds_one_by_address ? Passing::Address : Passing::Copy;
}

void shift(std::vector<Member>& members, std::uint64_t bits) {
  for (Member& member : members) {
    member.bit_offset += bits;
    shift(member.members, bits);
  }
}

llvm::hash_code hash_of(const std::vector<Member>& members) {
  llvm::hash_code hash{};
  for (const Member& member : members) {
    const Type& type = member.type;
    hash = llvm::hash_combine(hash, member.name, member.bit_offset, member.bit_size, type.kind,
                              type.is_signed, type.element_bits, type.record.get(),
                              hash_of(member.members));
  }
  return hash;
}

}  // namespace

/// The work on one table, whose ids mean nothing to the next.
class UnitBuilder::Conversion {
 public:
  Conversion(UnitBuilder& builder, TypeTable& table) : builder_(builder), table_(table) {}

  void add(llvm::ArrayRef<TypeId> roots) {
    // Typedefs come first, since they give untagged enumerations their names.
    std::vector<TypeId> tagged;
    for (const TypeId id : roots) {
      if (table_.entry(id).kind == Kind::Typedef) {
        layout_of(id);
      } else {
        tagged.push_back(id);
      }
    }
    for (const TypeId id : tagged) {
      const Layout& layout = layout_of(id);
      if (layout.type.kind == TypeKind::Enum) add_enumeration(id, layout.type);
    }
  }

  Type describe(TypeId id) {
    if (!parts_) parts_.emplace(table_, [this](TypeId part) { return layout_of(part).type; });
    const Type& type = layout_of(id).type;
    while (const TypeId named = parts_->take_named()) layout_of(named);
    return type;
  }

 private:
  /// A type, with all that a member of that type takes from it.
  struct Layout {
    Type type;
    /// Absent where the file does not say, as for a class that another file describes.
    std::optional<std::uint64_t> bytes;
    std::uint64_t align = 1;
    /// Of a struct or union without a name, from its own start.
    std::vector<Member> members;
    std::uint64_t member_count = 0;
    unsigned record_depth = 0;
    /// The struct, union or enum that still waits for a typedef to name it.
    TypeId untagged = void_type;
  };

  const Layout& layout_of(TypeId id) {
    static const Layout nothing{.type = {.spelling = "void", .canonical = "void"}};
    if (const auto known = layouts_.find(id); known != layouts_.end()) return known->second;
    if (depth_ > deepest_type) table_.note_damage("a type holds itself, or nests without end");
    if (id == void_type || !table_.damage().empty()) return nothing;
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    const TypeEntry entry = table_.entry(id);
    Layout layout = convert(id, entry);
    if (parts_ && entry.kind == Kind::Enum) add_enumeration(id, layout.type);
    if (parts_ && (entry.is_function || entry.kind == Kind::Pointer || layout.type.record))
      complete(layout.type, id, entry);
    layout.align = entry.align ? entry.align : layout.align;
    if (layout.bytes > limits::record_bytes || !llvm::isPowerOf2_64(layout.align)) {
      table_.note_damage(text("'{0}' has an impossible size or alignment", layout.type.spelling));
      return nothing;
    }
    return layouts_.emplace(id, std::move(layout)).first->second;
  }

  void complete(Type& type, TypeId id, const TypeEntry& entry) {
    // A typedef, a qualifier or an array has the parts of what it is made from.
    if (entry.kind == Kind::Typedef || entry.kind == Kind::Qualifier || entry.kind == Kind::Array)
      return;
    parts_->complete(type, id, entry);
  }

  Layout convert(TypeId id, const TypeEntry& entry) {
    switch (entry.kind) {
      case Kind::Integer:
        return scalar(entry, TypeKind::Integer, usual_spelling(entry.name));
      case Kind::Float:
        return scalar(entry, TypeKind::Float, entry.name);
      case Kind::Other:
        return scalar(entry, TypeKind::Other, entry.name);
      case Kind::Pointer: {
        if (parts_) return scalar(entry, TypeKind::Pointer, entry.name);
        Layout layout = scalar(entry, TypeKind::Pointer, spelling_of(entry, /*canonical=*/false));
        layout.type.canonical = spelling_of(entry, /*canonical=*/true);
        return layout;
      }
      case Kind::Enum: {
        Layout layout = scalar(entry, TypeKind::Enum, entry.name_with_tag());
        if (entry.name.empty()) layout.untagged = id;
        return layout;
      }
      case Kind::Struct:
      case Kind::Union:
        return aggregate(id, entry);
      case Kind::Array:
        return array(entry);
      case Kind::Typedef:
      case Kind::Qualifier:
        return alias(entry);
    }
    llvm_unreachable("every kind is handled");
  }

  Layout scalar(const TypeEntry& entry, TypeKind kind, const std::string& name) const {
    const Abi& abi = builder_.abi_;
    const std::uint64_t bytes = entry.size.value_or(0);
    std::uint64_t align =
        bytes ? largest_alignment_of(entry.is_complex ? bytes / 2 + bytes % 2 : bytes) : 1;
    if (entry.language == WrittenIn::Go) {
      align = std::min<std::uint64_t>(align, abi.pointer_bits / 8);
    } else if (abi.name == "i386" && align == 8) {
      align = 4;
    } else if (abi.biggest_align) {
      align = std::min<std::uint64_t>(align, abi.biggest_align);
    }
    return {.type = {.spelling = name,
                     .canonical = name,
                     .kind = kind,
                     .is_signed = entry.is_signed,
                     .element_bits = bytes * 8},
            .bytes = entry.size,
            .align = align};
  }

  /// Reads no layout, since a record may well point to itself.
  std::string spelling_of(const TypeEntry& entry, bool canonical, unsigned depth = 0) {
    const auto target = [&]() -> std::string {
      if (entry.target == void_type) return "void";
      // Go allows `type T *T`.
      return depth > 16 ? "..." : spelling_of(table_.entry(entry.target), canonical, depth + 1);
    };
    switch (entry.kind) {
      case Kind::Pointer: {
        if (!entry.name.empty()) return entry.name;
        const std::string pointee = target();
        return pointee + (pointee.ends_with('*') ? "*" : " *");
      }
      case Kind::Typedef:
        return canonical ? target() : entry.name;
      case Kind::Qualifier:
        return entry.name.empty() ? target() : entry.name + " " + target();
      case Kind::Array:
        return target() + "[]";
      case Kind::Struct:
      case Kind::Union:
      case Kind::Enum:
        return entry.name_with_tag();
      default:
        return usual_spelling(entry.name);
    }
  }

  Layout array(const TypeEntry& entry) {
    Layout layout = layout_of(entry.target);
    layout.untagged = void_type;
    Type& type = layout.type;
    type.extents.insert(type.extents.begin(), entry.extents.begin(), entry.extents.end());
    std::string brackets;
    for (const std::uint64_t extent : entry.extents) {
      if (layout.bytes) layout.bytes = llvm::SaturatingMultiply(*layout.bytes, extent);
      brackets += extent ? text("[{0}]", extent) : "[]";
    }
    if (type.extents.size() > limits::record_depth) table_.note_damage("an array nests too deep");
    if (!entry.name.empty()) {
      type.spelling = entry.name;
    } else if (entry.language == WrittenIn::Rust && !entry.extents.empty()) {
      type.spelling = text("[{0}; {1}]", type.spelling, entry.extents.front());
    } else {
      type.spelling.insert(std::min(type.spelling.find('['), type.spelling.size()), brackets);
    }
    return layout;
  }

  Layout alias(const TypeEntry& entry) {
    Layout layout = layout_of(entry.target);
    if (entry.kind == Kind::Qualifier) {
      if (!entry.name.empty()) layout.type.spelling.insert(0, entry.name + " ");
      return layout;
    }
    layout.type.spelling = entry.name;
    const TypeId untagged = std::exchange(layout.untagged, void_type);
    if (untagged == void_type || entry.name.empty()) return layout;
    layout.type.canonical = entry.name;
    if (entry.align) layout.align = entry.align;
    if (layout.type.kind == TypeKind::Enum) {
      add_enumeration(untagged, layout.type);
    } else {
      name_record(layout, untagged, entry.language);
    }
    return layout;
  }

  Layout aggregate(TypeId id, const TypeEntry& entry) {
    if (!entry.size) return scalar(entry, TypeKind::Other, entry.name_with_tag());
    Layout layout = scalar(entry, entry.kind == Kind::Union ? TypeKind::Union : TypeKind::Struct,
                           entry.name_with_tag());
    if (entry.size > limits::record_bytes) return layout;
    layout.align = 1;
    bool is_packed = false;
    const std::vector<MemberEntry> members = table_.members(id);
    layout.members.reserve(members.size());
    for (const MemberEntry& member : members) {
      const Layout& inner = layout_of(member.type);
      if (is_wrapper(entry.name) && inner.bytes == entry.size && entry.size > 0) {
        Layout value = inner;
        value.type.spelling = entry.name;
        return value;
      }
      layout.member_count += 1 + inner.member_count;
      layout.record_depth = std::max(layout.record_depth, inner.record_depth + 1);
      if (layout.member_count > limits::members_per_record ||
          layout.record_depth > limits::record_depth) {
        table_.note_damage(
            text("'{0}' is past the limit on members or depth", entry.name_with_tag()));
        return {};
      }
      // Clang and BTF may describe unnamed bit-fields, which are padding.
      if (member.name.empty() && !member.is_base && !inner.type.is_aggregate() && inner.bytes) {
        continue;
      }
      const Member& added = layout.members.emplace_back(member_of(member, inner, entry));
      layout.align = std::max(layout.align, added.align);
      is_packed |= !added.is_bit_field && added.bit_offset / 8 % added.align != 0;
    }
    if (!entry.align && (is_packed || *entry.size % layout.align != 0)) pack(layout);
    if (entry.align) layout.align = entry.align;
    end_bases_early(layout.members);
    mark_padding(layout.members);
    if (entry.name.empty()) {
      layout.untagged = id;
    } else {
      name_record(layout, id, entry.language);
    }
    return layout;
  }

  Member member_of(const MemberEntry& entry, const Layout& inner, const TypeEntry& parent) {
    Member member{.name = entry.is_base ? bare_name(inner.type.canonical) : entry.name.str(),
                  .bit_offset = entry.bit_offset.value_or(0),
                  .bit_size = entry.bit_width ? entry.bit_width : inner.bytes.value_or(0) * 8,
                  .align = llvm::isPowerOf2_64(entry.align) ? entry.align : inner.align,
                  .is_bit_field = entry.bit_width != 0,
                  .is_base = entry.is_base,
                  .type = inner.type,
                  .members = inner.members,
                  .location = entry.location};
    const RecordPtr& record = inner.type.record;
    // -fms-extensions lets a tagged struct be an anonymous member.
    if (member.name.empty() && record)
      member.members = std::exchange(member.type.record, {})->members;
    if (entry.is_base && record && record->members.empty()) member.bit_size = 0;

    const bool fits = llvm::SaturatingAdd(member.bit_offset, member.bit_size) <= *parent.size * 8;
    // Rust's unsized types, and C++'s empty members, do overhang.
    if (!fits && parent.language == WrittenIn::C) {
      table_.note_damage(text("'{0}' lies outside '{1}'", member.name, parent.name_with_tag()));
    }
    if (!fits || !entry.bit_offset || !inner.bytes) {
      return {.name = member.name,
              .bit_offset = std::min(member.bit_offset, *parent.size * 8),
              .type = {.spelling = inner.type.spelling, .canonical = inner.type.canonical},
              .location = entry.location};
    }
    shift(member.members, member.bit_offset);
    return member;
  }

  /// No file says that a record is packed. Where its offsets or size show that it is, this takes
  /// the largest #pragma pack that would give them.
  static void pack(Layout& layout) {
    std::uint64_t limit = std::min(layout.align, largest_alignment_of(*layout.bytes));
    for (const Member& member : layout.members) {
      const std::uint64_t possible = largest_alignment_of(member.bit_offset / 8);
      if (!member.is_bit_field && possible < member.align) limit = std::min(limit, possible);
    }
    for (Member& member : layout.members) member.align = std::min(member.align, limit);
    layout.align = limit;
  }

  /// C++ may put members into the tail padding of a base.
  static void end_bases_early(std::vector<Member>& members) {
    for (std::size_t i = 0; i + 1 < members.size(); ++i) {
      const std::uint64_t next = members[i + 1].bit_offset;
      Member& base = members[i];
      if (base.is_base && next > base.bit_offset && next < base.bit_end()) {
        base.bit_size = next - base.bit_offset;
      }
    }
  }

  /// Moves the layout's members into a record that is called as its canonical type is.
  void name_record(Layout& layout, TypeId id, WrittenIn language) {
    Record record{.name = layout.type.canonical,
                  .is_union = layout.type.kind == TypeKind::Union,
                  .is_template_instance = StringRef(layout.type.canonical).contains('<'),
                  .size = layout.bytes.value_or(0),
                  .align = layout.align,
                  .members = std::exchange(layout.members, {}),
                  .location = table_.location(id),
                  .language = language};
    if (parts_) record.passing = passing_of(record, table_.entry(id));
    layout.member_count = 0;
    RecordPtr& known = builder_.records_[llvm::hash_combine(record.name, record.location.file(),
                                                            record.size, hash_of(record.members))];
    if (!known) {
      if (record.location.line == 0 && language == WrittenIn::C) {
        layout.type.canonical = record.name = builder_.distinct_name(record.name, record.location);
      }
      known = std::make_shared<const Record>(std::move(record));
      builder_.unit_at(known->location).records.push_back(known);
    }
    layout.type.record = known;
  }

  void add_enumeration(TypeId id, const Type& type) {
    if (!added_enumerations_.insert(id).second || type.element_bits == 0) return;
    const std::vector<EnumeratorEntry> enumerators = table_.enumerators(id);
    if (enumerators.empty()) return;
    const Location location = table_.location(id);
    const std::string name = type.canonical == "enum (unnamed)"
                                 ? text("enum {{{0}}", enumerators.front().name)
                                 : type.canonical;
    llvm::hash_code hash = llvm::hash_combine(name, location.file(), type.element_bits);
    for (const auto& [own_name, value] : enumerators) {
      hash = llvm::hash_combine(hash, own_name, static_cast<std::uint64_t>(value));
    }
    if (!builder_.enumerations_.insert(hash).second) return;

    Unit& unit = builder_.unit_at(location);
    const std::string distinct = builder_.distinct_name(name, location);
    unit.enumerations.push_back(
        {.name = distinct, .size = type.element_bits / 8, .location = location});
    // Outside C two enumerations may well have enumerators of one name.
    const bool is_scoped = table_.entry(id).language != WrittenIn::C && name == type.canonical;
    for (const auto& [own_name, value] : enumerators) {
      const bool is_int = value == static_cast<std::int32_t>(value);
      unit.constants.push_back(
          {.name = builder_.distinct_name(is_scoped ? name + "::" + own_name.str() : own_name.str(),
                                          location),
           .value = value,
           .type = is_int ? "int" : name,
           .bits = is_int ? 32 : static_cast<std::uint32_t>(type.element_bits),
           .is_enumerator = true,
           .enumeration = distinct,
           .definition = to_decimal(value),
           .location = location});
    }
  }

  UnitBuilder& builder_;
  TypeTable& table_;
  /// Its values stay in place as it grows, which layout_of's callers rely on.
  std::unordered_map<TypeId, Layout> layouts_;
  llvm::DenseSet<TypeId> added_enumerations_;
  /// Set once describe() has been called.
  std::optional<PartBuilder> parts_;
  unsigned depth_ = 0;
};

void UnitBuilder::add(TypeTable& table, llvm::ArrayRef<TypeId> roots) {
  Conversion(*this, table).add(roots);
}

void UnitBuilder::add_reached(TypeTable& table, llvm::function_ref<void(Describe)> use) {
  Conversion conversion(*this, table);
  use([&](TypeId id) { return conversion.describe(id); });
}

Unit& UnitBuilder::unit_at(const Location& location) {
  const auto [entry, is_new] = units_.try_emplace(location.file());
  if (is_new) entry->second.header = location.file();
  return entry->second;
}

std::string UnitBuilder::distinct_name(std::string name, const Location& location) {
  const unsigned count = ++name_counts_[llvm::hash_combine(name, location.file())];
  if (count > 1) name += "___" + std::to_string(count);
  return name;
}

llvm::StringSet<> UnitBuilder::record_names() const {
  llvm::StringSet<> names;
  for (const auto& [hash, record] : records_) names.insert(record->name);
  return names;
}

std::vector<Unit> UnitBuilder::take_units() {
  std::vector<Unit> units;
  for (auto& [name, unit] : std::exchange(units_, {})) {
    llvm::stable_sort(unit.records, [](const RecordPtr& a, const RecordPtr& b) {
      return a->location.line < b->location.line;
    });
    units.push_back(std::move(unit));
  }
  return units;
}

}  // namespace abiparity
