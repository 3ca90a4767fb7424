#include <llvm/ADT/StringExtras.h>

#include "report/calls.hpp"
#include "report/details.hpp"
#include "report/formats.hpp"
#include "report/layout_table.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using Colour = llvm::raw_ostream::Colors;

class TextWriter {
 public:
  TextWriter(const Report& report, const ReportStyle& style, llvm::raw_ostream& out)
      : report_(report), style_(style), out_(out) {
    out.enable_colors(style.colour);
  }

  void write() {
    std::size_t hidden = 0;
    for (const Finding& finding : report_.findings) {
      if (finding.level == Level::Note && !style_.show_notes) {
        ++hidden;
      } else if (!style_.quiet) {
        write_finding(finding);
      } else if (finding.level >= style_.failing_level) {
        write_headline(finding);
      }
    }
    for (const UncheckedHeader& header : group_unchecked(report_.unchecked)) {
      paint(Colour::SAVEDCOLOR, printable(header.file) + ": ");
      paint(Colour::RED, header.extent());
      out_ << " on " << llvm::join(header.abis, ", ") << ": " << printable(header.reason) << "\n";
    }
    if (style_.quiet) return;
    if (style_.show_notes && report_.audit) write_call_lines(*report_.audit, out_);
    out_ << summarize(report_);
    if (hidden > 0 && report_.kind == ReportKind::Check) {
      out_ << "; --notes shows " << count_of(hidden, "note");
    } else if (hidden > 0) {
      out_ << "; --notes shows the compatible ones";
    }
    out_ << "\n";
  }

 private:
  void paint(Colour colour, const std::string& words) {
    out_.changeColor(colour, /*Bold=*/true) << words;
    out_.resetColor();
  }

  void write_headline(const Finding& finding) {
    static constexpr Colour colours[] = {Colour::CYAN, Colour::MAGENTA, Colour::RED};
    const Location& place = finding.location;
    std::string where = place.path().empty() ? "abiparity" : printable(place.path());
    if (place.line != 0) where += text(":{0}", place.line);
    if (place.column != 0) where += text(":{0}", place.column);
    paint(Colour::SAVEDCOLOR, where + ": ");
    paint(colours[static_cast<int>(finding.level)],
          text("{0}: ", level_name(finding.level, report_.kind)));
    std::string message = words_for(finding).message;
    // One line has no `on:` below it, and the sentence of a change names no ABI.
    const std::vector<std::string> scopes = finding.scopes();
    if (style_.quiet && report_.kind == ReportKind::Drift &&
        scopes.size() < report_.scopes.size()) {
      message += text(" (only on {0})", llvm::join(scopes, ", "));
    }
    paint(Colour::SAVEDCOLOR, printable(message));
    out_ << " [" << rule_name(finding.rule) << "]\n";
  }

  void write_source(const Location& place) {
    const std::string_view line = place.source_line();
    if (line.empty() || line.size() > longest_quoted_line) return;
    std::string lead;
    for (const char byte : printable(line.substr(0, place.column - 1))) {
      const bool continues_character = (byte & 0xc0) == 0x80;
      if (!continues_character) lead += byte == '\t' ? '\t' : ' ';
    }
    out_ << text("{0,5} | {1}\n      | {2}", place.line, printable(line), lead);
    paint(Colour::GREEN, "^");
    out_ << "\n";
  }

  void write_entry(const char* label, const std::string& words) {
    if (!words.empty()) out_ << text("  {0,-7}{1}\n", label, printable(words));
  }

  template <typename Item, typename Describe>
  void write_list(const char* label, const std::vector<Item>& items, Describe describe) {
    const bool cut = !style_.show_notes && items.size() > most_listed + 1;
    for (const Item& item : llvm::ArrayRef(items).take_front(cut ? most_listed : items.size())) {
      write_entry(std::exchange(label, ""), describe(item));
    }
    if (cut) write_entry("", text("({0} more; --notes lists them)", items.size() - most_listed));
  }

  /// The lines that the edits take away and add, as in a diff.
  void write_edits(const Finding& finding) {
    std::vector<std::string> rows;
    std::string number;
    const auto add = [&](char mark, llvm::StringRef lines) {
      while (!lines.empty()) {
        rows.push_back(text("{0,-4} {1} {2}", std::exchange(number, ""), mark,
                            lines.split('\n').first.rtrim('\r')));
        lines = lines.split('\n').second;
      }
    };
    std::string path = finding.location.path();
    for (llvm::ArrayRef<Edit> rest = finding.cure.edits; !rest.empty();) {
      const Location& first = rest[0].at;
      const llvm::StringRef content = first.source->content;
      const std::size_t begin = first.offset + 1 - first.column;
      std::size_t done = begin;
      std::string lines;
      do {
        lines += content.slice(done, rest[0].at.offset).str() + rest[0].replacement;
        done = rest[0].at.offset + rest[0].length;
        rest = rest.drop_front();
      } while (!rest.empty() && rest[0].at.source == first.source &&
               !content.slice(done, rest[0].at.offset).contains('\n'));
      const bool ends_line =
          (done == begin || content[done - 1] == '\n') && (lines.empty() || lines.ends_with('\n'));
      const std::size_t end = ends_line ? done : content.find('\n', done);
      if (std::exchange(path, first.path()) != first.path()) rows.push_back("in " + path + ":");
      number = std::to_string(first.line) + ":";
      add('-', content.slice(begin, end));
      add('+', lines + content.slice(done, end).str());
    }
    // The first lines of a module's whole patch say nothing of this finding.
    constexpr std::size_t most_of_a_patch = 12;
    if (report_.audit && report_.audit->is_kernel && rows.size() > most_of_a_patch &&
        !style_.show_notes)
      return write_entry("", text("(a patch of {0} lines; --patch FILE writes it)", rows.size()));
    write_list("", rows, std::identity());
  }

  void write_finding(const Finding& finding) {
    write_headline(finding);
    write_source(finding.location);
    const Wording words = words_for(finding);
    write_entry("cause:", words.cause);
    write_entry("of:", original_of(finding));
    write_entry("path:", words.path);
    if (const Occurrence* shown = first_with_layouts(finding)) {
      write_layout_table(*shown, finding.member, 4, out_);
    }
    write_list("and:", finding.further, [](const Finding& other) {
      return text("{0} [{1}]", words_for(other).message, rule_name(other.rule));
    });
    write_list("also:", affected_lines(finding), std::identity());
    if (report_.scopes.size() > 1) write_entry("on:", llvm::join(finding.scopes(), ", "));
    write_list("", other_figures(finding), std::identity());
    write_entry("fix:", words.advice);
    write_edits(finding);
    out_ << "\n";
  }

  const Report& report_;
  const ReportStyle& style_;
  llvm::raw_ostream& out_;
};

}  // namespace

void write_text(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  TextWriter(report, style, out).write();
}

}  // namespace abiparity
