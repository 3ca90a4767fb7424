// The process that answers the calls which the filter of `pmu64 run` holds. The monitor makes each
// call itself, with its own rights; the supervisor only changes the attr for as long as that takes.
#pragma once

namespace pmu64::monitor {

/// Returns when no process has the filter any more. Once `command_exit` is readable it lets go of
/// stderr, so that a daemon which the command has left does not keep a pipe open.
void supervise(int listener, int command_exit, bool verbose);

/// Opens /dev/null as each of stdin, stdout and stderr that is closed.
void fill_standard_descriptors();

}  // namespace pmu64::monitor
