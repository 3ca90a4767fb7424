// The values that show a fault: the program's input, and what each side makes of it.

#pragma once

#include "kernel_audit/verdict/differences.hpp"
#include "kernel_audit/verdict/program_input.hpp"

namespace abiparity::audit {

/// Two runs on the one path that a model chooses.
struct Replay {
  symbolic::World& world;
  ProgramView& programs;
  const Registers& registers;
  const Reading& reading;
  const symbolic::Trace& native;
  const symbolic::Trace& compat;
  symbolic::Model& model;
  /// The 32-bit run on all its paths.
  const symbolic::Trace& whole_compat;
  /// If only the native run fails: the branch after which it must, or null if that is not known.
  const symbolic::Step* refusal = nullptr;
};

Witness witness_of(const Replay& replay, const Difference& difference);

using symbolic::Reads;

bool is_input(symbolic::Term read);

/// Makes as much of the program's input zero, or else small, as leaves `fault` true.
void simplify_input(symbolic::Term fault, symbolic::Model& model);

/// Of the member or register that a term is, but for its width. Empty for any other term.
std::string name_of_input(symbolic::World& world, const Layout& layout, symbolic::Term term);

}  // namespace abiparity::audit
