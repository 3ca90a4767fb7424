// Lets a large record of a file wait for its turn as a note of where it lies. Samples with a copy
// of the stack would soon fill the sort window, and reading them twice costs less than holding
// them.
#pragma once

#include <vector>

#include "pmu64/record.hpp"
#include "pmu64/result.hpp"

namespace pmu64::perfdata {

class Bookmarks {
 public:
  // Larger than any sample with a callchain of the kernel's default depth.
  static constexpr std::uint32_t least_record_size = 2048;

  Bookmarks(std::int32_t descriptor, std::endian order) : descriptor_(descriptor), order_(order) {}

  static bool is_bookmark(Record record) { return record.type() == bookmark_type; }

  // A small record that stands for the one at `position`. Valid until the next call.
  Record mark(Record record, std::uint64_t position);
  // Reads the record that `bookmark` stands for. Valid until the next call.
  Result<Record> follow(Record bookmark);

 private:
  // The same in both byte orders, and above the type of every record that is sorted.
  static constexpr std::uint32_t bookmark_type = 0xffff'ffff;

  struct Bookmark {
    wire::EventHeader header;  // In the file's byte order, like that of any record.
    std::uint64_t position;
    wire::EventHeader marked;
  };

  std::int32_t descriptor_;
  std::endian order_;
  Bookmark last_{};
  std::vector<std::byte> bytes_;
};

}  // namespace pmu64::perfdata
