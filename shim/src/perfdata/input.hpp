// The byte source of the perf.data reader. It hides whether the bytes come from a file or a pipe.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "pmu64/bytes.hpp"
#include "pmu64/record.hpp"
#include "pmu64/result.hpp"

namespace pmu64::perfdata {

// Buffered reading of a file or a pipe, with 64-bit positions on every target.
class Input {
 public:
  static constexpr std::uint64_t unbounded = std::numeric_limits<std::uint64_t>::max();

  static Result<Input> attach(std::int32_t descriptor);

  std::int32_t descriptor() const { return descriptor_; }
  // Empty for a pipe.
  std::optional<std::uint64_t> file_size() const { return file_size_; }
  std::uint64_t position() const { return position_; }

  // Only in a file. It then seems to end at `limit`.
  void seek(std::uint64_t position, std::uint64_t limit = unbounded);

  // The unread bytes that are at hand, valid until the next call of fill().
  Bytes available() const { return Bytes(buffer_).subspan(begin_, end_ - begin_); }
  // At most as many as are available.
  void consume(std::size_t size) {
    begin_ += size;
    position_ += size;
  }

  // Makes `size` bytes available, or else all that are left.
  Result<void> fill(std::size_t size);
  // Makes the next record available. Empty if the input ends first or its size is impossible.
  Result<std::optional<Record>> peek_record(std::endian order);
  // False if the input ends first.
  Result<bool> skip(std::uint64_t size);

 private:
  Input(std::int32_t descriptor, std::optional<std::uint64_t> file_size)
      : descriptor_(descriptor), file_size_(file_size) {}

  std::int32_t descriptor_;
  std::optional<std::uint64_t> file_size_;
  std::uint64_t position_ = 0;  // Of buffer_[begin_].
  std::uint64_t limit_ = unbounded;
  std::vector<std::byte> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace pmu64::perfdata
