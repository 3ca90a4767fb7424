// Finds the functions of 32-bit Arm code that has neither symbols nor unwind entries, as is usual
// for stripped C. A function begins where something calls or points to it, or else at a push of lr
// that the function before it never reaches. Naming and unwinding both ask.
#pragma once

#include <map>

#include "arm_code_walk.hpp"

namespace pmu64 {

class ArmFunctions {
 public:
  explicit ArmFunctions(const ElfFile& file) : file_(file) {}

  /// For a function whose bounds are known, which may be A64 too.
  const ArmFunction& of(const ArmPlace& bounds);
  /// For an address that no symbol covers. Null if it lies outside .text.
  const ArmFunction* around(std::uint32_t address);

 private:
  // Something seems to call or point to this place.
  struct Start {
    enum class Verdict : std::uint8_t { untested, function, mistake };
    std::uint32_t address = 0;
    Isa isa = Isa::t32;
    Verdict verdict = Verdict::untested;
  };

  void find_starts();
  bool is_function(Start& start) const;
  std::optional<ArmPlace> next_unreached_prologue(const ArmFunction& function) const;

  const ElfFile& file_;
  std::optional<ElfFile::Section> text_;
  std::vector<Start> starts_;  // By address.
  std::map<std::uint32_t, ArmFunction> functions_;
  std::map<std::uint32_t, std::optional<ArmPlace>> successors_;  // By the function before.
};

}  // namespace pmu64
