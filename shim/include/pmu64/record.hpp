// A view of one record that the kernel wrote to a ring, or that a perf.data file holds. It gives
// the type and the bytes; a Decoder gives the fields.
#pragma once

#include <optional>
#include <string_view>

#include "pmu64/bytes.hpp"
#include "pmu64/export.hpp"
#include "pmu64/wire.hpp"

namespace pmu64 {

/// Whose code was running. An address cannot tell: s390's kernel lies below 4 GiB.
enum class CpuMode : std::uint8_t {
  unknown = 0,
  kernel = 1,
  user = 2,
  hypervisor = 3,
  guest_kernel = 4,
  guest_user = 5,
};

/// A view: it and all that is decoded from it live as long as the bytes do.
class Record {
 public:
  /// `data` holds `header.size` bytes, at least 8; `header` is in this machine's byte order.
  Record(const std::byte* data, wire::EventHeader header)
      : data_(data), type_(header.type), misc_(header.misc), size_(header.size) {}

  /// The record at the start of `bytes`, or nothing if it is cut short or claims under 8 bytes.
  static std::optional<Record> parse(Bytes bytes, std::endian order = std::endian::native) {
    if (bytes.size() < sizeof(wire::EventHeader)) return std::nullopt;
    const std::byte* data = bytes.data();
    const wire::EventHeader header{load<std::uint32_t>(data, order),
                                   load<std::uint16_t>(data + 4, order),
                                   load<std::uint16_t>(data + 6, order)};
    if (header.size < sizeof header || header.size > bytes.size()) return std::nullopt;
    return Record(data, header);
  }

  /// A wire::record_type, or a number that a later kernel or a perf.data file defines.
  std::uint32_t type() const { return type_; }
  std::uint16_t misc() const { return misc_; }
  CpuMode cpu_mode() const { return static_cast<CpuMode>(misc_ & wire::misc::cpumode_mask); }

  /// With the header.
  std::uint16_t size() const { return size_; }
  Bytes bytes() const { return {data_, size_}; }
  Bytes body() const { return bytes().subspan(sizeof(wire::EventHeader)); }

 private:
  const std::byte* data_;
  std::uint32_t type_;
  std::uint16_t misc_;
  std::uint16_t size_;
};

/// "MMAP2" for record_type::mmap2; empty for a type that this library does not know.
PMU64_API std::string_view record_type_name(std::uint32_t type);

}  // namespace pmu64
