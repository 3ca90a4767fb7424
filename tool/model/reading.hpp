// A header can mean several things on one ABI, by choices that the flags of a run leave open: the
// size of time, the compiler, an option. The main reading is GCC's, with nothing more defined. Any
// other is a set of choices. compare/readings.hpp runs a command's rules on each.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace abiparity {

struct Choice {
  enum class Kind : std::uint8_t {
    /// Another command of the compile database. `name` has the flags that set it apart.
    Command,
    /// `__KERNEL__` and its kin. What only this branch declares is never shared.
    Kernel,
    /// A width or an architecture, which a build may define on one side alone.
    Side,
    /// Any other undefined name. Both sides are taken to be built with it.
    Option,
    /// `value` is the number of bits in time_t and off_t.
    Time,
    /// `value` is one of the three below.
    Compiler,
  };
  static constexpr const char* gcc = "GCC";
  static constexpr const char* later_gcc = "GCC 15";
  static constexpr const char* clang = "Clang";

  Kind kind = Kind::Option;
  std::string name;
  std::string value;

  static Choice time(std::string bits) { return {Kind::Time, "_TIME_BITS", std::move(bits)}; }
  static Choice compiler(std::string which) {
    return {Kind::Compiler, "__GNUC__", std::move(which)};
  }

  bool may_part_sides() const { return kind == Kind::Kernel || kind == Kind::Side; }
  auto operator<=>(const Choice&) const = default;
};

/// Sorted, with no name twice. Empty for the main reading.
using Choices = std::vector<Choice>;

bool has_kind(const Choices& reading, Choice::Kind kind);

/// The one to name, of a reading that is not the main one: one that may part the sides, else the
/// last.
const Choice& choice_to_blame(const Choices& reading);

/// The choices of both. Where they have one name, that of `more`.
Choices joined(Choices reading, const Choices& more);

/// "-DTRACE and a 64-bit time_t", as it follows the word "with".
std::string describe(const Choices& reading);

}  // namespace abiparity
