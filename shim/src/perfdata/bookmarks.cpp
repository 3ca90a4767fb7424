#include "bookmarks.hpp"

#include "file_io.hpp"
#include "format.hpp"

namespace pmu64::perfdata {

Record Bookmarks::mark(Record record, std::uint64_t position) {
  constexpr std::uint16_t size = sizeof(Bookmark);
  last_ = {{bookmark_type, 0, order_ == std::endian::native ? size : byte_swapped(size)},
           position,
           {record.type(), record.misc(), record.size()}};
  return {reinterpret_cast<const std::byte*>(&last_), {bookmark_type, 0, size}};
}

Result<Record> Bookmarks::follow(Record bookmark) {
  Bookmark place{};
  std::memcpy(&place, bookmark.bytes().data(), sizeof place);
  bytes_.resize(place.marked.size);
  for (std::size_t filled = 0; filled < bytes_.size();) {
    const auto got =
        sys::read_some(descriptor_, std::span(bytes_).subspan(filled), place.position + filled);
    if (!got) return got.error();
    if (*got == 0) return malformed("became shorter while it was read");
    filled += *got;
  }
  return Record(bytes_.data(), place.marked);
}

}  // namespace pmu64::perfdata
