// Samples this thread once a millisecond, and prints its hottest address.
#include <algorithm>
#include <iostream>
#include <map>
#include <pmu64/sampler.hpp>

int main() try {
  auto sampler = pmu64::Sampler::start("cpu-clock", {}, {.period = 1'000'000}).value();

  std::map<std::uint64_t, std::uint64_t> hits;
  std::uint64_t samples = 0;
  while (samples < 20) {
    for (volatile int round = 0; round < 1'000'000;) round = round + 1;
    const auto count = [&](const pmu64::Sample& sample) {
      ++hits[sample.ip()];
      ++samples;
    };
    sampler.drain_samples(count).value();
  }

  const auto hottest = std::ranges::max_element(hits, {}, [](auto entry) { return entry.second; });
  std::cout << samples << " samples, " << sampler.lost() << " lost, most at 0x" << std::hex
            << hottest->first << '\n';
} catch (const pmu64::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
