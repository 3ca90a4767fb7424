#include "support/encoding.hpp"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace abiparity {

std::string as_utf8(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string as_text(llvm::StringRef bytes) {
  const llvm::ArrayRef units(bytes.data(), bytes.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(units) && llvm::convertUTF16ToUTF8String(units, converted)) {
    return converted;
  }
  return as_utf8(bytes.drop_front(mark_length(bytes)));
}

}  // namespace abiparity
