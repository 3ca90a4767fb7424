#include "pmu64/count.hpp"

#include "pmu64/perf32.h"

namespace pmu64 {

std::uint64_t scale(std::uint64_t value, std::uint64_t numerator,
                    std::uint64_t denominator) noexcept {
  return perf32_scale(value, numerator, denominator);
}

}  // namespace pmu64
