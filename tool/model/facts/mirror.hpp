// What `mirror` finds about a program's copy of a record. The Occurrence holds the copy on its
// left and the original on its right, and the two members where the fault is about members.

#pragma once

#include <string>

#include "model/finding.hpp"

namespace abiparity {

struct MirrorFault {
  enum class Kind : std::uint8_t {
    Offset,
    Width,
    ElementWidth,
    /// One is floating-point, and the other is not.
    Representation,
    Size,
    /// Two widths, or two ways to cut an array into words, that agree only on small values or in
    /// one byte order.
    WidthByLuck,
    WordsByLuck,
    /// A Rust struct that lacks #[repr(C)], and happens to be laid out as C would.
    OrderByLuck,
    /// The original has a member where the copy has a hole.
    Missing,
    Sign,
    /// The record carries its size, and the copy is shorter or longer by whole members.
    OtherVersion,
    /// The same, where that size may as well be another thing's.
    PerhapsOtherVersion,
    /// It differs from the original, but is true to the record that `other` names.
    CopiesVariant,
    CopiesLibrary,
    /// It has the original's name, but shows no other sign of being its copy.
    Namesake,
    LibraryNamesake,
    /// It fits the original as the kernel has it, and not as its own ABI has it. That one is the
    /// Occurrence's right side, and `other` names the kernel's ABI.
    FitsKernelOnly,
  };
  /// Why a member lies elsewhere, or the record has another size.
  enum class Cause : std::uint8_t {
    Padding,
    Packing,
    /// `other` names the member that only one side has.
    MissingMember,
    ExtraMember,
    Order,
    /// Rust orders the fields of a struct that lacks #[repr(C)].
    RustOrder,
    /// Go pads a struct that ends in a field without size.
    GoEmptyTail,
  };
  Kind kind = Kind::Offset;
  Cause cause = Cause::Padding;
  std::string other;
  /// Where the original differs between the program's ABI and the kernel's, and this fault is one
  /// only against the kernel's: which of the two the copy fits.
  enum class Fit : std::uint8_t { OneLayout, OwnAbi, Neither };
  Fit fit = Fit::OneLayout;
};

FactsPtr facts_of(MirrorFault facts);

}  // namespace abiparity
