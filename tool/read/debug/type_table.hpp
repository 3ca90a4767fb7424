// DWARF and BTF both describe types as numbered entries that refer to each other. This is the view
// that the two have in common, so that unit_builder.hpp makes the model from either in one way.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/constant.hpp"
#include "model/record.hpp"

namespace abiparity {

using TypeId = std::uint32_t;
inline constexpr TypeId void_type = 0;

struct TypeEntry {
  enum class Kind : std::uint8_t {
    Integer,
    Float,
    Pointer,
    Array,
    Struct,
    Union,
    Enum,
    Typedef,
    /// const, volatile and their kin. The name is the keyword, or empty.
    Qualifier,
    /// A type whose inside no C code shares: a function, a vector, a Go slice, a Rust enum.
    Other,
  };
  Kind kind = Kind::Other;
  /// With its package or namespace, and without "struct". Empty if it has none.
  std::string name;
  /// In bytes. Absent for a record that is only declared.
  std::optional<std::uint64_t> size;
  /// In bytes; 0 unless the file states it.
  std::uint64_t align = 0;
  bool is_signed = false;
  bool is_complex = false;
  /// What a pointer, an array, a typedef or a qualifier is made from.
  TypeId target = void_type;
  std::vector<std::uint64_t> extents;
  WrittenIn language = WrittenIn::C;
  /// The rest is told only by a table that has parts().
  bool is_function = false;
  bool is_reference = false;
  /// Its name is that of a typedef.
  bool is_untagged = false;
  /// Unknown where only its members can make it Address.
  Passing passing = Passing::Unknown;

  /// For a record or an enumeration: "struct x" in C, "space::x" elsewhere.
  std::string name_with_tag() const {
    if ((language != WrittenIn::C || is_untagged) && !name.empty()) return name;
    const char* keyword = kind == Kind::Enum ? "enum " : kind == Kind::Union ? "union " : "struct ";
    return keyword + (name.empty() ? "(unnamed)" : name);
  }
};

/// A function's result and then its parameters, or a template instance's arguments.
struct PartEntries {
  std::vector<TypeId> types;
  bool has_this = false;
  bool is_variadic = false;
  /// Empty for the usual one.
  llvm::StringRef convention;
};

struct MemberEntry {
  llvm::StringRef name;
  TypeId type = void_type;
  /// From the start of the record that holds it directly. Absent for a virtual base.
  std::optional<std::uint64_t> bit_offset;
  /// 0 unless it is a bit-field.
  std::uint64_t bit_width = 0;
  std::uint64_t align = 0;
  bool is_base = false;
  Location location;
};

struct EnumeratorEntry {
  llvm::StringRef name;
  Value value = 0;
};

/// Answers every question, also about a damaged file: it then notes the damage and gives an
/// empty answer, and whoever asked must throw away what was made from it.
class TypeTable {
 public:
  virtual ~TypeTable() = default;

  /// None of these takes void_type.
  virtual TypeEntry entry(TypeId id) = 0;
  virtual Location location(TypeId id) = 0;
  virtual std::vector<MemberEntry> members(TypeId record) = 0;
  virtual std::vector<EnumeratorEntry> enumerators(TypeId enumeration) = 0;
  virtual PartEntries parts(TypeId /*id*/) { return {}; }

  void note_damage(std::string what) {
    if (damage_.empty()) damage_ = std::move(what);
  }
  /// The first damage that was met, or empty.
  const std::string& damage() const { return damage_; }

 private:
  std::string damage_;
};

}  // namespace abiparity
