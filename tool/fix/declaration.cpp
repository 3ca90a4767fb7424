#include "fix/declaration.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace abiparity {
namespace {

constexpr std::size_t tab_width = 8;

bool is_qualifier(std::string_view word) {
  return llvm::is_contained({"const", "volatile", "__volatile__", "mutable"}, word);
}

bool is_attribute(std::string_view word) {
  return llvm::is_contained({"__attribute__", "__attribute", "alignas", "_Alignas"}, word);
}

/// The first star or parenthesis that belongs to the name and not to the shared type.
std::size_t declarator_start(const Tokens& tokens, std::size_t first, std::size_t name) {
  std::size_t start = name;
  for (std::size_t index = name; index > first; --index) {
    const std::string_view text = tokens[index - 1].text;
    if (text == "*" || text == "(") {
      start = index - 1;
    } else if (!tokens[index - 1].is_word()) {
      break;
    }
  }
  return start;
}

void read_suffix(const Tokens& tokens, Declarator& declarator) {
  std::size_t index = declarator.name + 1;
  for (; tokens[index].text == "["; index = tokens.closing(index) + 1) {
    declarator.extents.push_back({index + 1, tokens.closing(index)});
  }
  declarator.pointee.begin = index;
  while (llvm::is_contained({")", "(", "["}, tokens[index].text)) {
    index = (tokens[index].text == ")" ? index : tokens.closing(index)) + 1;
  }
  declarator.pointee.end = index;
  while (index < tokens.size() && tokens[index].text != "," && tokens[index].text != ";") {
    const bool opens = llvm::is_contained({"(", "[", "{"}, tokens[index].text);
    index = (opens ? tokens.closing(index) : index) + 1;
  }
  declarator.end = index;
}

std::size_t column_after(std::string_view line) {
  std::size_t column = 0;
  for (const char c : line) column += c == '\t' ? tab_width - column % tab_width : 1;
  return column;
}

}  // namespace

std::string gap_after(const std::string& type, const Declaration& declaration,
                      const Tokens& tokens) {
  const Declarator& declarator = declaration.declarators.front();
  const llvm::StringRef gap = tokens.gap_before(declarator.begin);
  if (gap.trim().empty() && gap.contains('\n')) return gap.str();
  if (!gap.trim().empty() || (gap.size() < 2 && gap != "\t")) return " ";

  const auto line_up_to = [&](std::size_t index) {
    const std::size_t start = tokens.line_start(tokens[index].offset);
    return std::string(tokens.source().substr(start, tokens[index].offset - start));
  };
  const std::size_t column = column_after(line_up_to(declarator.begin));
  const std::string line = line_up_to(declaration.specifiers.begin) + type;
  std::string filler;
  while (gap.contains('\t') && column_after(line + filler + '\t') <= column) filler += '\t';
  while (filler.empty() || column_after(line + filler) < column) filler += ' ';
  return filler;
}

std::optional<Declaration> find_declaration(std::span<const Member> members, const Tokens& tokens) {
  Declaration declaration;
  const std::size_t first = tokens.index_at(members.front().declaration_offset);
  for (const Member& member : members) {
    Declarator declarator{.name = tokens.index_at(member.location.offset)};
    if (member.location.in_macro || tokens[declarator.name].text != member.name) return {};
    declarator.begin = declaration.declarators.empty()
                           ? declarator_start(tokens, first, declarator.name)
                           : declaration.declarators.back().end + 1;
    read_suffix(tokens, declarator);
    declaration.declarators.push_back(std::move(declarator));
  }
  declaration.specifiers = {first, declaration.declarators.front().begin};
  const std::size_t last = declaration.declarators.back().end;
  if (first >= declaration.specifiers.end || tokens[last].text != ";") return {};
  if (tokens.contains({first, last}, "#")) return {};
  return declaration;
}

std::string qualified(const Declaration& declaration, const std::string& type, bool was_pointer,
                      const Tokens& tokens) {
  std::string kept;
  const Declarator& declarator = declaration.declarators.front();
  for (std::size_t index = declaration.specifiers.begin; index < declarator.name; ++index) {
    const std::size_t start = index;
    if (is_attribute(tokens[index].text)) {
      index = tokens.closing(index + 1);
    } else if (!is_qualifier(tokens[index].text) ||
               (was_pointer && tokens.contains({index, declarator.name}, "*"))) {
      continue;
    }
    kept += std::string(tokens.text_of({start, index + 1})) + " ";
  }
  return kept + type;
}

Splice retype(const Declaration& declaration, const std::string& type, bool was_pointer,
              const Tokens& tokens) {
  const std::size_t first = declaration.specifiers.begin;
  const std::size_t name = declaration.declarators.front().name;
  std::string written = qualified(declaration, type, was_pointer, tokens);
  for (std::size_t index = first + 1; index <= name; ++index) {
    // A comment that ends at the end of its line needs that line end.
    const llvm::StringRef gap = tokens.gap_before(index);
    if (!gap.trim().empty()) written += " " + (gap.contains("//") ? gap.ltrim() : gap.trim()).str();
  }
  written += gap_after(written, declaration, tokens);
  return {tokens[first].offset, tokens[name].offset - tokens[first].offset, written};
}

}  // namespace abiparity
