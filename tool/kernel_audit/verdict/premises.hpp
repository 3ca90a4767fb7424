// What is taken for granted of a valid call, beyond the reading of its input. Each premise narrows
// what a verdict is about, so each is listed in docs/audit.md.

#pragma once

#include "kernel_audit/verdict/reading.hpp"

namespace abiparity::audit {

symbolic::Term premises(symbolic::World& world, const Linker& linker, const Reading& reading,
                        const symbolic::Trace& native, const symbolic::Trace& compat);

/// The executor gives a place in memory new symbols for each way to work its address out. This
/// states that those which the model wrongly tells apart are equal if the addresses are.
symbolic::Term congruence(symbolic::Terms& terms, symbolic::Term condition, symbolic::Model& model);

/// Rules out the refusals that compat code need not repeat: of a reserved member that is set, of a
/// null pointer, of a number that would overflow 64 bits, and after a signal.
symbolic::Term refusal_matters(symbolic::World& world, const Reading& reading,
                               const symbolic::Trace& native, const symbolic::Trace& compat);

}  // namespace abiparity::audit
