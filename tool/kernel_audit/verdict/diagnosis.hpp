// Explains a difference that a replay has shown: which member it comes from, why, and which line
// to edit. It also says when the difference proves nothing, since it rests on code that was not
// followed.

#pragma once

#include "kernel_audit/verdict/differences.hpp"

namespace abiparity::audit {

struct Diagnosis {
  CallFacts facts;
  /// In the run for the 32-bit caller.
  symbolic::Where where;
  /// The function that was not followed, if the difference is seen in what it is given or stores.
  std::string callee;
};

struct Replay {
  symbolic::World& world;
  ProgramView& programs;
  const Registers& registers;
  const Reading& reading;
  const symbolic::Trace& native;
  const symbolic::Trace& compat;
  symbolic::Model& model;
};

Diagnosis diagnose(const Replay& replay, const Difference& difference);

Diagnosis diagnose(const symbolic::Gap& gap, const Linker& linker);

bool is_given_input(const symbolic::Event& event);

enum class Conversion : std::uint8_t {
  /// Nothing differs that would need it.
  Needless,
  /// The 32-bit caller's bytes are copied as the 64-bit caller's are.
  None,
  Own,
};

Conversion conversion_in(symbolic::World& world, const Reading& reading,
                         const symbolic::Trace& native, const symbolic::Trace& compat);

/// For a call that works without conversion, if that needs the rest of a union to be zero.
std::optional<Diagnosis> slack_in(symbolic::World& world, const Reading& reading,
                                  const symbolic::Trace& compat);

/// Makes as much of the program's input zero, or else small, as leaves `fault` true.
void simplify_input(symbolic::Term fault, symbolic::Model& model);

/// Of the member or register that a term is, but for its width. Empty for any other term.
std::string name_of_input(symbolic::World& world, const Layout& layout, symbolic::Term term);

}  // namespace abiparity::audit
