// How the audit of a request compiles, groups and names its files. A second audit does the same.

#pragma once

#include "kernel_audit/entries/locator.hpp"
#include "kernel_audit/verdict/kernel_audit.hpp"

namespace abiparity::audit {

/// The overlay has the content of edited files, by real path.
Expected<code::File> compile(KernelBuild& build, const KernelAuditRequest& request,
                             const std::string& path,
                             std::map<std::string, std::string> overlay = {});

/// Those that the user named, or that lie outside the tree. They make one module.
std::vector<std::string> given_files(const KernelBuild& build, const KernelAuditRequest& request);

Locator locator_for(const KernelBuild& build, const KernelAuditRequest& request);

}  // namespace abiparity::audit
