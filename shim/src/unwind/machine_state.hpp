// The registers and the stack of a sampled thread, as the unwinder steps outwards through its
// frames.
#pragma once

#include <array>
#include <optional>

#include "frame_rule.hpp"
#include "pmu64/bytes.hpp"

namespace pmu64 {

/// The part of a thread's stack that lies beyond a sample's copy.
class OuterStack {
 public:
  virtual ~OuterStack() = default;
  /// From `address` on, at least to the end of its aligned word. Empty if that is not known.
  virtual Bytes bytes_at(std::uint64_t address) = 0;
};

/// Register numbers are DWARF's.
struct MachineState {
  static constexpr std::uint32_t most_registers = 33;

  std::array<std::uint64_t, most_registers> registers;
  std::uint64_t known = 0;  ///< A bit for each register.
  bool is_64_bit = false;
  /// The kernel's copy, which begins at `stack_start`.
  Bytes stack;
  std::uint64_t stack_start = 0;
  std::endian order = std::endian::native;
  OuterStack* outer = nullptr;
  /// Set when a word above `stack_start` was asked for in vain.
  mutable bool missed_a_word = false;

  std::uint64_t wrapped(std::uint64_t value) const {
    return is_64_bit ? value : value & 0xffff'ffff;
  }

  std::optional<std::uint64_t> get(std::uint64_t number) const {
    if (number >= most_registers || (known >> number & 1) == 0) return std::nullopt;
    return registers[number];
  }
  void set(std::uint32_t number, std::optional<std::uint64_t> value) {
    registers[number] = wrapped(value.value_or(0));
    known = value ? known | std::uint64_t{1} << number : known & ~(std::uint64_t{1} << number);
  }

  /// Nothing if the copy does not hold that word.
  std::optional<std::uint64_t> word_at(std::uint64_t address) const {
    const std::uint64_t offset = wrapped(address) - stack_start;
    const std::size_t size = is_64_bit ? 8 : 4;
    Bytes bytes = offset < stack.size() ? stack.subspan(static_cast<std::size_t>(offset)) : Bytes{};
    if (bytes.size() < size) [[unlikely]] {
      if (outer != nullptr) bytes = outer->bytes_at(wrapped(address));
      if (bytes.size() < size) {
        missed_a_word = missed_a_word || wrapped(address) >= stack_start;
        return std::nullopt;
      }
    }
    const std::byte* place = bytes.data();
    return is_64_bit ? load<std::uint64_t>(place, order) : load<std::uint32_t>(place, order);
  }

  /// Nothing if it needs what is not known, or an operation that frame rules have no use for.
  std::optional<std::uint64_t> evaluate(const std::vector<DwarfOperation>& expression,
                                        std::uint64_t cfa) const;
};

}  // namespace pmu64
