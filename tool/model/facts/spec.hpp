// What can be found about the claims of a spec, a waiving comment or a baseline.

#pragma once

#include <variant>

#include "model/claims.hpp"
#include "model/finding.hpp"

namespace abiparity {
namespace fact {

/// The copy is on the left, and the original on the right.
struct TwinMismatch {
  enum class Aspect : std::uint8_t {
    RecordSize,
    /// The spec renames a member that the copy does not have.
    UnknownRename,
    OnlyInCopy,
    OnlyInOriginal,
    Place,
    Kind,
    Width,
    Extents,
    Sign,
  };
  Aspect aspect = Aspect::Place;
  Location claim;
  /// OnlyInCopy: the name that the original lacks.
  std::string wanted;
  /// Place: counted from the start of whatever holds the member.
  Both<BitRange> places;
  /// A 64-bit member that the copy aligns to 8 and the original to 4, if there is one.
  std::string overaligned;
};

/// No header declares one of a twin's records.
struct TwinUndeclared {
  std::string record;
  bool is_copy = false;
};

/// No pair has a twin's ABIs.
struct TwinWithoutPair {
  Both<std::string> abis;
};

struct RoleWidth {
  Role role = Role::Address;
  bool on_left = false;
  /// The part of the member that is no 64-bit word.
  std::string type;
  std::uint64_t bits = 0;
};

struct RoleAlignment {
  bool on_left = false;
  std::uint64_t bit_offset = 0;
  std::uint64_t record_align = 1;
};

struct RoleUnmatched {
  Role role = Role::Address;
};

struct StaleWaiver {
  RuleId rule{};
  /// The subject or file that a spec's waiver names; empty for a comment.
  std::string target;
  /// The rule and subject of the finding that it was probably meant for.
  std::optional<std::pair<RuleId, std::string>> nearest;
};

struct InvalidWaiver {
  enum class Flaw : std::uint8_t { Syntax, UnknownRule, NoReason, FitsSeveral };
  Flaw flaw = Flaw::Syntax;
  /// As the comment spells it.
  std::string rule;
};

struct StaleBaseline {
  std::string rule;
  std::string file;
};

}  // namespace fact

using SpecFacts = std::variant<fact::TwinMismatch, fact::TwinUndeclared, fact::TwinWithoutPair,
                               fact::RoleWidth, fact::RoleAlignment, fact::RoleUnmatched,
                               fact::StaleWaiver, fact::InvalidWaiver, fact::StaleBaseline>;

FactsPtr facts_of(SpecFacts facts);

}  // namespace abiparity
