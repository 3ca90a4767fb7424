// Cuts two layouts of a record into rows and cells, for the HTML report to draw.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

inline constexpr std::uint64_t map_row_bits = 64;

/// A member or a hole of one layout, and how it compares with the other.
struct MapPart {
  enum class Kind : std::uint8_t { Same, Moved, Changed, Hole };

  Kind kind = Kind::Same;
  /// A Field::path and its type; both empty for a hole.
  std::string name;
  std::string type;
  BitRange range;
  /// The same for the member on both sides.
  std::string key;
};

/// The piece of a part that lies in one row.
struct MapCell {
  MapPart part;
  BitRange shown;
  bool diverges = false;
};

struct MapRow {
  /// More than map_row_bits where each side holds one part throughout, or where it is left out.
  BitRange range;
  bool left_out = false;
  std::array<std::vector<MapCell>, 2> sides;
};

/// Two layouts of a record, row by row.
struct ByteMap {
  std::vector<MapRow> rows;
  /// The first bit of the first member or hole that is not alike on both sides.
  std::optional<std::uint64_t> divergence;
  /// The first member that is not; empty if only holes differ.
  std::string diverging_member;
  /// Every member keeps its place, so what is marked is the one that the finding names.
  bool differs_within = false;
  /// Members that take no room, such as a flexible array.
  std::array<std::vector<MapPart>, 2> empty_parts;
};

/// Of a union's members it shows `member` and those that differ, and the others where they reach
/// further. A long record keeps the rows around `member`, around what differs, and at its end.
ByteMap byte_map(const Both<RecordPtr>& layouts, const std::string& member);

}  // namespace abiparity
