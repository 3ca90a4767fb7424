#include "report/html_drawings.hpp"

#include <llvm/ADT/StringExtras.h>

#include "model/layout.hpp"
#include "report/byte_map.hpp"
#include "report/html_text.hpp"
#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// The one that the rule's sentence follows too.
constexpr std::uint64_t traced_bit = 3;

std::string describe_bit(std::uint64_t bit) {
  return bit % 8 == 0 ? text("byte {0}", bit / 8) : text("byte {0}, bit {1}", bit / 8, bit % 8);
}

void write_cell(const MapCell& cell, const std::string& member, llvm::raw_ostream& out) {
  static constexpr const char* classes[] = {"same", "moved", "changed", "hole"};
  const MapPart& part = cell.part;
  const bool is_hole = part.kind == MapPart::Kind::Hole;
  const std::uint64_t bits = std::min(cell.shown.end - cell.shown.begin, map_row_bits);
  out << "<span class=\"" << classes[static_cast<int>(part.kind)];
  if (cell.diverges) out << " first";
  if (!is_hole && part.name == member) out << " named";
  if (bits < 8) out << " thin";
  out << "\" style=\"--bits:" << bits;
  if (const std::uint64_t at = cell.shown.begin % map_row_bits) out << ";--at:" << at;
  out << "\" title=\"" << (is_hole ? "padding" : html_escaped(part.type + " " + part.name)) << ": "
      << describe_range(part.range) << "\">";
  if (!is_hole)
    out << (cell.shown.begin == part.range.begin ? "" : "… ") << html_escaped(part.name);
  out << "</span>";
}

/// One side's array of words, as a string of bits.
struct BitmapWords {
  std::uint64_t word_bytes = 0;
  bool big_endian = false;

  /// The byte's place among the values, and so also the other way round.
  std::uint64_t rank_of(std::uint64_t byte) const {
    const std::uint64_t within = byte % word_bytes;
    return byte - within + (big_endian ? word_bytes - 1 - within : within);
  }
};

BitmapWords bitmap_words(const Field& field, const Side& side) {
  return {field.member->type.element_bits / 8, side.abi->big_endian};
}

}  // namespace

std::string draw_byte_map(const Both<RecordPtr>& layouts, const std::string& member) {
  const ByteMap map = byte_map(layouts, member);
  std::string drawing;
  llvm::raw_string_ostream out(drawing);
  out << "<b></b>";
  for (const RecordPtr& record : {layouts.left, layouts.right}) {
    out << "<small>" << (record ? count_of(record->size, "byte") : "absent");
    if (record) out << ", aligned to " << record->align;
    out << "</small>";
  }
  for (const MapRow& row : map.rows) {
    const std::uint64_t bits = row.range.end - row.range.begin;
    out << "\n<b>" << row.range.begin / 8;
    if (bits > map_row_bits && !row.left_out) out << "<br>⋮";
    out << "</b>";
    if (row.left_out) {
      out << "<small class=\"wide\">" << count_of(bits / 8, "byte") << " not drawn</small>";
      continue;
    }
    for (const std::vector<MapCell>& cells : row.sides) {
      out << "<div>";
      for (const MapCell& cell : cells) write_cell(cell, member, out);
      out << "</div>";
    }
  }
  if (!map.empty_parts[0].empty() || !map.empty_parts[1].empty()) {
    out << "<b></b>";
    for (const std::vector<MapPart>& parts : map.empty_parts) {
      out << "<small>";
      llvm::interleaveComma(parts, out, [&](const MapPart& part) {
        out << html_escaped(part.name) << " starts at " << describe_bit(part.range.begin);
      });
      out << "</small>";
    }
  }
  out << "<figcaption>";
  if (map.differs_within) {
    out << html_escaped(member) << " has the same place on both sides; what it holds differs.";
  } else if (map.divergence) {
    out << "First divergence at " << describe_bit(*map.divergence) << ": "
        << (map.diverging_member.empty() ? "padding" : html_escaped(map.diverging_member));
  } else if (layouts.left && layouts.right && layouts.left->align != layouts.right->align) {
    out << "The members keep their places, but the record's alignment differs.";
  } else {
    out << "The places agree here; the finding is about what these bytes hold, or how they are "
           "passed.";
  }
  out << "</figcaption>";
  return drawing;
}

std::string draw_bit_order(const Occurrence& occurrence) {
  const auto& [left_field, right_field] = occurrence.fields;
  if (!left_field || !right_field) return "";
  const BitmapWords left = bitmap_words(*left_field, *occurrence.sides.left);
  const BitmapWords right = bitmap_words(*right_field, *occurrence.sides.right);
  if (left.word_bytes == 0 || right.word_bytes == 0) return "";

  std::string drawing = "<b>byte</b>";
  for (const BitmapWords& side : {left, right}) {
    drawing += text("<small>{0}, in words of {1}</small>", html_escaped(left_field->path),
                    count_of(side.word_bytes, "byte"));
  }
  for (std::uint64_t byte = 0; byte < std::max(left.word_bytes, right.word_bytes); ++byte) {
    drawing += text("\n<b>+{0}</b>", byte);
    for (const BitmapWords& side : {left, right}) {
      const std::uint64_t rank = side.rank_of(byte);
      const bool is_traced = rank == traced_bit / 8;
      const bool is_first_word = rank < std::min(left.word_bytes, right.word_bytes);
      drawing += text(R"(<p class="{0}{1}">bits {2}–{3}{4}</p>)", is_first_word ? "moved" : "same",
                      is_traced ? " first named" : "", rank * 8, rank * 8 + 7,
                      is_traced ? text(" ◀ bit {0}", traced_bit) : "");
    }
  }
  const std::uint64_t written = left.rank_of(traced_bit / 8);
  return drawing + text(
                       "<figcaption>Bit {0} lands in byte {1} on the left and in byte {2} on the "
                       "right, which takes the left's bit {0} for bit {3}.</figcaption>",
                       traced_bit, written, right.rank_of(traced_bit / 8),
                       right.rank_of(written) * 8 + traced_bit % 8);
}

}  // namespace abiparity
