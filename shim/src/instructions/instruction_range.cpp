#include "pmu64/trace.hpp"

namespace pmu64 {

std::string_view isa_name(Isa isa) {
  switch (isa) {
    case Isa::a32:
      return "A32";
    case Isa::t32:
      return "T32";
    case Isa::a64:
      return "A64";
  }
  return "unknown";
}

bool is_well_formed(const InstructionRange& range) {
  const std::uint64_t length = range.end - range.start;
  if (range.count == 0) return length == 0;
  // Only a range that ends with the address space has an `end` below its start: zero.
  if (range.end < range.start && range.end != 0) return false;

  const std::uint64_t before_last = range.count - 1;
  if (range.isa == Isa::a32 || range.isa == Isa::a64) {
    return range.start % 4 == 0 && range.last_size == 4 && length == 4 * before_last + 4;
  }
  return range.isa == Isa::t32 && range.start % 2 == 0 && length % 2 == 0 &&
         (range.last_size == 2 || range.last_size == 4) &&
         length >= 2 * before_last + range.last_size && length <= 4 * before_last + range.last_size;
}

}  // namespace pmu64
