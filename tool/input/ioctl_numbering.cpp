#include "input/ioctl_numbering.hpp"

#include <llvm/ADT/StringExtras.h>

#include "input/make_text.hpp"

namespace abiparity {
namespace {

constexpr std::uint32_t generic_tcgets = 0x5401;
constexpr unsigned direction_shift = 29;
constexpr std::uint32_t reads = 2;
constexpr std::uint32_t writes = 4;

std::uint32_t number_in(llvm::StringRef digits) {
  std::uint32_t number = 0;
  return llvm::to_integer(digits, number) ? number : 0;
}

}  // namespace

std::uint32_t IoctlNumbering::generic(std::uint32_t number) const {
  for (const llvm::StringRef entry : words_in(file_numbers)) {
    if (number == number_in(entry.split('=').first)) return number_in(entry.split('=').second);
  }
  for (const llvm::StringRef entry : words_in(terminal_numbers)) {
    const auto [first, last] = entry.split('-');
    if (number >= number_in(first) && number <= number_in(last.empty() ? first : last))
      return generic_tcgets;
  }
  if (!has_three_directions) return number;
  if ((number >> 8 & 0xff) == 'T') return 0;
  const std::uint32_t direction = number >> direction_shift;
  return (number & ((1U << direction_shift) - 1)) | ((direction & reads) != 0 ? 1U << 31 : 0) |
         ((direction & writes) != 0 ? 1U << 30 : 0);
}

}  // namespace abiparity
