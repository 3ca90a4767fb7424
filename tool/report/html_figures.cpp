#include "report/html_figures.hpp"

#include <llvm/ADT/StringExtras.h>

#include "model/facts/facts.hpp"
#include "model/rule_ids.hpp"
#include "report/details.hpp"
#include "report/html_drawings.hpp"
#include "report/html_text.hpp"
#include "report/words/words.hpp"

namespace abiparity {
namespace {

/// The headings over one drawing, for each view that shows it.
using Headings =
    llvm::MapVector<std::string, std::vector<Both<std::string>>, llvm::StringMap<unsigned>>;

bool is_word_order(const Finding& fault, const Occurrence& occurrence) {
  const auto* change = std::get_if<ChangeFacts>(&occurrence.facts->family);
  const auto* fresh = std::get_if<fact::NewMismatch>(change);
  return (fresh ? fresh->mismatch->rule : fault.rule) == RuleId::WordOrder;
}

void write_figure(const std::string& drawing, const Headings& headings, llvm::raw_ostream& out) {
  const auto views = llvm::make_first_range(headings);
  out << "<figure class=\"map\"" << shown_in({views.begin(), views.end()}) << "><b></b>";
  for (const bool is_left : {true, false}) {
    ByView heading;
    for (const auto& [view, titles] : headings) {
      std::vector<std::string> names;
      for (const Both<std::string>& title : titles) names.push_back(title.on(is_left));
      heading.add(view, html_escaped(llvm::join(names, ", ")));
    }
    heading.write("strong", out);
  }
  out << drawing << "</figure>\n";
}

}  // namespace

void write_html_figures(const std::vector<FindingView>& views, llvm::raw_ostream& out) {
  llvm::MapVector<std::string, Headings, llvm::StringMap<unsigned>> figures;
  for (const auto& [scope, finding] : views) {
    std::vector<Both<std::string>> mapped;
    for (const Finding* fault : faults_of(finding)) {
      for (const Occurrence& occurrence : fault->occurrences) {
        if (!occurrence.records.left) continue;
        const Both<std::string> titles = layout_titles(occurrence);
        std::string drawing = is_word_order(*fault, occurrence) ? draw_bit_order(occurrence) : "";
        if (drawing.empty()) {
          if (llvm::is_contained(mapped, titles)) continue;
          mapped.push_back(titles);
          drawing = draw_byte_map(occurrence.records, finding.member);
        }
        for (const std::string& view : {std::string(whole_view), scope}) {
          auto& listed = figures[drawing][view];
          if (!llvm::is_contained(listed, titles)) listed.push_back(titles);
        }
      }
    }
  }
  for (const auto& [drawing, headings] : figures) write_figure(drawing, headings, out);
}

}  // namespace abiparity
