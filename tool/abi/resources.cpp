#include "abi/resources.hpp"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

namespace abiparity {

std::string_view resource(std::string_view name) {
  for (const Resource& entry : resources()) {
    if (entry.name == name) return entry.content;
  }
  llvm::report_fatal_error("built without the resource " + llvm::Twine(name));
}

}  // namespace abiparity
