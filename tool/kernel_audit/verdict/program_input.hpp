// Reads the program's whole input out of a model.

#pragma once

#include "kernel_audit/verdict/reading.hpp"
#include "model/program_input.hpp"

namespace abiparity::audit {

/// `native` is a run for the 64-bit caller. `outcome`, if given, is the value that it is to get.
std::shared_ptr<const ProgramInput> input_of(symbolic::World& world, const Registers& registers,
                                             const Reading& reading, const symbolic::Trace& native,
                                             symbolic::Model& model,
                                             symbolic::Term outcome = nullptr);

}  // namespace abiparity::audit
