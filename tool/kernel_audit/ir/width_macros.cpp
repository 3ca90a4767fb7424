#include "kernel_audit/ir/width_macros.hpp"

#include <llvm/ADT/STLExtras.h>

namespace abiparity::audit {

std::map<std::string, std::optional<unsigned>> width_macros(llvm::StringRef abi) {
  std::map<std::string, std::optional<unsigned>> macros{
      {"BITS_PER_LONG", 32},     {"__BITS_PER_LONG", 32},  {"__SIZEOF_LONG__", 4},
      {"__SIZEOF_POINTER__", 4}, {"__SIZEOF_SIZE_T__", 4}, {"__ILP32__", 1}};
  for (const char* name : {"CONFIG_64BIT", "__LP64__", "_LP64", "__aarch64__", "__powerpc64__",
                           "__s390x__", "__arch64__", "__mips64"})
    macros[name];
  if (abi == "i386") macros.insert({{"__i386__", 1}, {"__x86_64__", {}}, {"__amd64__", {}}});
  if (abi == "arm") macros["__arm__"] = 1;
  if (abi == "riscv32") macros["__riscv_xlen"] = 32;
  return macros;
}

bool names_width_macro(llvm::StringRef source) {
  static const auto all = [] {
    auto macros = width_macros("i386");
    for (const char* abi : {"arm", "riscv32"}) macros.merge(width_macros(abi));
    return macros;
  }();
  return llvm::any_of(all, [&](const auto& it) { return source.contains(it.first); });
}

}  // namespace abiparity::audit
