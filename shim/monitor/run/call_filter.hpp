// The seccomp filter of `pmu64 run`: which system calls wait for the supervisor. All others,
// read(2) among them, pass by their number alone, which the kernel caches.
#pragma once

#include <linux/seccomp.h>

#include "owned_descriptor.hpp"

namespace pmu64::monitor {

enum class HeldCall { open_event, modify_event, execve, execveat };

/// False where 32-bit programs meet none of the traps.
bool has_calls_to_mend();

/// Whether this process has the filter already.
bool is_call_filter_installed();

/// Filters this process and all that it starts, and returns the descriptor on which their calls
/// arrive. If the kernel makes it give up gaining privileges for that, exec is held too. Throws.
OwnedDescriptor install_call_filter();

HeldCall kind_of(const seccomp_data& call);

}  // namespace pmu64::monitor
