// Gives the findings of a kernel audit their cures: for each module one proven patch, and for each
// call that it leaves broken, what a person must decide. Worker processes take a module at a time.

#pragma once

#include "kernel_audit/verdict/kernel_audit.hpp"
#include "model/claims.hpp"

namespace abiparity {

/// `choices` are the spec's answers about unions.
Error add_cures(KernelBuild& build, const KernelAuditRequest& request,
                const std::vector<CompatChoice>& choices, KernelAudit& audited);

}  // namespace abiparity
