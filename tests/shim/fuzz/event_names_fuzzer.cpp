#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pmu64::test::fuzz_event_names(std::as_bytes(std::span(data, size)),
                                {PMU64_TEST_DATA "/pmus", PMU64_TEST_DATA "/tracepoints"});
  return 0;
}
