#include <llvm/ADT/StringExtras.h>

#include "report/details.hpp"
#include "report/layout_table.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t most_bytes = 60'000;

std::string fence_for(StringRef content, std::size_t shortest) {
  std::string fence(shortest, '`');
  while (content.contains(fence)) fence += '`';
  return fence;
}

std::string code(StringRef words) {
  const std::string content = printable(words);
  const std::string fence = fence_for(content, 1);
  const char* space = content.empty() || fence.size() > 1 ? " " : "";
  return fence + space + content + space + fence;
}

bool is_plain_word(StringRef word) {
  const auto is_inner = [](char c) { return llvm::isAlnum(c) || StringRef("_-'").contains(c); };
  return word.empty() || (llvm::isAlnum(word.front()) && llvm::isAlnum(word.back()) &&
                          llvm::all_of(word, is_inner));
}

/// A sentence with its 'quoted names', and each word that is more than letters, as code. Escapes
/// would not do: GitHub finds mentions, links and emoji in escaped text, but not in code.
std::string prose(StringRef rest) {
  std::string result;
  while (!rest.empty()) {
    const StringRef opening = rest.take_while([](char c) { return c == ' ' || c == '('; });
    rest = rest.drop_front(opening.size());
    result += opening;
    const bool is_quoted = rest.starts_with("'") || rest.starts_with("`");
    const std::size_t quote = is_quoted ? rest.find(rest.front(), 1) : StringRef::npos;
    const StringRef whole = rest.take_front(rest.find(' ', quote == StringRef::npos ? 0 : quote));
    StringRef word = whole.rtrim(".,;:)");
    // A bracket that the word opens, it also closes.
    while (word.count('(') > word.count(')') && whole.substr(word.size()).starts_with(")")) {
      word = whole.take_front(word.size() + 1);
    }
    if (quote != StringRef::npos && quote + 1 == word.size()) {
      result += code(word.slice(1, quote));
    } else {
      result += is_plain_word(word) ? word.str() : code(word);
    }
    result += whole.drop_front(word.size());
    rest = rest.drop_front(whole.size());
  }
  return result;
}

std::string layout_block(const Finding& finding) {
  const Occurrence* shown = first_with_layouts(finding);
  if (!shown) return "";
  std::string table;
  llvm::raw_string_ostream out(table);
  write_layout_table(*shown, finding.member, 0, out);
  return text("\n{0}text\n{1}{0}\n", fence_for(table, 3), as_utf8(table));
}

std::string section(const Finding& finding, ReportKind kind) {
  std::string words = text("\n#### {0}: {1}\n\n{2}: {3}\n\n", level_name(finding.level, kind),
                           code(finding.subject), code(place_of(finding.location)),
                           prose(words_for(finding).message));
  for (const Detail& detail : details_of(finding, most_listed)) {
    for (const std::string& line : detail.lines) {
      words += text("- **{0}:** {1}\n", detail.label, prose(line));
    }
  }
  words += text("- **Rule:** {0}, on {1}\n", code(rule_name(finding.rule)),
                prose(llvm::join(finding.scopes(), ", ")));
  return words + layout_block(finding);
}

/// Adds entries while they fit below `limit` bytes, then says how many did not.
template <typename Item, typename Render>
void append_fitting(std::string& page, std::size_t limit, const std::vector<Item>& items,
                    Render render) {
  for (std::size_t shown = 0; shown < items.size(); ++shown) {
    const std::string entry = render(items[shown]);
    if (page.size() + entry.size() > limit) {
      page += text("\n{0} more did not fit; `--format html` shows all.\n", items.size() - shown);
      return;
    }
    page += entry;
  }
}

}  // namespace

void write_markdown(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  std::string page = text("### {0}\n\n{1}\n", title_of(report), prose(summarize(report)));
  for (const bool is_partial : {false, true}) {
    std::vector<UncheckedHeader> headers = group_unchecked(report.unchecked);
    std::erase_if(headers, [&](const UncheckedHeader& it) { return it.is_partial != is_partial; });
    if (headers.empty()) continue;
    page += is_partial ? "\n#### Checked in part\n\n" : "\n#### Not checked\n\n";
    append_fitting(page, page.size() + most_bytes / 6, headers, [](const UncheckedHeader& header) {
      return text("- {0} on {1}: {2}\n", code(header.file), llvm::join(header.abis, ", "),
                  code(header.reason));
    });
  }
  append_fitting(page, most_bytes, worst_first(report, style.show_notes),
                 [&](const Finding* finding) { return section(*finding, report.kind); });
  if (style.show_notes && !report.suppressed.empty()) {
    page += "\n#### Accepted\n\n";
    append_fitting(page, most_bytes, report.suppressed, [](const Suppressed& entry) {
      return text("- {0} ({1}), by a {2}: {3}\n", code(entry.finding.subject),
                  rule_name(entry.finding.rule), entry.by, prose(entry.reason));
    });
  }
  out << page;
}

}  // namespace abiparity
