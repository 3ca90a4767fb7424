#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/SHA256.h>

#include <map>
#include <set>

#include "abi/resources.hpp"
#include "model/layout.hpp"
#include "report/byte_map.hpp"
#include "report/calls.hpp"
#include "report/details.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

/// With more findings than this, each starts folded.
constexpr std::size_t most_unfolded = 12;
/// In bits. A narrower cell has its name in its tooltip alone.
constexpr std::uint64_t narrowest_named_cell = 4;

/// For content and for quoted attributes.
std::string escaped(StringRef words) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(printable(words), out);
  return result;
}

std::string describe_bit(std::uint64_t bit) {
  return bit % 8 == 0 ? text("byte {0}", bit / 8) : text("byte {0}, bit {1}", bit / 8, bit % 8);
}

void write_cell(const MapCell& cell, const std::string& member, raw_ostream& out) {
  static constexpr const char* classes[] = {"same", "moved", "changed", "hole"};
  const MapPart& part = cell.part;
  const bool is_hole = part.kind == MapPart::Kind::Hole;
  out << "<span class=\"" << classes[static_cast<int>(part.kind)];
  if (cell.diverges) out << " first";
  if (!is_hole && part.name == member) out << " named";
  out << "\" style=\"--bits:" << std::min(cell.shown.end - cell.shown.begin, map_row_bits)
      << "\" title=\"" << (is_hole ? "padding" : escaped(part.type + " " + part.name)) << ": "
      << describe_range(part.range) << "\">";
  if (!is_hole && cell.shown.end - cell.shown.begin >= narrowest_named_cell)
    out << (cell.shown.begin == part.range.begin ? "" : "… ") << escaped(part.name);
  out << "</span>";
}

/// All of a map but its ABIs' names, so that pairs which look alike can share one.
std::string drawing_of(const Both<RecordPtr>& layouts, const std::string& member) {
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
        out << escaped(part.name) << " starts at " << describe_bit(part.range.begin);
      });
      out << "</small>";
    }
  }
  out << "<figcaption>";
  if (map.divergence) {
    out << "First divergence at " << describe_bit(*map.divergence) << ": "
        << (map.diverging_member.empty() ? "padding" : escaped(map.diverging_member));
  } else {
    out << "Every member has the same place on both sides.";
  }
  out << "</figcaption>";
  return drawing;
}

void write_maps(const Finding& finding, raw_ostream& out) {
  using Labels = std::array<std::vector<std::string>, 2>;
  llvm::MapVector<std::string, Labels, std::map<std::string, unsigned>> drawings;
  std::set<std::pair<std::string, std::string>> drawn;
  for (const Occurrence* occurrence : finding.all_occurrences()) {
    if (!occurrence->records.left) continue;
    const auto [left, right] = layout_titles(*occurrence);
    if (!drawn.emplace(left, right).second) continue;
    Labels& labels = drawings[drawing_of(occurrence->records, finding.member)];
    labels[0].push_back(left);
    labels[1].push_back(right);
  }
  for (const auto& [drawing, labels] : drawings) {
    out << "<figure class=\"map\"><b></b>";
    for (const auto& side : labels) {
      out << "<strong>" << escaped(llvm::join(side, ", ")) << "</strong>";
    }
    out << drawing << "</figure>\n";
  }
}

/// A finding, and the group under which the filters count it.
struct Entry {
  const Finding* finding;
  std::string group;
  const Suppressed* accepted = nullptr;
};

class HtmlWriter {
 public:
  HtmlWriter(const Report& report, const ReportStyle& style, raw_ostream& out)
      : report_(report), style_(style), out_(out) {
    for (const Finding* finding : worst_first(report, /*with_notes=*/true)) {
      entries_.push_back({finding, std::string(level_name(finding->level, report.kind))});
    }
    for (const Suppressed& accepted : report.suppressed) {
      entries_.push_back(
          {&accepted.finding, accepted.by == "waiver" ? "waived" : "baseline", &accepted});
    }
    for (const Entry& entry : entries_) findings_.push_back(entry.finding);
    shown_count_ = llvm::count_if(entries_, [&](const Entry& entry) { return is_shown(entry); });
  }

  void write() {
    const StringRef script = resource("report/filters.js");
    out_ << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         << "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
         << "style-src 'unsafe-inline'; script-src 'sha256-"
         << llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script))) << "'\">\n"
         << "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         << "<title>" << title_of(report_) << "</title>\n<style>\n"
         << resource("report/style.css") << "</style>\n<header><h1>" << title_of(report_)
         << "</h1><p>" << escaped(summarize(report_)) << "</p></header>\n";
    write_unchecked();
    if (report_.audit) write_driver_table(*report_.audit, out_);
    write_filters();
    out_ << "<main>\n";
    for (const Entry& entry : entries_) write_entry(entry);
    out_ << "</main>\n";
    write_rules();
    out_ << "<script>" << script << "</script>\n</html>\n";
  }

 private:
  bool is_shown(const Entry& entry) const {
    return style_.show_notes || (!entry.accepted && entry.finding->level != Level::Note);
  }

  void write_unchecked() {
    const std::vector<UncheckedHeader> headers = group_unchecked(report_.unchecked);
    if (headers.empty()) return;
    out_ << "<details id=\"unchecked\"" << (headers.size() <= most_unfolded ? " open" : "")
         << "><summary>" << (report_.audit ? "What" : "Headers that") << " could not be checked</summary><ul>\n";
    for (const UncheckedHeader& header : headers) {
      out_ << "<li><code>" << escaped(header.file) << "</code> on "
           << escaped(llvm::join(header.abis, ", ")) << ": " << escaped(header.reason) << "</li>\n";
    }
    out_ << "</ul></details>\n";
  }

  void write_filters() {
    out_ << "<form id=\"filters\"" << (entries_.empty() ? " hidden" : "") << ">\n";
    llvm::MapVector<StringRef, std::vector<const Entry*>> groups;
    for (const Entry& entry : entries_) groups[entry.group].push_back(&entry);
    for (const auto& [group, members] : groups) {
      out_ << text(R"(<label class="{0}"><input type="checkbox" name="group" value="{0}"{1}>)"
                   " {0} <b>{2}</b></label>\n",
                   group, is_shown(*members.front()) ? " checked" : "", members.size());
    }
    out_ << R"(<input type="search" name="words" placeholder="Name, file or words" )"
         << R"(aria-label="Search">)" << "\n"
         << R"(<select name="rule" aria-label="Rule"><option value="">Every rule</option>)";
    for (const Rule* rule : rules_of(findings_)) out_ << "<option>" << rule->name << "</option>";
    out_ << text(R"(</select><select name="scope" aria-label="{0}"><option value="">Every {0})",
                 report_.kind == ReportKind::Check ? "pair" : "ABI")
         << "</option>";
    for (const std::string& scope : report_.scopes) out_ << "<option>" << scope << "</option>";
    out_ << "</select>\n<output id=\"count\">" << shown_count_ << " shown</output></form>\n";
    if (llvm::none_of(llvm::make_pointee_range(findings_), first_with_layouts)) return;
    out_ << R"(<p id="legend">A row of a map is 8 bytes. <span class="same">same place</span> )"
         << R"(<span class="moved">moved</span> <span class="changed">resized or one-sided</span> )"
         << R"(<span class="hole">padding</span> <span class="first">first divergence</span></p>)"
         << "\n";
  }

  void write_entry(const Entry& entry) {
    const Finding& finding = *entry.finding;
    std::string rules(rule_name(finding.rule));
    for (const Finding& other : finding.further) rules += text(" {0}", rule_name(other.rule));
    out_ << text(R"(<details class="{0}" id="{1}" data-rules="{2}" data-scopes="{3}"{4}{5}>)",
                 entry.group, fingerprint_of(finding), rules, llvm::join(finding.scopes(), " "),
                 shown_count_ <= most_unfolded ? " open" : "", is_shown(entry) ? "" : " hidden")
         << "<summary><b>" << entry.group << "</b> <span>" << escaped(words_for(finding).message)
         << "</span> <code>" << escaped(short_place(finding.location)) << "</code></summary>\n";
    const StringRef line = StringRef(finding.location.source_line()).trim();
    if (!line.empty() && line.size() <= longest_quoted_line) {
      out_ << "<pre>" << escaped(line) << "</pre>";
    }
    out_ << "<dl>";
    if (entry.accepted)
      out_ << "<dt>Reason</dt> <dd>" << escaped(entry.accepted->reason) << "</dd> ";
    for (const Detail& detail : details_of(finding, SIZE_MAX)) {
      out_ << "<dt>" << detail.label << "</dt> ";
      for (const std::string& words : detail.lines) out_ << "<dd>" << escaped(words) << "</dd> ";
    }
    out_ << text("<dt>Rule</dt> <dd><a href=\"#{0}\">{0}</a>, on {1}</dd></dl>\n",
                 rule_name(finding.rule), llvm::join(finding.scopes(), ", "));
    write_maps(finding, out_);
    out_ << "</details>\n";
  }

  /// The page travels, so it names no folder of the machine that made it.
  static std::string short_place(const Location& place) {
    return place.line == 0 ? place.file() : text("{0}:{1}", place.file(), place.line);
  }

  void write_rules() {
    if (findings_.empty()) return;
    out_ << "<footer><h2>Rules</h2>\n";
    for (const Rule* rule : rules_of(findings_)) {
      out_ << text("<h3 id=\"{0}\"><code>{0}</code> {1}</h3><pre>", rule->name,
                   escaped(rule->summary));
      llvm::printHTMLEscaped(rule->explanation, out_);
      out_ << "</pre>\n";
    }
    out_ << "</footer>\n";
  }

  const Report& report_;
  const ReportStyle& style_;
  raw_ostream& out_;
  std::vector<Entry> entries_;
  std::vector<const Finding*> findings_;
  std::size_t shown_count_ = 0;
};

}  // namespace

void write_html(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  HtmlWriter(report, style, out).write();
}

}  // namespace abiparity
