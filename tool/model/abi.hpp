#pragma once

#include <string>
#include <vector>

namespace abiparity {

/// One entry of abi-specs/abis.yaml, which explains each key.
struct Abi {
  std::string name;
  std::vector<std::string> aliases;
  std::string arch;
  unsigned long_bits = 0;
  bool big_endian = false;
  std::string target;
  std::vector<std::string> flags;
  unsigned long_double_size = 0;
  unsigned long_double_align = 0;
  unsigned biggest_align = 0;
  std::string asm_guard;
  std::string cross_triple;
  std::string multiarch;
  std::string multilib;
  std::string cxx_triple;
  std::string c_package;
  std::string cxx_package;
  std::string gcc;
  std::string predicate;
};

struct AbiPair {
  const Abi* user = nullptr;
  const Abi* kernel = nullptr;

  std::string name() const { return user->name + ":" + kernel->name; }
  bool operator==(const AbiPair&) const = default;
};

}  // namespace abiparity
