// Counts a block of code. Usage: example_count_cpp [EVENTS]
#include <iostream>
#include <pmu64/counters.hpp>
#include <vector>

int main(int argc, char** argv) try {
  auto counters = pmu64::Counters::start(argc > 1 ? argv[1] : "task-clock,page-faults").value();
  const std::vector<char> memory(8 << 20, 'x');
  std::cout << "filled " << memory.size() << " bytes with " << memory[argc] << '\n';
  const auto counts = counters.read().value();

  for (std::uint32_t event = 0; event < counters.size(); ++event) {
    std::cout << counts[event].value << ' ' << counters.spec(event).name << '\n';
  }
} catch (const pmu64::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
