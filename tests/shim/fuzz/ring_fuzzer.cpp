#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pmu64::test::fuzz_ring(std::as_bytes(std::span(data, size)));
  return 0;
}
