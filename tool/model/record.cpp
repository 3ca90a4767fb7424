#include "model/record.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace abiparity {

std::uint64_t Type::element_count() const {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies());
}

std::string bare_name(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return std::string(name.substr(name.find_last_of(" :") + 1));
}

const Member* most_aligned(const Member* member) {
  while (!member->members.empty()) {
    member = &*std::ranges::max_element(member->members, {}, &Member::align);
  }
  return member;
}

}  // namespace abiparity
