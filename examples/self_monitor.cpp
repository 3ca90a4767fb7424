// Reads a counter around a loop, without a system call where the kernel allows.
// Usage: example_self_monitor_cpp [EVENT]
#include <iostream>
#include <pmu64/self_counter.hpp>

int main(int argc, char** argv) try {
  auto opened = pmu64::SelfCounter::open(argc > 1 ? argv[1] : "instructions:u");
  if (!opened && argc == 1) opened = pmu64::SelfCounter::open("task-clock");
  const pmu64::SelfCounter& counter = opened.value();

  const pmu64::Reading before = counter.read().value();
  for (volatile int round = 0; round < 100'000;) round = round + 1;
  const pmu64::Reading after = counter.read().value();

  std::cout << after.count.since(before.count).value << ' ' << counter.spec().name << " by "
            << pmu64::read_method_name(after.method) << '\n';
} catch (const pmu64::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
