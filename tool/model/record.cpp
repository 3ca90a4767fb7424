#include "model/record.hpp"

#include <functional>
#include <numeric>

namespace abiparity {

std::uint64_t Type::element_count() const {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies());
}

}  // namespace abiparity
