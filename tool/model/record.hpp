// Structs, unions and classes with their layouts, as one side's compiler places them.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/location.hpp"

namespace abiparity {

struct Type;
using TypePtr = std::shared_ptr<const Type>;
struct Record;
using RecordPtr = std::shared_ptr<const Record>;

enum class TypeKind : std::uint8_t { Integer, Enum, Float, Pointer, Struct, Union, Other };

/// As a typedef such as __be32 states it.
enum class ByteOrder : std::uint8_t { Native, Little, Big };

/// A member's or an ioctl argument's type. All but `spelling` and `extents` describe the element,
/// if it is an array.
struct Type {
  /// As written: "__u64", "unsigned long[4]".
  std::string spelling;
  /// With typedefs resolved: "unsigned long long".
  std::string canonical;
  TypeKind kind = TypeKind::Other;
  bool is_signed = false;
  std::uint64_t element_bits = 0;
  /// Outermost first. `[]` and `[0]` both count 0.
  std::vector<std::uint64_t> extents;
  /// Set for a struct or union that has a name. One without has its members in Member::members.
  RecordPtr record;
  /// For a pointer, that of what it points to.
  ByteOrder byte_order = ByteOrder::Native;
  /// For a function or a pointer to one, how its result and arguments are passed: "i32(ptr,f64)".
  std::string signature;
  /// It or a part of it is const, or volatile. Only generated code needs these.
  bool is_const = false;
  bool is_volatile = false;
  /// What it leads to: a pointer's target; a function's result and then its parameters; the types
  /// that a template instance was given. They are read only along with symbols. A named record
  /// among them has no `record` and no size, since it may lead back here: look its name up.
  std::vector<TypePtr> parts;

  bool is_function() const { return kind == TypeKind::Other && !signature.empty(); }
  bool is_array() const { return !extents.empty(); }
  bool is_flexible() const { return is_array() && extents.front() == 0; }
  bool is_aggregate() const { return kind == TypeKind::Struct || kind == TypeKind::Union; }
  std::uint64_t element_count() const;
};

/// What a member is for, as far as its name or a spec tells. See model/padding.hpp.
enum class Purpose : std::uint8_t {
  Data,
  /// Its name reads like padding, but could mean something else.
  DoubtfulPadding,
  Padding,
  /// A spec says that it holds data, or the size of its record, whatever its name.
  StatedData,
  StatedOwnSize,
};

struct Member {
  /// "" for an anonymous struct or union; the class's name for a base.
  std::string name;
  /// In memory order, from the start of the named record.
  std::uint64_t bit_offset = 0;
  std::uint64_t bit_size = 0;
  /// In bytes, with attributes and packing applied.
  std::uint64_t align = 1;
  bool is_bit_field = false;
  bool is_base = false;
  Type type;
  /// Of an anonymous member, or of one whose type has no name (its first element, if an array).
  std::vector<Member> members;
  /// Of the name.
  Location location;
  /// Byte offsets in the file: the declaration's first token, which `int a, b;` share, and the
  /// closing brace of a type without a name.
  std::uint32_t declaration_offset = 0;
  std::uint32_t closing_brace_offset = 0;
  Purpose purpose = Purpose::Data;
  /// A macro has its name, as sa_handler has, so code cannot simply write that name.
  bool is_shadowed = false;

  bool is_padding() const {
    return purpose == Purpose::Padding || purpose == Purpose::DoubtfulPadding;
  }
  std::uint64_t bit_end() const { return bit_offset + bit_size; }
  bool is_inline_aggregate() const { return type.is_aggregate() && !type.record; }
};

struct BitRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool operator==(const BitRange&) const = default;
};

enum class WrittenIn : std::uint8_t { C, Cxx, Go, Rust };

/// How a record is passed by value. C++ passes the address of one that it cannot simply copy.
enum class Passing : std::uint8_t { Unknown, Copy, Address };

struct Record {
  /// "struct x", "union x", the typedef name of an untagged record, or the qualified C++ name.
  std::string name;
  bool is_union = false;
  bool is_template_instance = false;
  /// In bytes.
  std::uint64_t size = 0;
  std::uint64_t align = 1;
  std::vector<Member> members;
  /// Unnamed bit-fields: padding that the author wrote out.
  std::vector<BitRange> unnamed_bits;
  Location location;
  std::uint32_t closing_brace_offset = 0;
  /// Known only from debug information.
  WrittenIn language = WrittenIn::C;
  /// Read only along with symbols.
  Passing passing = Passing::Unknown;
};

/// Little for "__le32" and its kin, and Big for "__be32".
ByteOrder byte_order_named(std::string_view type);

/// "x" for "struct x" and for "space::x".
std::string bare_name(std::string_view name);

/// "x" for "struct x", as C++ calls it, and "space::x" as it is.
std::string_view without_tag(std::string_view name);

/// The member that gives an aggregate without a name its alignment; any other member itself.
const Member* most_aligned(const Member* member);

}  // namespace abiparity
