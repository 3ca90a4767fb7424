// What the verdicts on all kinds of call share: a proof's places, and both sizes of time_t.

#pragma once

#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

/// The proof's facts, with their place and the way there. `fallback` stands in for a place that
/// the reader could not open.
CallFacts located_facts(Proof proof, Locator& locator, const symbolic::Where& fallback);

/// How bad a verdict is. A fault weighs more than a doubt.
int weight_of(const CallFacts& facts);

/// Empty for a retired call. `judge` is asked again if the size of time_t may matter.
std::optional<CallFacts> for_either_time(
    ProgramView& programs, AbiPair pair,
    llvm::function_ref<std::optional<CallFacts>(Program)> judge);

}  // namespace abiparity::audit
