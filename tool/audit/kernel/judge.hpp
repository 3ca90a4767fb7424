// Compares what the handlers do for a 32-bit program with what they do for a 64-bit one. The first
// must reach the same work, and take and return each member where its own program has it.

#pragma once

#include "audit/kernel/argument_layout.hpp"

namespace abiparity::audit {

/// The facts lack what only the caller knows: the names of the call and of its table, and the
/// locations for `where`, which is in the compat trace unless it says otherwise.
struct Judgement {
  CallFacts facts;
  Where where;
  bool is_in_native_trace = false;
};

/// For a call that is let in.
Judgement judge_data(ProgramView& programs, AbiPair pair, const Trace& native, const Trace& compat,
                     ArgumentLayout::Hints hints);

Judgement explain_gap(const Gap& gap);

}  // namespace abiparity::audit
