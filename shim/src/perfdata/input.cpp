#include "input.hpp"

#include <algorithm>

#include "file_io.hpp"

namespace pmu64::perfdata {
namespace {

constexpr std::size_t block_size = std::size_t{128} * 1024;

}  // namespace

Result<Input> Input::attach(std::int32_t descriptor) {
  auto size = sys::regular_file_size(descriptor);
  if (!size) return size.error();
  Input input(descriptor, *size);
  if (*size) input.seek(0);
  return input;
}

void Input::seek(std::uint64_t position, std::uint64_t limit) {
  limit_ = std::min(limit, file_size_.value_or(0));
  position_ = std::min(position, limit_);
  begin_ = end_ = 0;
}

Result<void> Input::fill(std::size_t size) {
  if (end_ - begin_ >= size) return {};
  if (begin_ > 0) std::ranges::copy(available(), buffer_.begin());
  end_ -= begin_;
  begin_ = 0;
  const std::uint64_t wanted =
      std::min<std::uint64_t>(std::max(size, block_size), limit_ - position_);
  if (buffer_.size() < wanted) buffer_.resize(static_cast<std::size_t>(wanted));

  while (end_ < std::min<std::uint64_t>(size, wanted)) {
    const auto room = std::span(buffer_).first(static_cast<std::size_t>(wanted)).subspan(end_);
    const auto got = sys::read_some(descriptor_, room,
                                    file_size_ ? std::optional(position_ + end_) : std::nullopt);
    if (!got) return got.error();
    if (*got == 0) break;
    end_ += *got;
  }
  return {};
}

Result<std::optional<Record>> Input::peek_record(std::endian order) {
  if (auto filled = fill(sizeof(wire::EventHeader)); !filled) return filled.error();
  if (available().size() >= sizeof(wire::EventHeader)) {
    const auto size =
        load<std::uint16_t>(available().data() + offsetof(wire::EventHeader, size), order);
    if (auto filled = fill(size); !filled) return filled.error();
  }
  return Record::parse(available(), order);
}

Result<bool> Input::skip(std::uint64_t size) {
  if (file_size_ && size > available().size()) {
    const bool fits = size <= limit_ - position_;
    seek(fits ? position_ + size : limit_, limit_);
    return fits;
  }
  while (size > 0) {
    if (auto filled = fill(1); !filled) return filled.error();
    const auto step = static_cast<std::size_t>(std::min<std::uint64_t>(size, available().size()));
    if (step == 0) return false;
    consume(step);
    size -= step;
  }
  return true;
}

}  // namespace pmu64::perfdata
