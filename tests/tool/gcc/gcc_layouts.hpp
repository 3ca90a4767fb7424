#pragma once

#include <map>
#include <string>

namespace abiparity::test {

struct Layout {
  std::uint64_t size = 0;
  /// By path: the bit offset and, unless it is an array, the size in bits.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> members;

  bool operator==(const Layout&) const = default;
};

struct DeclaredLayout {
  std::string file;
  Layout layout;
};

/// Every named record in the DWARF of a linked file.
std::map<std::string, DeclaredLayout> read_layouts(const std::string& path);

}  // namespace abiparity::test
