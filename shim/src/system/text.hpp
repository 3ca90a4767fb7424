// Small helpers for parsing and quoting text, used by every folder of the libraries.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace pmu64 {

/// The whole of `text` as an integer in `base`; in base 10 a leading "0x" means hexadecimal.
template <class T>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  if (std::is_unsigned_v<T> && (text.starts_with("0x") || text.starts_with("0X"))) {
    text.remove_prefix(2);
    base = 16;
  }
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);  // NOLINT: bounded
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

/// What precedes the first `separator`, and what follows it if it occurs.
inline std::pair<std::string_view, std::optional<std::string_view>> cut(std::string_view text,
                                                                        char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + 1)};
}

/// Empty text has no pieces.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::optional rest = text; !text.empty() && rest;) {
    const auto [piece, after] = cut(*rest, separator);
    pieces.push_back(piece);
    rest = after;
  }
  return pieces;
}

/// Only ASCII letters change, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

/// `text` with each control character as '?', so that no name can break a line.
inline std::string printable(std::string_view text) {
  std::string clean(text);
  for (char& letter : clean) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == 0x7f) letter = '?';
  }
  return clean;
}

/// "1 sample", "2 samples".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string in_quotes(std::string_view text) {
  return std::string("'").append(text).append("'");
}

}  // namespace pmu64
