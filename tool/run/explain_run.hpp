// What `explain` and `abis` print: the rules, a record's layouts, and the ABIs.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include "run/settings.hpp"

namespace abiparity {

void list_rules(llvm::raw_ostream& out);
Error explain_rule(const std::string& name, llvm::raw_ostream& out);

/// One column an ABI; with pairs, one for each of their sides.
Expected<std::vector<Interface>> read_for_explaining(const InputSettings& input, const Spec& spec);
/// Whether there is a record of that name.
bool explain_record(const std::string& name, const std::vector<Interface>& interfaces,
                    llvm::raw_ostream& out);

Error list_abis(const InputSettings& input, llvm::raw_ostream& out);

}  // namespace abiparity
