// What `check` can find about a record or an enum. The members and their numbers stand in the
// Occurrence; a struct here says what is wrong with them, and holds what a rule had to work out.

#pragma once

#include <variant>

#include "model/finding.hpp"

namespace abiparity {
namespace fact {

/// Only one side has the member, record, constant or header.
struct OneSided {
  bool on_left = false;
};

struct MemberShape {
  enum class Aspect : std::uint8_t { Width, Kind, ArrayLength };
  enum class Harm : std::uint8_t {
    Misread,
    /// It is padding and moves nothing, but part of it is a hole on the other side.
    PaddingFacesHole,
    None,
  };
  Aspect aspect = Aspect::Width;
  Harm harm = Harm::Misread;
};

/// A member's type is someone else's record, which has this fault.
struct ForeignMember {
  std::shared_ptr<const Finding> fault;
};

/// A member lies at two offsets because it has two alignments.
struct MemberAlignment {
  std::uint64_t missing_bytes = 0;
  /// The record repeats a 32-bit layout, so the kernel's side is the one to mend.
  bool in_twin = false;
};

struct BitFieldStart {};

/// A member has moved, or the record has two sizes, and no other rule says why.
struct UnexplainedMove {};
struct UnexplainedSize {};
struct UnexplainedStride {};

/// A record, or an aggregate inside it, is padded to two sizes.
struct TailPadding {
  Both<std::uint64_t> bits;
  Both<std::uint64_t> align;
  /// The member that sets the alignment; null if an attribute does.
  const Member* most_aligned = nullptr;
  /// Null for a union.
  const Member* last = nullptr;
  /// What to add to a struct, or the size to give a union.
  std::uint64_t missing_bytes = 0;
  bool in_twin = false;
};

/// The member differs, and passes only because its name reads like padding.
struct DoubtfulPadding {};

struct WordOrder {};

/// A word of two widths has equal room on both sides.
struct PaddedWord {
  bool in_union = false;
  bool in_low_half = false;
};

struct RecordAlignment {};

/// A hole after the member.
struct ImplicitPadding {
  bool on_left = false;
  std::uint64_t bits = 0;
};

struct EnumSize {
  Both<std::uint64_t> bytes;
};

}  // namespace fact

using LayoutFacts = std::variant<fact::OneSided, fact::MemberShape, fact::ForeignMember,
                                 fact::MemberAlignment, fact::BitFieldStart, fact::UnexplainedMove,
                                 fact::UnexplainedSize, fact::UnexplainedStride, fact::TailPadding,
                                 fact::WordOrder, fact::PaddedWord, fact::RecordAlignment,
                                 fact::ImplicitPadding, fact::EnumSize, fact::DoubtfulPadding>;

FactsPtr facts_of(LayoutFacts facts);

}  // namespace abiparity
