// Any ranges over any code. Each sample that is due must be delivered, at the right address, or be
// reported as missed.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "pmu64/bytes.hpp"
#include "pmu64/trace.hpp"

namespace {

using namespace pmu64;

constexpr std::size_t code_size = 64;
constexpr std::size_t range_size = 8;
constexpr std::uint32_t sources = 4;
constexpr std::uint32_t max_samples_in_range = 4096;

void require(bool holds) {
  if (!holds) std::abort();
}

// The code is there twice: at the bottom of the address space, and at its top.
std::size_t copy_code(Bytes code, std::uint64_t address, std::span<std::byte> out) {
  if (address + code_size >= 2 * code_size) return 0;
  const Bytes rest = code.subspan(static_cast<std::size_t>(address % code_size));
  const std::size_t size = std::min(rest.size(), out.size());
  std::copy_n(rest.begin(), size, out.begin());
  return size;
}

// Mostly small numbers, so that well-formed ranges are common; a top bit makes one huge.
InstructionRange range_from(Bytes bytes) {
  const auto at = [&](std::size_t index) { return std::to_integer<std::uint32_t>(bytes[index]); };
  const auto number = [&](std::size_t index) {
    return std::uint64_t{at(index) % 128} - (at(index) >= 128 ? 128 : 0);
  };
  return {.start = number(0),
          .end = number(0) + number(1) + (std::uint64_t{at(7) / 128} << 34),
          .count = static_cast<std::uint32_t>(number(2)),
          .source = at(3) % sources,
          .isa = static_cast<Isa>(at(4) % 3),
          .last_size = static_cast<std::uint8_t>(at(5) % 6),
          .transfer = static_cast<Transfer>(at(6) % 5)};
}

std::optional<std::uint64_t> address_of_instruction(const InstructionRange& range,
                                                    std::uint64_t index, Bytes code) {
  if (range.isa != Isa::t32) return range.start + 4 * index;
  if (index == range.count - 1) return range.last_address();
  std::uint64_t address = range.start;
  for (std::array<std::byte, 2> halfword{}; index > 0; --index) {
    if (copy_code(code, address, halfword) < 2) return std::nullopt;
    address += halfword[1] >= std::byte{0xe8} ? 4 : 2;
  }
  return address;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Bytes input = std::as_bytes(std::span(data, size));
  if (size < 8 + code_size) return 0;
  const auto period =
      std::max<std::uint64_t>(load<std::uint64_t>(input.data(), std::endian::little), 1);
  const Bytes code = input.subspan(8, code_size);
  InstructionSampler sampler(period, [&](std::uint32_t, std::uint64_t address, auto out) {
    return copy_code(code, address, out);
  });
  std::int64_t open_branches = 0;
  BranchTracker tracker([&](const TracedBranch&) { --open_branches; });

  std::array<std::uint64_t, sources> executed{};
  for (Bytes rest = input.subspan(8 + code_size); rest.size() >= range_size;
       rest = rest.subspan(range_size)) {
    const InstructionRange range = range_from(rest);
    const bool well_formed = is_well_formed(range);
    if (well_formed && range.count / period > max_samples_in_range) continue;
    tracker.add(range);
    open_branches += well_formed && range.count > 0 && range.transfer != Transfer::none ? 1 : 0;

    std::vector<std::uint64_t> taken;
    const auto missed = sampler.add(range, [&](const auto& one) { taken.push_back(one.address); });
    const std::uint64_t before = executed[range.source];
    executed[range.source] += range.count;
    require(taken.size() + (missed ? missed->count : 0) ==
            executed[range.source] / period - before / period);
    for (std::size_t nth = 0; nth < taken.size(); ++nth) {
      const std::uint64_t index = period - 1 - before % period + nth * period;
      require(missed ? taken[nth] == range.start || taken[nth] == range.last_address()
                     : taken[nth] == address_of_instruction(range, index, code));
    }
  }
  tracker.finish();
  require(open_branches == 0);
  return 0;
}
