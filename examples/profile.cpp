// Profiles this process in the background, and counts the samples below one function.
#include <algorithm>
#include <iostream>
#include <pmu64/background_sampler.hpp>

[[gnu::noinline]] void work() {
  for (volatile int step = 0; step < 20'000'000;) step = step + 1;
}

int main() try {
  std::uint64_t samples = 0;
  std::uint64_t below_work = 0;
  const auto count = [&](const pmu64::ResolvedSample& sample) {
    ++samples;
    below_work += std::ranges::count(sample.stack, "work", &pmu64::Location::symbol);
  };
  auto sampler =
      pmu64::BackgroundSampler::start("cpu-clock:u", count, pmu64::Target::this_process(),
                                      {.frequency = 1000, .call_graph = pmu64::CallGraph::dwarf})
          .value();
  work();
  sampler.stop().value();
  for (const std::string& warning : sampler.warnings()) std::cerr << warning << '\n';
  std::cout << below_work << " of " << samples << " samples are below work()\n";
} catch (const pmu64::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
