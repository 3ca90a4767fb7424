// How a recording holds the stacks that were unwound while it was made: as plain callchains, which
// any perf reads. Recorder writes them, and Resolver reads them.
#pragma once

#include "pmu64/profile.hpp"

namespace pmu64 {

/// Such an event's attr says how much of the stack was copied, though its samples hold no copy. The
/// callers in its callchains have the addresses of their calls, not those after them.
inline bool was_unwound_while_recording(const wire::EventAttr& attr) {
  return attr.sample_stack_user != 0 && (attr.sample_type & wire::sample_field::stack_user) == 0;
}

/// A stack that stops short ends in one more frame, at this address plus the StackEnd. No process
/// can map it, so perf shows it as [unknown].
inline constexpr std::uint64_t truncation_mark = 0x7fff'dead'0000'0000;

inline std::optional<StackEnd> marked_end(std::uint64_t address) {
  const std::uint64_t end = address - truncation_mark;
  if (end == 0 || end > static_cast<std::uint64_t>(StackEnd::frames_not_recorded))
    return std::nullopt;
  return static_cast<StackEnd>(end);
}

}  // namespace pmu64
