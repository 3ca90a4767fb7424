// How generated C code names records, headers and ABIs.

#pragma once

#include <string>

#include "model/abi.hpp"
#include "model/record.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Whether it was declared in C, as far as its name and members show.
bool is_c_record(const Record& record);

/// Whether Record::name is a type that stands for the record. `typedef struct {...} *p;` and
/// `struct {...} variable;` give it a name that is not.
bool can_be_named(const Record& record);

/// Whether a C++ record may keep members from the code around it.
bool hides_members(const Record& record);

/// An #include line, or an error for a name that cannot stand in one.
Expected<std::string> include_of(const std::string& header);

/// A preprocessor condition that holds on these ABIs alone.
std::string condition_for(const std::vector<const Abi*>& abis);

/// A list in brackets after `start`, whose first line it continues. It is broken before column 80,
/// as the kernel's style has it.
std::string with_arguments(std::string start, const std::vector<std::string>& arguments);

/// From an empty line to the opening brace of the body.
std::string function_head(const std::string& result, const std::string& name,
                          const std::vector<std::string>& parameters);

/// Hex digits that stand for a text in an identifier.
std::string digest(llvm::StringRef content);

}  // namespace abiparity
