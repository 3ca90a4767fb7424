#include "pmu64/trace.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace pmu64 {
namespace {

using Cause = MissedSamples::Cause;

// The indices of the instructions to sample in one range.
struct Due {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint64_t period = 1;

  std::uint64_t operator[](std::uint32_t nth) const { return first + nth * period; }
};

// Subtracts before it adds, since a period may be close to 2^64.
Due advance(std::uint64_t& since_sample, std::uint64_t period, std::uint32_t instructions) {
  const std::uint64_t first = period - since_sample - 1;
  if (first >= instructions) {
    since_sample += instructions;
    return {};
  }
  const std::uint64_t after_first = instructions - first - 1;
  since_sample = after_first % period;
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(after_first / period + 1),
          period};
}

// Reads ahead, so that a walk calls the CodeReader once for many instructions.
class HalfwordReader {
 public:
  HalfwordReader(const CodeReader& read_code, const InstructionRange& range)
      : read_code_(read_code), range_(range) {}

  // Addresses only rise.
  std::optional<std::uint16_t> at(std::uint64_t address) {
    if (address - base_ >= size_ || address - base_ + 2 > size_) {
      const std::uint64_t wanted = std::min<std::uint64_t>(bytes_.size(), range_.end - address);
      const auto space = std::span(bytes_).first(static_cast<std::size_t>(wanted));
      base_ = address;
      size_ = read_code_ ? std::min(read_code_(range_.source, address, space), space.size()) : 0;
      if (size_ < 2) return std::nullopt;
    }
    // Instructions are little-endian even where data is not (BE-8).
    const auto offset = static_cast<std::size_t>(address - base_);
    return static_cast<std::uint16_t>(std::to_integer<unsigned>(bytes_[offset]) |
                                      std::to_integer<unsigned>(bytes_[offset + 1]) << 8);
  }

 private:
  const CodeReader& read_code_;
  const InstructionRange& range_;
  std::array<std::byte, 256> bytes_{};
  std::uint64_t base_ = 0;
  std::size_t size_ = 0;
};

// Walks to the last instruction whichever samples are due: arriving there is the evidence that
// this code is the code that ran.
std::optional<MissedSamples> walk_t32(const InstructionRange& range, const Due& due,
                                      const CodeReader& read_code,
                                      std::vector<std::uint64_t>& addresses) {
  HalfwordReader code(read_code, range);
  const MissedSamples different{Cause::different_code, range.start};
  const std::uint64_t last_offset = range.last_address() - range.start;
  std::uint64_t offset = 0;
  for (std::uint32_t index = 0;; ++index) {
    const auto found = static_cast<std::uint32_t>(addresses.size());
    if (found < due.count && due[found] == index) addresses.push_back(range.start + offset);
    if (index == range.count - 1) break;
    if (offset >= last_offset) return different;
    const auto halfword = code.at(range.start + offset);
    if (!halfword) return MissedSamples{Cause::unreadable_code, range.start + offset};
    offset += t32_instruction_size(*halfword);
  }
  if (offset != last_offset) return different;
  return std::nullopt;
}

}  // namespace

InstructionSampler::InstructionSampler(std::uint64_t period, CodeReader read_code)
    : period_(period), read_code_(std::move(read_code)) {}

std::optional<MissedSamples> InstructionSampler::add(const InstructionRange& range,
                                                     const Sink& sink) {
  if (period_ == 0) return std::nullopt;
  const Due due = advance(since_sample_[range.source], period_, range.count);
  if (due.count == 0) return std::nullopt;
  if (!is_well_formed(range)) return MissedSamples{Cause::malformed_range, range.start, due.count};

  const auto emit = [&](std::uint64_t address) { sink({address, range.source, range.isa}); };
  if (range.isa != Isa::t32) {
    for (std::uint32_t nth = 0; nth < due.count; ++nth) emit(range.start + 4 * due[nth]);
    return std::nullopt;
  }

  // The range itself says where its first and last instructions are.
  const bool on_first = due.first == 0;
  const bool on_last = range.count > 1 && due[due.count - 1] == range.count - 1;
  const std::uint32_t inside = due.count - (on_first ? 1 : 0) - (on_last ? 1 : 0);
  std::optional<MissedSamples> missed;
  if (inside > 0) {
    std::vector<std::uint64_t> addresses;
    missed = walk_t32(range, due, read_code_, addresses);
    if (!missed) {
      std::ranges::for_each(addresses, emit);
      return std::nullopt;
    }
    missed->count = inside;
  }
  if (on_first) emit(range.start);
  if (on_last) emit(range.last_address());
  return missed;
}

}  // namespace pmu64
