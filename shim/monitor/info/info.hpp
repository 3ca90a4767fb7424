// `pmu64 info`: prints what this kernel and this machine can count.
#pragma once

namespace pmu64::monitor {

/// `pmu64 info`. Returns the exit status: 1 if no event can be opened here.
int run_info();

}  // namespace pmu64::monitor
