// What the fuzzers run, and the unit tests replay. Each throws if a promise is broken.
#pragma once

#include "pmu64/bytes.hpp"
#include "pmu64/event_spec.hpp"

namespace pmu64::test {

/// The input is 32 bytes that choose the formats and the ring's positions, then the ring's data.
void fuzz_ring(Bytes input);

void fuzz_event_names(Bytes input, const EventSources& sources);

}  // namespace pmu64::test
