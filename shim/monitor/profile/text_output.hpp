// Buffered standard output with printf's padding, at a fraction of printf's cost.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <vector>

namespace pmu64::monitor {

// Throws pmu64::Exception if the output cannot be written. The owner calls flush() at the end.
class TextOutput {
 public:
  void put(char character) {
    if (size_ == buffer_.size()) flush();
    buffer_[size_++] = character;
  }

  // Aligned to the right of `width` columns.
  void put(std::string_view text, std::size_t width = 0, char fill = ' ') {
    const std::size_t padding = width > text.size() ? width - text.size() : 0;
    char* place = claim(padding + text.size());
    std::copy(text.begin(), text.end(), std::fill_n(place, padding, fill));
  }

  void decimal(std::uint64_t value, std::size_t width = 0, char fill = ' ') {
    // A 32-bit machine divides 64-bit numbers slowly.
    if (value >> 32 == 0) {
      number(static_cast<std::uint32_t>(value), 10, width, fill);
    } else {
      number(value, 10, width, fill);
    }
  }
  void hex(std::uint64_t value, std::size_t width = 0) { number(value, 16, width, ' '); }
  void address(std::uint64_t value) {
    put("0x");
    hex(value);
  }

  // Returns the length without the padding.
  std::size_t signed_decimal(std::int32_t value, std::size_t width = 0, char fill = ' ') {
    return number(value, 10, width, fill);
  }

  void flush();

 private:
  template <class T>
  std::size_t number(T value, int base, std::size_t width, char fill) {
    std::array<char, 24> digits;
    const char* end = std::to_chars(digits.begin(), digits.end(), value, base).ptr;
    put({digits.data(), end}, width, fill);
    return static_cast<std::size_t>(end - digits.data());
  }

  char* claim(std::size_t size) {
    if (buffer_.size() - size_ < size) {
      flush();
      buffer_.resize(std::max(buffer_.size(), size));
    }
    size_ += size;
    return buffer_.data() + size_ - size;
  }

  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} * 1024);
  std::size_t size_ = 0;
};

}  // namespace pmu64::monitor
