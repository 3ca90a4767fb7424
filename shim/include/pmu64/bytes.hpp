// Integers in a byte stream of either byte order, at any alignment.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "pmu64/export.hpp"

namespace pmu64 {

using Bytes = std::span<const std::byte>;

template <std::integral T>
constexpr T byte_swapped(T value) {
  if constexpr (sizeof(T) == 8) {
    return static_cast<T>(__builtin_bswap64(static_cast<std::uint64_t>(value)));
  } else if constexpr (sizeof(T) == 4) {
    return static_cast<T>(__builtin_bswap32(static_cast<std::uint32_t>(value)));
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<T>(__builtin_bswap16(static_cast<std::uint16_t>(value)));
  } else {
    return value;
  }
}

/// The caller vouches for sizeof(T) readable bytes.
template <std::integral T>
T load(const std::byte* from, std::endian order = std::endian::native) {
  T value;
  std::memcpy(&value, from, sizeof value);
  if (order == std::endian::native) [[likely]] {
    return value;
  }
  return byte_swapped(value);
}

/// A pointer as the kernel wants it. A direct cast to u64 sign-extends under 32-bit GCC.
template <class T>
std::uint64_t address_of(T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// Steps through a view that has size() and an operator[] which returns by value.
template <class View>
class IndexIterator {
 public:
  using value_type = typename View::value_type;
  using difference_type = std::int32_t;

  IndexIterator() = default;
  IndexIterator(const View* view, std::uint32_t index) : view_(view), index_(index) {}
  value_type operator*() const { return (*view_)[index_]; }
  IndexIterator& operator++() {
    ++index_;
    return *this;
  }
  IndexIterator operator++(int) { return {view_, index_++}; }
  bool operator==(const IndexIterator&) const = default;

 private:
  const View* view_ = nullptr;
  std::uint32_t index_ = 0;
};

/// A view of consecutive u64 values.
class Words {
 public:
  using value_type = std::uint64_t;

  Words() = default;
  explicit Words(Bytes bytes, std::endian order = std::endian::native)
      : bytes_(bytes), order_(order) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(bytes_.size() / 8); }
  bool empty() const { return size() == 0; }
  Bytes bytes() const { return bytes_; }
  std::endian order() const { return order_; }
  std::uint64_t operator[](std::uint32_t index) const {
    return load<std::uint64_t>(bytes_.data() + std::size_t{index} * 8, order_);
  }
  IndexIterator<Words> begin() const { return {this, 0}; }
  IndexIterator<Words> end() const { return {this, size()}; }

 private:
  Bytes bytes_;
  std::endian order_ = std::endian::native;
};

}  // namespace pmu64
