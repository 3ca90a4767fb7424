// A growing buffer in which the perf.data writer assembles records and header sections.
#pragma once

#include <cstring>
#include <limits>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pmu64/bytes.hpp"
#include "pmu64/wire.hpp"

namespace pmu64::perfdata {

// Appends values in this machine's byte order.
class ByteBuilder {
 public:
  Bytes bytes() const { return bytes_; }
  std::size_t size() const { return bytes_.size(); }
  void clear() { bytes_.clear(); }
  void keep_first(std::size_t count) { bytes_.resize(count); }

  void put_bytes(Bytes bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  void put_zeros(std::size_t count) { bytes_.resize(bytes_.size() + count); }

  template <class T>
    requires std::has_unique_object_representations_v<T>
  void put(const T& value) {
    put_bytes(std::as_bytes(std::span(&value, 1)));
  }
  void put_u32(std::size_t value) { put(static_cast<std::uint32_t>(value)); }

  static std::size_t padded_size(std::string_view text) { return (text.size() + 8) / 8 * 8; }

  // With a NUL, and padded to a multiple of 8.
  void put_text(std::string_view text) {
    put_bytes(std::as_bytes(std::span(text)));
    put_zeros(padded_size(text) - text.size());
  }

  // Starts a record; pass the result to end_record().
  std::size_t begin_record(std::uint32_t type, std::uint16_t misc = 0) {
    put(wire::EventHeader{type, misc, 0});
    return size() - sizeof(wire::EventHeader);
  }

  // Takes the record back, and returns false, if its size does not fit its header.
  bool end_record(std::size_t start) {
    if (size() - start > std::numeric_limits<std::uint16_t>::max()) {
      bytes_.resize(start);
      return false;
    }
    const auto length = static_cast<std::uint16_t>(size() - start);
    std::memcpy(&bytes_[start + offsetof(wire::EventHeader, size)], &length, sizeof length);
    return true;
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace pmu64::perfdata
