// The format is that of Arm's "Exception Handling ABI", sections 6, 7 and 10.3.
#include "arm_exidx.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace pmu64 {
namespace {

constexpr std::uint32_t is_compact = 1U << 31;

// A signed offset of 31 bits from the place where it is stored.
std::uint32_t relative_address(std::uint64_t place, std::uint32_t word) {
  return static_cast<std::uint32_t>(place) + (static_cast<std::int32_t>(word << 1) >> 1);
}

// The bytes of an entry's unwind instructions, from the words at its start.
std::optional<std::vector<std::uint8_t>> instructions_in(Bytes words, std::endian order) {
  if (words.size() < 4) return std::nullopt;
  std::uint32_t first = load<std::uint32_t>(words.data(), order);
  int bytes_in_first = 3;
  std::size_t more_words = 0;
  if ((first & is_compact) == 0) {
    // The address of a personality routine. GCC's and LLVM's are followed by a count and
    // instructions.
    words = words.subspan(4);
    if (words.size() < 4) return std::nullopt;
    first = load<std::uint32_t>(words.data(), order);
    more_words = first >> 24;
  } else if ((first >> 24 & 0x0f) != 0) {
    bytes_in_first = 2;
    more_words = first >> 16 & 0xff;
  }
  if (words.size() / 4 <= more_words) return std::nullopt;
  std::vector<std::uint8_t> bytes;
  for (std::size_t index = 0; index <= more_words; ++index) {
    const auto word = load<std::uint32_t>(words.data() + index * 4, order);
    for (int left = index == 0 ? bytes_in_first : 4; left > 0; --left)
      bytes.push_back(word >> (8 * (left - 1)) & 0xff);
  }
  return bytes;
}

// Runs the instructions on a virtual stack pointer that is a register plus an offset.
std::optional<FrameRule> rule_from_instructions(const std::vector<std::uint8_t>& bytes) {
  std::uint32_t base = arm::sp;
  std::int64_t offset = 0;
  std::map<std::uint32_t, std::int64_t> popped;
  const auto pop = [&](std::uint32_t mask) {
    for (; mask != 0; mask &= mask - 1, offset += 4) popped[std::countr_zero(mask)] = offset;
  };
  std::size_t at = 0;
  const auto next = [&]() -> std::uint32_t { return at < bytes.size() ? bytes[at++] : 0; };
  while (at < bytes.size()) {
    const std::uint32_t code = next();
    if (code == 0xb0) break;
    if (popped.contains(arm::sp)) return std::nullopt;  // What follows would depend on memory.
    if (code < 0x80) {
      offset += (code < 0x40 ? 4 : -4) * (std::int64_t{code & 0x3f} + 1);
    } else if (code < 0x90) {
      const std::uint32_t mask = (code & 0x0f) << 12 | next() << 4;
      if (mask == 0) return std::nullopt;
      pop(mask);
    } else if (code < 0xa0 && popped.empty()) {
      base = code & 0x0f;
      offset = 0;
    } else if (code >= 0xa0 && code < 0xb0) {
      pop(((2U << (code & 7)) - 1) << 4 | (code & 8) << 11);
    } else if (code == 0xb1) {
      pop(next() & 0x0f);
    } else if (code == 0xb2) {
      offset += 0x204;
      for (std::uint32_t shift = 2, part = 0x80; (part & 0x80) != 0 && shift < 32; shift += 7) {
        part = next();
        offset += std::int64_t{part & 0x7f} << shift;
      }
    } else if (code == 0xb3 || code == 0xc8 || code == 0xc9) {
      // Floating-point registers. The older way to save them takes one more word.
      offset += ((next() & 0x0f) + 1) * 8 + (code == 0xb3 ? 4 : 0);
    } else if ((code & 0xf8) == 0xb8 || (code & 0xf8) == 0xd0) {
      offset += ((code & 7) + 1) * 8 + (code < 0xd0 ? 4 : 0);
    } else {
      return std::nullopt;
    }
  }
  FrameRule rule{.cfa_register = base,
                 .cfa_offset = offset,
                 .return_register = popped.contains(arm::pc) ? arm::pc : arm::lr};
  for (const auto& [number, place] : popped)
    rule.saved.push_back({number, SavedRegister::Place::at_offset, place - offset});
  return rule;
}

}  // namespace

std::vector<std::uint32_t> exidx_starts(const ElfFile& file) {
  std::vector<std::uint32_t> starts;
  const ElfFile::Section table = file.section(".ARM.exidx").value_or(ElfFile::Section{});
  for (std::size_t at = 0; at + 8 <= table.bytes.size(); at += 8) {
    const auto word = load<std::uint32_t>(&table.bytes[at], file.header().order);
    starts.push_back(relative_address(table.address + at, word) & ~1U);
  }
  return starts;
}

std::optional<FrameRule> exidx_rule(const ElfFile& file, std::uint64_t address) {
  const auto table = file.section(".ARM.exidx");
  if (!table) return std::nullopt;
  const std::endian order = file.header().order;
  const auto word = [&](std::size_t offset) {
    return load<std::uint32_t>(table->bytes.data() + offset, order);
  };

  // Each entry is a function's address and how to unwind it, and holds until the next entry's.
  const auto entries =
      std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(table->bytes.size() / 8));
  const auto above =
      std::ranges::upper_bound(entries, address, {}, [&](std::uint32_t index) -> std::uint64_t {
        return relative_address(table->address + index * 8, word(index * 8)) & ~1U;
      });
  if (above == entries.begin()) return std::nullopt;
  const std::size_t place = std::size_t{*std::ranges::prev(above)} * 8 + 4;
  if (word(place) == 1) return std::nullopt;
  const auto bytes =
      instructions_in((word(place) & is_compact) != 0
                          ? table->bytes.subspan(place, 4)
                          : file.bytes_at(relative_address(table->address + place, word(place))),
                      order);
  return bytes ? rule_from_instructions(*bytes) : std::nullopt;
}

}  // namespace pmu64
