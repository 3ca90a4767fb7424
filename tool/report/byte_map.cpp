#include "report/byte_map.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/layout.hpp"
#include "report/row_keys.hpp"

namespace abiparity {
namespace {

using Kind = MapPart::Kind;
using Parts = std::vector<MapPart>;

constexpr std::size_t whole_map_rows = 20;
constexpr std::size_t most_changed_rows = 12;

std::uint64_t width(BitRange range) { return range.end - range.begin; }

Parts parts_of(const Record* record, bool has_go) {
  Parts parts;
  if (!record) return parts;
  for (const BitRange& hole : holes(*record)) parts.push_back({.kind = Kind::Hole, .range = hole});
  // An array of unnamed structs goes last, and so fills in behind its first element's members.
  Parts arrays;
  for (const Field& field : flatten(*record)) {
    const Member& member = *field.member;
    if (!field.is_leaf() && !member.type.is_array()) continue;
    MapPart part{Kind::Same,
                 field.path,
                 member.type.spelling,
                 {member.bit_offset, member.bit_end()},
                 row_key(field, has_go)};
    // The members of a flexible array's element lie beyond the record.
    if (part.range.end > record->size * 8) continue;
    (field.is_leaf() ? parts : arrays).push_back(std::move(part));
  }
  llvm::append_range(parts, llvm::reverse(arrays));
  return parts;
}

/// Sets each member's kind, and gives the parts that the other side does not have alike.
Parts compare(Parts& parts, const Parts& others) {
  llvm::StringMap<BitRange> members;
  std::map<std::uint64_t, std::uint64_t> gaps;
  for (const MapPart& other : others) {
    if (other.kind == Kind::Hole) gaps.emplace(other.range.begin, other.range.end);
    if (other.kind != Kind::Hole) members[other.key] = other.range;
  }
  Parts differing;
  for (MapPart& part : parts) {
    if (part.kind == Kind::Hole) {
      const auto gap = gaps.find(part.range.begin);
      const std::uint64_t alike_to = gap == gaps.end() ? part.range.begin : gap->second;
      if (alike_to < part.range.end) {
        differing.push_back({.kind = Kind::Hole, .range = {alike_to, part.range.end}});
      }
      continue;
    }
    const auto other = members.find(part.key);
    if (other != members.end() && other->second == part.range) continue;
    const bool moved = other != members.end() && width(other->second) == width(part.range);
    part.kind = moved ? Kind::Moved : Kind::Changed;
    differing.push_back(part);
  }
  return differing;
}

/// Cells by their first bit. No two overlap.
using Strip = std::map<std::uint64_t, MapCell>;

/// Gives the part those of its bits that are still free.
void paint(const MapPart& part, Strip& strip) {
  std::uint64_t at = part.range.begin;
  auto next = strip.upper_bound(at);
  if (next != strip.begin()) at = std::max(at, std::prev(next)->second.shown.end);
  while (at < part.range.end) {
    const bool is_last = next == strip.end() || next->first >= part.range.end;
    const std::uint64_t end = is_last ? part.range.end : next->first;
    if (at < end) strip.emplace(at, MapCell{part, {at, end}});
    if (is_last) break;
    at = (next++)->second.shown.end;
  }
}

Strip strip_of(Parts parts, const std::string& member) {
  std::ranges::stable_sort(parts, {}, [&](const MapPart& part) {
    return std::tuple(part.kind != Kind::Hole, part.name != member, part.kind == Kind::Same);
  });
  Strip strip;
  for (const MapPart& part : parts) paint(part, strip);
  return strip;
}

std::vector<MapCell> cells_in(const Strip& strip, BitRange row,
                              std::optional<std::uint64_t> divergence) {
  std::vector<MapCell> cells;
  auto next = strip.upper_bound(row.begin);
  if (next != strip.begin()) --next;
  for (; next != strip.end() && next->first < row.end; ++next) {
    MapCell cell = next->second;
    cell.shown = {std::max(cell.shown.begin, row.begin), std::min(cell.shown.end, row.end)};
    if (cell.shown.begin >= cell.shown.end) continue;
    cell.diverges = divergence && cell.shown.begin <= *divergence && *divergence < cell.shown.end;
    cells.push_back(std::move(cell));
  }
  return cells;
}

/// A row for each 64 bits in which a cell starts or ends, and one for each stretch between those.
std::vector<MapRow> rows_of(const std::array<Strip, 2>& strips,
                            std::optional<std::uint64_t> divergence) {
  std::set<std::uint64_t> starts;
  for (const Strip& strip : strips) {
    for (const auto& [begin, cell] : strip) {
      for (const std::uint64_t edge : {begin, cell.shown.end}) {
        starts.insert(edge / map_row_bits * map_row_bits);
        starts.insert((edge + map_row_bits - 1) / map_row_bits * map_row_bits);
      }
    }
  }
  std::vector<MapRow> rows;
  if (starts.empty()) return rows;
  for (const auto [begin, end] : llvm::zip(starts, llvm::drop_begin(starts))) {
    const BitRange range{begin, end};
    rows.push_back({.range = range,
                    .sides = {cells_in(strips[0], range, divergence),
                              cells_in(strips[1], range, divergence)}});
  }
  return rows;
}

std::vector<MapRow> abridged(std::vector<MapRow> rows, const std::string& member) {
  if (rows.size() <= whole_map_rows) return rows;
  std::vector<bool> kept(rows.size());
  std::size_t changed = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto holds = [&](auto test) {
      return llvm::any_of(rows[i].sides[0], test) || llvm::any_of(rows[i].sides[1], test);
    };
    const bool stands_out =
        holds([&](const MapCell& cell) {
          return cell.diverges || (!member.empty() && cell.part.name == member &&
                                   cell.shown.begin == cell.part.range.begin);
        }) ||
        (holds([](const MapCell& cell) { return cell.part.kind == Kind::Changed; }) &&
         ++changed <= most_changed_rows);
    if (!stands_out && i + 1 < rows.size()) continue;
    for (std::size_t near = i - std::min<std::size_t>(i, 2); near < std::min(i + 3, rows.size());) {
      kept[near++] = true;
    }
  }
  std::vector<MapRow> shown;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // The last row is kept, so there is a next one here.
    const bool continues = !shown.empty() && shown.back().left_out;
    if (kept[i] || (!continues && kept[i + 1])) {
      shown.push_back(std::move(rows[i]));
    } else if (continues) {
      shown.back().range.end = rows[i].range.end;
    } else {
      shown.push_back({.range = rows[i].range, .left_out = true});
    }
  }
  return shown;
}

}  // namespace

ByteMap byte_map(const Both<RecordPtr>& layouts, const std::string& member) {
  const bool has_go = is_written_in_go(layouts.left.get());
  std::array<Parts, 2> parts{parts_of(layouts.left.get(), has_go),
                             parts_of(layouts.right.get(), has_go)};
  Parts differing = compare(parts[1], parts[0]);
  llvm::append_range(differing, compare(parts[0], parts[1]));
  ByteMap map{.differs_within = differing.empty() && !member.empty()};
  for (Parts& side : parts) {
    for (MapPart& part : side) {
      const auto [outer, inner] = llvm::StringRef(member).split(part.name);
      const bool is_named = part.kind != Kind::Hole && outer.empty() &&
                            (inner.empty() || inner.starts_with(".") || inner.starts_with("["));
      if (!map.differs_within || !(is_named || part.name.starts_with(member + "."))) continue;
      part.kind = Kind::Changed;
      differing.push_back(part);
    }
  }
  std::ranges::stable_sort(differing, {}, [&](const MapPart& part) {
    return std::pair(part.range.begin, part.name != member);
  });

  if (!differing.empty()) map.divergence = differing.front().range.begin;
  const auto first_member =
      llvm::find_if(differing, [](const MapPart& part) { return part.kind != Kind::Hole; });
  if (first_member != differing.end()) map.diverging_member = first_member->name;
  for (auto [all, empty] : llvm::zip_equal(parts, map.empty_parts)) {
    llvm::copy_if(all, std::back_inserter(empty),
                  [](const MapPart& part) { return width(part.range) == 0; });
  }
  map.rows = abridged(
      rows_of({strip_of(parts[0], member), strip_of(parts[1], member)}, map.divergence), member);
  return map;
}

}  // namespace abiparity
