#include "model/record.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace abiparity {

std::uint64_t Type::element_count() const {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies());
}

ByteOrder byte_order_named(std::string_view type) {
  type.remove_prefix(std::min(type.find_first_not_of('_'), type.size()));
  if (type.size() < 4 || type[1] != 'e') return ByteOrder::Native;
  const std::string_view bits = type.substr(2, 2);
  if (bits != "16" && bits != "32" && bits != "64") return ByteOrder::Native;
  if (type[0] == 'l') return ByteOrder::Little;
  return type[0] == 'b' ? ByteOrder::Big : ByteOrder::Native;
}

std::string bare_name(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return std::string(name.substr(name.find_last_of(" :") + 1));
}

std::string_view without_tag(std::string_view name) {
  for (const std::string_view tag : {"struct ", "union ", "enum "}) {
    if (name.starts_with(tag)) return name.substr(tag.size());
  }
  return name;
}

const Member* most_aligned(const Member* member) {
  while (!member->members.empty()) {
    member = &*std::ranges::max_element(member->members, {}, &Member::align);
  }
  return member;
}

}  // namespace abiparity
