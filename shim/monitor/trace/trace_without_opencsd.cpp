#include "pmu64/result.hpp"
#include "trace.hpp"

namespace pmu64::monitor {

int run_trace(const TraceOptions& /*options*/) {
  Error{Errc::not_supported, "this pmu64 was built without OpenCSD, which decodes CoreSight trace",
        "copy the snapshot to a workstation and run its pmu64"}
      .raise();
}

}  // namespace pmu64::monitor
