// Instruction traces: executed ranges in, instruction samples and branch records out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "pmu64/export.hpp"

namespace pmu64 {

enum class Isa : std::uint8_t { a32, t32, a64 };

/// "A32", "T32" or "A64".
PMU64_API std::string_view isa_name(Isa isa);

/// 4 if the top five bits of the first halfword are 11101, 11110 or 11111, else 2.
constexpr std::uint8_t t32_instruction_size(std::uint16_t first_halfword) {
  return (first_halfword >> 11) >= 0b11101 ? 4 : 2;
}

/// How control left a range. `none` covers a branch that was not taken.
enum class Transfer : std::uint8_t { none, jump, call, ret, exception };

/// Instructions that ran one after another.
struct InstructionRange {
  std::uint64_t start = 0;
  std::uint64_t end = 0;     ///< One past the last instruction's last byte.
  std::uint32_t count = 0;   ///< Instructions, not bytes.
  std::uint32_t source = 0;  ///< The trace source, such as a CoreSight trace id.
  Isa isa = Isa::a64;
  std::uint8_t last_size = 4;  ///< Of the last instruction, in bytes.
  Transfer transfer = Transfer::none;

  constexpr std::uint64_t last_address() const { return end - last_size; }
};

/// Whether `count` instructions of the range's instruction set can fill it exactly.
PMU64_API bool is_well_formed(const InstructionRange& range);

/// Copies the code that `source` sees at `address` into `bytes`, as far as it is known, and
/// returns how many bytes that was.
using CodeReader = std::function<std::size_t(std::uint32_t source, std::uint64_t address,
                                             std::span<std::byte> bytes)>;

struct InstructionSample {
  std::uint64_t address = 0;
  std::uint32_t source = 0;
  Isa isa = Isa::a64;

  friend bool operator==(const InstructionSample&, const InstructionSample&) = default;
};

/// Samples that were due in a range, but whose addresses cannot be known.
struct MissedSamples {
  enum class Cause : std::uint8_t {
    malformed_range,  ///< See is_well_formed().
    unreadable_code,
    different_code,  ///< Walking the code does not end at the range's last instruction.
  };
  Cause cause = Cause::malformed_range;
  std::uint64_t address = 0;  ///< The first unreadable halfword, or else the range's start.
  std::uint32_t count = 0;
};

/// Takes one sample every `period` instructions of each source, on the last of them.
class PMU64_API InstructionSampler {
 public:
  using Sink = std::function<void(const InstructionSample&)>;

  /// A period of 0 takes no samples. Only T32 ranges need `read_code`.
  explicit InstructionSampler(std::uint64_t period, CodeReader read_code = {});

  /// Passes the range's samples to `sink`, in order. Missed samples still use up their
  /// instructions, so those that follow stay where they belong.
  [[nodiscard]] std::optional<MissedSamples> add(const InstructionRange& range, const Sink& sink);

 private:
  std::uint64_t period_;
  CodeReader read_code_;
  std::map<std::uint32_t, std::uint64_t> since_sample_;  // By source; always below period_.
};

struct TracedBranch {
  /// The branch instruction; for an exception, the address it will return to.
  std::optional<std::uint64_t> from;
  /// Empty if the trace stops or has a gap before the target.
  std::optional<std::uint64_t> to;
  std::uint32_t source = 0;
  Isa isa = Isa::a64;  ///< At `from`.
  Transfer transfer = Transfer::jump;

  friend bool operator==(const TracedBranch&, const TracedBranch&) = default;
};

/// Pairs each taken branch with the address at which its source went on.
class PMU64_API BranchTracker {
 public:
  using Sink = std::function<void(const TracedBranch&)>;

  explicit BranchTracker(Sink sink);

  void add(const InstructionRange& range);
  /// The source reached `address`, though no range starts there (its code is unreadable, say).
  void arrive(std::uint32_t source, std::uint64_t address);
  void exception(std::uint32_t source, Isa isa, std::optional<std::uint64_t> return_address);
  /// The source's trace stops or skips, so the next range is not the last branch's target.
  void gap(std::uint32_t source);
  /// Ends every source's trace.
  void finish();

 private:
  void complete(std::uint32_t source, std::optional<std::uint64_t> target);

  Sink sink_;
  std::map<std::uint32_t, std::optional<TracedBranch>> awaiting_target_;
};

}  // namespace pmu64
