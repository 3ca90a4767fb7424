#include "run/drift_readings.hpp"

#include <llvm/ADT/STLExtras.h>

#include "compare/readings.hpp"
#include "drift/drift.hpp"
#include "input/compile_flags.hpp"

namespace abiparity {
namespace {

bool has_text_of(const Interface& interface, const SourceFile& file) {
  return llvm::any_of(interface.units, [&](const Unit& unit) {
    return llvm::any_of(unit.files, [&](const auto& it) { return it->content == file.content; });
  });
}

}  // namespace

std::vector<Finding> drift_in_every_reading(std::vector<Interface>& before,
                                            std::vector<Interface>& after, bool only_flags_differ) {
  if (!std::ranges::all_of(before, &Interface::has_variants) ||
      !std::ranges::all_of(after, &Interface::has_variants)) {
    return drift(before, after, only_flags_differ);
  }
  const auto swap_with = [&](std::vector<Interface>& both) {
    std::ranges::swap_ranges(after, std::span(both).last(after.size()));
    std::ranges::swap_ranges(before, both);
  };
  std::vector<Interface> both(before.size() + after.size());
  const auto run = [&](const std::vector<Interface>& sides) {
    if (&sides != &both) {
      const auto middle = sides.begin() + std::ssize(before);
      return drift({sides.begin(), middle}, {middle, sides.end()});
    }
    swap_with(both);
    std::vector<Finding> findings = drift(before, after);
    swap_with(both);
    return findings;
  };
  // A snapshot may hold a reading that this run's flags rule out.
  const auto is_open = [&](const Choices& reading) {
    return llvm::none_of(both, [&](const Interface& it) {
      return llvm::any_of(reading, [&](const Choice& choice) {
        return decides(it.side->flags, choice.kind, choice.name);
      });
    });
  };
  swap_with(both);
  std::vector<Finding> findings = in_every_reading(both, {run, is_open, /*spans_headers=*/true});
  swap_with(both);
  return findings;
}

std::vector<Unchecked> unread_branches(const std::vector<Interface>& before,
                                       const std::vector<Interface>& after) {
  std::vector<Unchecked> unread;
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    for (const auto& [side, other] : {std::tie(old_side, new_side), std::tie(new_side, old_side)}) {
      for (const Unit& unit :
           other.has_variants ? llvm::ArrayRef(side.units) : llvm::ArrayRef<Unit>()) {
        for (const OpenCondition& condition : open_conditions(unit)) {
          const Variant& variant = *condition.variant;
          if (variant.failure.empty() || has_text_of(other, *variant.location.source)) continue;
          unread.push_back(as_unchecked(condition, side.abi()));
        }
      }
    }
  }
  return unread;
}

}  // namespace abiparity
