// Records made by hand, in either byte order.
#pragma once

#include <string_view>
#include <vector>

#include "pmu64/record.hpp"

namespace pmu64::test {

class RecordBuilder {
 public:
  explicit RecordBuilder(std::uint32_t type, std::uint16_t misc = 0,
                         std::endian order = std::endian::native)
      : order_(order) {
    put(type).put(misc).put(std::uint16_t{0});
  }

  RecordBuilder& u64(std::initializer_list<std::uint64_t> values) { return put_all(values); }
  RecordBuilder& u32(std::initializer_list<std::uint32_t> values) { return put_all(values); }
  RecordBuilder& u16(std::initializer_list<std::uint16_t> values) { return put_all(values); }

  RecordBuilder& raw(std::string_view bytes) {
    for (const char byte : bytes) put(byte);
    return *this;
  }

  /// With a NUL, and padded to 8.
  RecordBuilder& text(std::string_view text) {
    raw(text).put('\0');
    while (bytes_.size() % 8 != 0) put('\0');
    return *this;
  }

  Record record() const { return *Record::parse(bytes_, order_); }
  Bytes bytes() const { return bytes_; }

  /// The first `size` bytes as a record, with no readable byte after them.
  RecordBuilder cut_to(std::size_t size) const {
    RecordBuilder shorter = *this;
    shorter.bytes_ = std::vector(bytes_.data(), bytes_.data() + size);
    shorter.store(6, static_cast<std::uint16_t>(size));
    return shorter;
  }

 private:
  template <class T>
  void store(std::size_t offset, T value) {
    for (std::size_t byte = 0; byte < sizeof value; ++byte) {
      const std::size_t place = order_ == std::endian::little ? byte : sizeof value - 1 - byte;
      bytes_.at(offset + byte) = static_cast<std::byte>(value >> 8 * place);
    }
  }

  template <class T>
  RecordBuilder& put(T value) {
    bytes_.resize(bytes_.size() + sizeof value);
    store(bytes_.size() - sizeof value, value);
    if (bytes_.size() >= 8) store(6, static_cast<std::uint16_t>(bytes_.size()));
    return *this;
  }

  template <class T>
  RecordBuilder& put_all(std::initializer_list<T> values) {
    for (const T value : values) put(value);
    return *this;
  }

  std::endian order_;
  std::vector<std::byte> bytes_;
};

}  // namespace pmu64::test
