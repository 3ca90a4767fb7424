#include "mend/source_text.hpp"

#include <llvm/ADT/StringExtras.h>

#include "support/error.hpp"

namespace abiparity::mend {

SourceText::SourceText(std::shared_ptr<const SourceFile> source)
    : file(std::move(source)), tokens(file->content) {
  std::vector<std::size_t> open;
  for (const Directive& directive : tokens.directives()) {
    if (directive.name.starts_with("if")) {
      open.push_back(conditions_.size());
      conditions_.push_back({directive.begin, tokens.size()});
    } else if (directive.name == "endif" && !open.empty()) {
      conditions_[open.back()].end = directive.end;
      open.pop_back();
    }
  }
  int depth = 0;
  bool is_open = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.in_directive) continue;
    if (!std::exchange(is_open, true)) declarations_.push_back({index, tokens.size()});
    if (token.text == "{") ++depth;
    // The branches of an #if may each open a brace, so one in the first column closes them all.
    if (token.text == "}")
      depth = tokens.line_start(token.offset) == token.offset ? 0 : std::max(depth - 1, 0);
    if (depth == 0 && (token.text == ";" || (token.text == "}" && token.next_line))) {
      declarations_.back().end = index + 1;
      is_open = false;
    }
  }
}

TokenRange SourceText::declaration_at(std::size_t index) const {
  const auto found =
      llvm::partition_point(declarations_, [&](TokenRange it) { return it.end <= index; });
  return found == declarations_.end() ? TokenRange{index, index} : *found;
}

std::size_t SourceText::line_after(std::size_t index) const {
  while (index + 1 < tokens.size() && !tokens[index].next_line) ++index;
  return tokens[index].next_line ? tokens[index].next_line : file->content.size();
}

std::size_t SourceText::place_before(TokenRange declaration) const {
  const std::size_t start = tokens[declaration.begin].offset;
  if (declaration.begin == 0 || !tokens[declaration.begin - 1].next_line) return start;
  const llvm::StringRef gap =
      llvm::StringRef(file->content).slice(tokens[declaration.begin - 1].next_line, start);
  return tokens.line_start(start - gap.ltrim().size());
}

TokenRange SourceText::condition_at(std::size_t index) const {
  const auto found =
      llvm::find_if(conditions_, [&](TokenRange it) { return it.begin < index && index < it.end; });
  return found == conditions_.end() ? TokenRange{} : *found;
}

bool SourceText::is_conditional_within(TokenRange declaration, std::size_t index) const {
  return llvm::any_of(conditions_, [&](TokenRange it) {
    return declaration.begin < it.begin && it.begin < index && index < it.end;
  });
}

std::vector<TokenRange> SourceText::arguments_at(std::size_t open) const {
  const std::size_t close = tokens.closing(open);
  if (tokens[open].text != "(" || close == tokens.size()) return {};
  std::vector<TokenRange> arguments{{open + 1, close}};
  for (std::size_t index = open + 1; index < close; ++index) {
    const std::string_view word = tokens[index].text;
    if (tokens[index].in_directive != tokens[open].in_directive) return {};
    if (word == "(" || word == "[" || word == "{") index = tokens.closing(index);
    if (word != ",") continue;
    arguments.back().end = index;
    arguments.push_back({index + 1, close});
  }
  return arguments;
}

std::vector<std::string> SourceText::texts_of(const std::vector<TokenRange>& ranges) const {
  std::vector<std::string> texts;
  texts.reserve(ranges.size());
  for (const TokenRange range : ranges) texts.emplace_back(tokens.text_of(range));
  return texts;
}

std::size_t SourceText::find(TokenRange range, std::string_view word) const {
  while (range.begin < range.end && tokens[range.begin].text != word) ++range.begin;
  return range.begin;
}

Edit SourceText::edit(const Splice& splice) const {
  std::string words = splice.text;
  std::erase(words, '\r');
  if (llvm::StringRef(file->content).split('\n').first.ends_with("\r"))
    words = llvm::join(llvm::split(words, '\n'), "\r\n");
  return {{.source = file, .offset = static_cast<std::uint32_t>(splice.offset)},
          static_cast<std::uint32_t>(splice.length),
          std::move(words)};
}

std::optional<Edit> SourceText::include(const std::string& header, std::size_t offset) const {
  std::size_t place = offset;
  // Among the kernel's headers it goes before the first that sorts after it.
  bool is_among_kernels = false;
  bool is_sorted_in = false;
  for (const Directive& directive : tokens.directives()) {
    if (directive.name != "include" || tokens[directive.begin].offset >= offset ||
        condition_at(directive.begin).end)
      continue;
    const llvm::StringRef name = tokens.text_of({directive.begin + 2, directive.end});
    if (name == header) return std::nullopt;
    const bool is_kernels = name.starts_with("<linux/");
    if (is_sorted_in || (is_among_kernels && !is_kernels)) continue;
    is_among_kernels = is_kernels;
    is_sorted_in = is_kernels && name > header;
    place = is_sorted_in ? tokens.line_start(tokens[directive.begin].offset)
                         : line_after(directive.end - 1);
  }
  return edit({place, 0, text("#include {0}\n", header)});
}

}  // namespace abiparity::mend
