#include "utf8.hpp"

#include <array>
#include <bit>

namespace pmu64::monitor {
namespace {

// 0 if `text` does not start with a character. glibc's decoders need locale files, which boards
// lack.
std::size_t character_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const std::size_t size = std::countl_one(first);
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  char32_t code = first & 0x7f >> size;
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x1'0000};
  const bool is_forbidden = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code >= least[size] && code <= 0x10'ffff && !is_forbidden ? size : 0;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    valid += size != 0 ? text.substr(0, size) : "\xef\xbf\xbd";
    text.remove_prefix(size != 0 ? size : 1);
  }
  return valid;
}

}  // namespace pmu64::monitor
