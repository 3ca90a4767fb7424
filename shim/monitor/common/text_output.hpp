// Buffered standard output with printf's padding, at a fraction of printf's cost.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace pmu64::monitor {

// Throws pmu64::Exception if the output cannot be written. The owner calls flush() at the end.
// Each value is aligned to the right of `width` columns.
class TextOutput {
 public:
  void put(char character) { *claim(1) = character; }

  // In words, since a call of memcpy in a static 32-bit program costs more than such a copy.
  [[gnu::always_inline]] void put(std::string_view text, std::size_t width = 0) {
    char* place = column(text.size(), width, ' ');
    for (; text.size() >= word; text.remove_prefix(word), place += word) {
      std::memcpy(place, text.data(), word);
    }
    for (const char character : text) *place++ = character;
  }

  // Returns the length without the padding.
  std::size_t decimal(std::uint64_t value, std::size_t width = 0, char fill = ' ') {
    // A 32-bit machine divides 64-bit numbers slowly.
    if (value >> 32 == 0) return digits(static_cast<std::uint32_t>(value), width, fill);
    return digits(value, width, fill);
  }

  void hex(std::uint64_t value, std::size_t width = 0) {
    const std::size_t size = (std::bit_width(value | 1) + 3) / 4;
    char* const first = column(size, width, ' ');
    for (char* place = first + size; place != first; value >>= 4) {
      *--place = "0123456789abcdef"[value & 15];
    }
  }

  void address(std::uint64_t value) {
    put("0x");
    hex(value);
  }

  void flush();

 private:
  static constexpr std::size_t word = 8;

  template <class T>
  std::size_t digits(T value, std::size_t width, char fill) {
    std::size_t size = 1;
    for (T power = 1; power <= value / 10; power *= 10) ++size;
    char* const first = column(size, width, fill);
    std::to_chars(first, first + size, value);
    return size;
  }

  // Pads, and returns the place for `size` characters.
  [[gnu::always_inline]] char* column(std::size_t size, std::size_t width, char fill) {
    const std::size_t padding = width > size ? width - size : 0;
    char* const place = claim(padding + size);
    for (std::size_t done = 0; done < padding; done += word) std::memset(place + done, fill, word);
    return place + padding;
  }

  // A word more than `size` may be written there.
  [[gnu::always_inline]] char* claim(std::size_t size) {
    if (buffer_.size() - size_ < size + word) [[unlikely]] {
      make_room(size + word);
    }
    size_ += size;
    return buffer_.data() + size_ - size;
  }

  void make_room(std::size_t size);

  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} * 1024);
  std::size_t size_ = 0;
};

}  // namespace pmu64::monitor
