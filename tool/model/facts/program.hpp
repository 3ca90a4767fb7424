// What `audit` finds in a program: an expression that is right where `long` has 64 bits, and
// wrong where it has 32.

#pragma once

#include <optional>
#include <string>

#include "model/claims.hpp"
#include "model/finding.hpp"

namespace abiparity {

struct ProgramFault {
  enum class Kind : std::uint8_t {
    /// A shared member's value is converted to `type`: by assignment or the like, by a cast, by
    /// being added into a variable, or by a printf conversion.
    Narrowed,
    NarrowedByCast,
    NarrowedInSum,
    NarrowedByFormat,
    /// A pointer becomes 64 bits directly, or by way of the signed `type`.
    PointerWidened,
    PointerWidenedAsSigned,
    /// A shift in `type` is widened. Its count may reach that type's width, or always does.
    ShiftMayOverflow,
    ShiftOverflows,
    /// A complement in `type` is widened with zeros, and then masks or is stored in a member.
    ComplementMasks,
    ComplementStored,
    /// 64-bit words are read as `type`: as numbers, or as a bitmap.
    WordsAsLongs,
    BitmapAsLongs,
    /// A word that the kernel may be writing is loaded in two halves: plainly, or by an atomic
    /// operation for which this processor has no instruction.
    PlainLoad,
    EmulatedAtomicLoad,
    /// syscall() is given a 64-bit `type`: the call takes its low half, or finds it or the
    /// arguments after it in the wrong registers.
    SystemCallCuts,
    SystemCallShifts,
    /// syscall() is given the address of a `type` whose time or size is wider, or narrower, than
    /// that which the call takes.
    SystemCallReadsLess,
    SystemCallReadsMore,
  };
  Kind kind = Kind::Narrowed;
  /// The source text, on one line.
  std::string expression;
  /// "unsigned long", "size_t", "%lx".
  std::string type;
  /// The shared member that is involved, if one is.
  std::string record;
  std::string member;
  std::optional<Role> role;
  /// A spec says that the kernel writes it while the program runs.
  bool is_live = false;
  /// The value is a difference, or was masked or checked with a number that is not known.
  bool may_fit = false;
  /// "futex"; empty where the system call's name is not known.
  std::string call;
};

FactsPtr facts_of(ProgramFault facts);

}  // namespace abiparity
