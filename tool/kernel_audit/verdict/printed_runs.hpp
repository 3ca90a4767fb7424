// Writes out the two runs of a call, for whoever must debug a verdict.

#pragma once

#include "kernel_audit/verdict/differences.hpp"

namespace abiparity::audit {

/// With a model, the runs are replays, and each value is given beside its term.
std::string printed_runs(symbolic::World& world, Locator& locator, const Layout& layout,
                         const symbolic::Trace& native, const symbolic::Trace& compat,
                         llvm::ArrayRef<Difference> differences, symbolic::Model* model);

}  // namespace abiparity::audit
