#include "symbol_lists.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "text.hpp"

namespace pmu64 {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word(line.begin(), std::ranges::find_if(line, is_blank));
  line = trimmed(line.substr(word.size()));
  return word;
}

// `add(line, list)` returns false for a line that it cannot read.
template <class Add>
Result<SymbolList> read_list(const std::string& path, const char* shape, Add add) {
  SymbolList list{std::make_unique<std::string>()};
  std::ifstream file(path, std::ios::binary);
  // /proc gives no size beforehand.
  constexpr std::size_t block = 1 << 16;
  while (file) {
    const std::size_t size = list.text->size();
    list.text->resize(size + block);
    file.read(list.text->data() + size, block);
    list.text->resize(size + static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) return Error::from_errno("cannot be read", errno);

  std::string_view rest = *list.text;
  if (rest.substr(0, 4).find('\0') != std::string_view::npos) {
    return Error{Errc::malformed_data, "is UTF-16 or binary", "save it as UTF-8"};
  }
  if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
  list.symbols.reserve(static_cast<std::size_t>(std::ranges::count(rest, '\n')));
  for (std::uint64_t number = 1; !rest.empty(); ++number) {
    const std::string_view whole(rest.begin(), std::ranges::find_if(rest, [](char letter) {
                                   return letter == '\n' || letter == '\r';
                                 }));
    rest.remove_prefix(whole.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    const std::string_view line = trimmed(whole);
    if (!line.empty() && !add(line, list) && list.bad_lines++ == 0) list.first_bad_line = number;
  }
  if (list.bad_lines > 0 && list.symbols.empty() && list.module_symbols.empty()) {
    return Error{Errc::malformed_data, std::string("has no line of the form ") + shape};
  }
  return list;
}

bool add_kallsyms_line(std::string_view line, SymbolList& list) {
  const auto address = parse_integer<std::uint64_t>(take_word(line), 16);
  const std::string_view type = take_word(line);
  const std::string_view name = take_word(line);
  if (!address || type.size() != 1 || name.empty()) return false;
  if (std::string_view("TtWwDdBb").find(type[0]) == std::string_view::npos || name.starts_with('$'))
    return true;
  (line.empty() ? list.symbols : list.module_symbols[take_word(line)])
      .push_back({.start = *address, .end = *address, .name = name});
  return true;
}

bool add_perf_map_line(std::string_view line, SymbolList& list) {
  const auto start = parse_integer<std::uint64_t>(take_word(line), 16);
  const auto size = parse_integer<std::uint64_t>(take_word(line), 16);
  if (!start || !size || line.empty()) return false;
  if (*size != 0) list.symbols.push_back({.start = *start, .end = *start + *size, .name = line});
  return true;
}

}  // namespace

Result<SymbolList> read_kallsyms(const std::string& path) {
  return read_list(path, "ADDRESS TYPE NAME", add_kallsyms_line);
}

Result<SymbolList> read_perf_map(const std::string& path) {
  auto list = read_list(path, "START SIZE NAME", add_perf_map_line);
  if (!list) return list;
  // A compiler reuses addresses, and the file does not say when: the last line for each counts.
  std::map<std::uint64_t, Symbol> latest;
  for (const Symbol& symbol : list->symbols) latest[symbol.start] = symbol;
  list->symbols.clear();
  for (const auto& entry : latest) list->symbols.push_back(entry.second);
  return list;
}

}  // namespace pmu64
