#include "gen/c_names.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "input/paths.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

bool has_tag(llvm::StringRef name) {
  return name.starts_with("struct ") || name.starts_with("union ");
}

/// From the start of the record's line to the end of the line of the semicolon after its body.
std::string_view text_of(const Record& record) {
  const std::string_view content = record.location.source->content;
  const std::size_t begin = content.substr(0, record.location.offset).rfind(';') + 1;
  const std::size_t line = content.substr(0, record.location.offset).rfind('\n') + 1;
  const std::size_t end = content.find('\n', content.find(';', record.closing_brace_offset));
  return content.substr(std::max(begin, line), end - std::max(begin, line));
}

}  // namespace

bool is_c_record(const Record& record) {
  if (has_tag(record.name)) return true;
  // C++ names a tagged record without its keyword; C does so only for one without a tag.
  return !is_cxx_header_name(record.location.file()) && record.name == bare_name(record.name) &&
         !llvm::StringRef(record.location.source->content)
              .substr(record.location.offset)
              .starts_with(record.name);
}

bool can_be_named(const Record& record) {
  if (has_tag(record.name) || record.location.in_macro) return true;
  const std::string_view content = record.location.source->content;
  const std::string name = bare_name(record.name);
  if (content.substr(record.location.offset).starts_with(name)) return true;

  const Tokens tokens(content.substr(0, content.find(';', record.closing_brace_offset)));
  const std::size_t keyword = tokens.index_at(record.location.offset);
  if (!tokens.contains({keyword - std::min<std::size_t>(keyword, 3), keyword}, "typedef")) {
    return false;
  }
  for (std::size_t at = tokens.index_at(record.closing_brace_offset); at < tokens.size(); ++at) {
    if (tokens[at].text == name) return tokens[at - 1].text != "*" && tokens[at + 1].text != "[";
  }
  return true;
}

bool hides_members(const Record& record) {
  if (is_c_record(record)) return false;
  const Tokens tokens(text_of(record));
  return llvm::any_of(std::array{"class", "private", "protected"},
                      [&](const char* word) { return tokens.contains({0, tokens.size()}, word); });
}

Expected<std::string> include_of(const std::string& header) {
  if (header.find_first_of("\"\n\r") != std::string::npos) {
    return fail("no #include can name '{0}'; rename it", header);
  }
  return text("#include \"{0}\"", header);
}

std::string condition_for(const std::vector<const Abi*>& abis) {
  std::vector<std::string> tests;
  tests.reserve(abis.size());
  for (const Abi* abi : abis) tests.push_back(text("({0}) /* {1} */", abi->predicate, abi->name));
  return llvm::join(tests, " || \\\n    ");
}

std::string with_arguments(std::string start, const std::vector<std::string>& arguments) {
  constexpr std::size_t tab = 8;
  constexpr std::size_t widest = 78;
  start += '(';
  const std::size_t first = start.size() + llvm::count(start, '\t') * (tab - 1);
  std::size_t column = first;
  for (const std::string& argument : arguments) {
    if (column > first) {
      const bool fits = column + 2 + argument.size() <= widest;
      start += fits ? ", " : ",\n" + std::string(first / tab, '\t') + std::string(first % tab, ' ');
      column = fits ? column + 2 : first;
    }
    start += argument;
    column += argument.size();
  }
  return start + ')';
}

std::string function_head(const std::string& result, const std::string& name,
                          const std::vector<std::string>& parameters) {
  const std::string start = result + (result.ends_with('*') ? "" : " ") + name;
  return "\n" + with_arguments(start, parameters) + "\n{\n";
}

std::string digest(llvm::StringRef content) { return llvm::utohexstr(llvm::xxh3_64bits(content)); }

}  // namespace abiparity
