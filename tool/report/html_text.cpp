#include "report/html_text.hpp"

#include <llvm/ADT/StringExtras.h>

#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {

std::string html_escaped(llvm::StringRef words) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(printable(words), out);
  return result;
}

std::string html_prose(llvm::StringRef words) {
  std::string markup;
  while (words.count('`') >= 2) {
    const auto [before, rest] = words.split('`');
    const auto [code, after] = rest.split('`');
    markup += html_escaped(before) + "<code>" + html_escaped(code) + "</code>";
    words = after;
  }
  return markup + html_escaped(words);
}

std::string shown_in(const std::vector<std::string>& views) {
  return text(R"( data-views="{0}"{1})", html_escaped(llvm::join(views, " ")),
              llvm::is_contained(views, whole_view) ? "" : " hidden");
}

void ByView::write(llvm::StringRef tag, llvm::raw_ostream& out) const {
  for (const auto& [markup, views] : views_) {
    if (markup.empty()) continue;
    out << "<" << tag << (views_.size() == 1 ? "" : shown_in(views)) << ">" << markup << "</" << tag
        << ">";
  }
}

}  // namespace abiparity
