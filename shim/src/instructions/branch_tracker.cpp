#include "pmu64/trace.hpp"

#include <utility>

namespace pmu64 {

BranchTracker::BranchTracker(Sink sink) : sink_(std::move(sink)) {}

void BranchTracker::add(const InstructionRange& range) {
  if (!is_well_formed(range)) return gap(range.source);
  complete(range.source, range.start);
  if (range.count == 0 || range.transfer == Transfer::none) return;
  awaiting_target_[range.source] = TracedBranch{.from = range.last_address(),
                                                .source = range.source,
                                                .isa = range.isa,
                                                .transfer = range.transfer};
}

void BranchTracker::arrive(std::uint32_t source, std::uint64_t address) {
  complete(source, address);
}

void BranchTracker::exception(std::uint32_t source, Isa isa,
                              std::optional<std::uint64_t> return_address) {
  // With nothing run since a branch, the exception returns to that branch's target.
  complete(source, return_address);
  awaiting_target_[source] = TracedBranch{
      .from = return_address, .source = source, .isa = isa, .transfer = Transfer::exception};
}

void BranchTracker::gap(std::uint32_t source) { complete(source, std::nullopt); }

void BranchTracker::finish() {
  for (const auto& entry : awaiting_target_) gap(entry.first);
}

void BranchTracker::complete(std::uint32_t source, std::optional<std::uint64_t> target) {
  if (auto branch = std::exchange(awaiting_target_[source], std::nullopt)) {
    branch->to = target;
    sink_(*branch);
  }
}

}  // namespace pmu64
