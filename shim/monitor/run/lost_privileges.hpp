// The kernel lets a process without CAP_SYS_ADMIN have a seccomp filter only if no exec can give it
// privileges. The supervisor says so when an exec would have.
#pragma once

#include "caller.hpp"

namespace pmu64::monitor {

/// For an exec of the path at `address`, from the caller's descriptor `folder` or AT_FDCWD: a
/// sentence on what the program will lack, or nothing.
std::string lost_privileges(const Caller& caller, int folder, std::uint64_t address);

}  // namespace pmu64::monitor
