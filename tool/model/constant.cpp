#include "model/constant.hpp"

#include <llvm/ADT/StringExtras.h>

namespace abiparity {
namespace {
std::uint64_t magnitude(Value value) { return value < 0 ? -value : value; }
}  // namespace

std::string to_hex(Value value) {
  return (value < 0 ? "-0x" : "0x") + llvm::utohexstr(magnitude(value), /*LowerCase=*/true);
}

std::string to_decimal(Value value) { return llvm::utostr(magnitude(value), value < 0); }

bool same_definition(const Constant& one, const Constant& other) {
  const auto squeezed = [](std::string source) {
    std::erase_if(source, [](char c) { return llvm::isSpace(c) || c == '\\'; });
    return source;
  };
  return squeezed(one.definition) == squeezed(other.definition);
}

}  // namespace abiparity
