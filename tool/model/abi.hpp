// A processor and its C conventions: what decides the size and place of every type.

#pragma once

#include <string>
#include <vector>

namespace abiparity {

/// One entry of abi-specs/abis.yaml, which explains each key.
struct Abi {
  std::string name;
  std::vector<std::string> aliases;
  std::string arch;
  std::string runs_on;
  unsigned long_bits = 0;
  unsigned pointer_bits = 0;
  bool is_linux = true;
  bool big_endian = false;
  bool two_times = false;
  std::string target;
  std::vector<std::string> flags;
  unsigned long_double_size = 0;
  unsigned long_double_align = 0;
  unsigned biggest_align = 0;
  unsigned vector_align = 0;
  unsigned atomic_align = 0;
  std::string own_headers;
  std::string asm_guard;
  std::string cross_triple;
  std::string multiarch;
  std::string multilib;
  std::string cxx_triple;
  std::string c_package;
  std::string cxx_package;
  std::string gcc;
  std::string predicate;

  bool is_built_with_clang() const { return gcc.starts_with("clang"); }
};

}  // namespace abiparity
