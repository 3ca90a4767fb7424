// Reads one of the YAML files that are compiled into the program.

#pragma once

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/YAMLTraits.h>

#include <vector>

#include "abi/resources.hpp"

namespace abiparity {

template <typename Entry>
std::vector<Entry> read_yaml_resource(std::string_view name) {
  std::vector<Entry> entries;
  llvm::yaml::Input input(llvm::MemoryBufferRef(resource(name), name));
  input >> entries;
  if (input.error()) llvm::report_fatal_error("built with a faulty " + llvm::Twine(name));
  return entries;
}

}  // namespace abiparity
