// Explains a difference that a replay has shown: which member it comes from, why, and which line
// to edit. It also says when the difference proves nothing, since it rests on code that was not
// followed.

#pragma once

#include "kernel_audit/verdict/conversion.hpp"
#include "kernel_audit/verdict/witness.hpp"

namespace abiparity::audit {

struct Diagnosis {
  CallFacts facts;
  /// In the run for the 32-bit caller.
  symbolic::Where where;
  /// The function that was not followed, if the difference is seen in what it is given or stores.
  std::string callee;
  /// The test of the kernel's state by which only the native run refuses the call.
  symbolic::Term state_test = nullptr;
};

/// The compat code answers with a constant, and does none of the native code's work.
bool is_ignored(const symbolic::Trace& native, const symbolic::Trace& compat);

Diagnosis diagnose(const Replay& replay, const Difference& difference);

Diagnosis diagnose(const symbolic::Gap& gap, const Linker& linker);

/// What a call that was not followed has left in memory, as against what it has returned.
bool is_left_by_call(symbolic::Term read);

bool is_given_input(const symbolic::Event& event);

/// For a call that works without conversion, if that needs the rest of a union to be zero.
std::optional<Diagnosis> slack_in(symbolic::World& world, const Reading& reading,
                                  const symbolic::Trace& compat);

}  // namespace abiparity::audit
