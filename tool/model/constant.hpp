// Named integers as one side evaluates them: macros, enumerators and ioctl numbers.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// Holds every int64_t and every uint64_t.
using Value = __int128;

/// "0x800cb701", "-0x1".
std::string to_hex(Value value);
std::string to_decimal(Value value);

enum class Validity : std::uint8_t {
  Valid,
  /// Shifts past the width of its type, as `1UL << 40` does where long has 32 bits.
  Overflows,
  /// It uses a name or a type that this header does not define.
  Unresolved,
};

/// What a spec says that a constant is, whatever its name.
enum class ConstantRole : std::uint8_t { Unstated, Value, EndMarker, Architectural };

/// An integer macro, an enumerator, or a C++ constexpr integer.
struct Constant {
  std::string name;
  Value value = 0;
  Validity validity = Validity::Valid;
  /// "unsigned long", and its width.
  std::string type;
  std::uint32_t bits = 0;
  bool is_ioctl = false;
  bool is_enumerator = false;
  /// "enum x"; for an enum without a name, "enum {FIRST_ENUMERATOR}".
  std::string enumeration;
  /// The source text of the value. For an enumerator without one, "PREVIOUS + 1".
  std::string definition;
  /// The types that the value measures with sizeof or offsetof. An ioctl's argument comes first.
  std::vector<Type> measures;
  Location location;
  /// For an ioctl that is a function-like macro, what it was given: "(1)".
  std::string arguments;
  /// For one that is unresolved, the first thing that it lacks: "HZ", "struct job". May be empty.
  std::string missing;
  /// It has its value only through abi-specs/known_macros.h, or a header that its own does not
  /// include. Generated code cannot name it.
  bool uses_known_macros = false;
  ConstantRole role = ConstantRole::Unstated;
};

/// Whether the two are written alike, spaces aside.
bool same_definition(const Constant& one, const Constant& other);

struct Enumeration {
  std::string name;
  std::uint64_t size = 0;
  Location location;
};

}  // namespace abiparity
