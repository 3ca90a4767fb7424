// A C++ program whose samples fall in templates, shared libraries and the kernel. usage: names
// ROUNDS
#include <cstdlib>
#include <map>
#include <string>

namespace shop {

template <class Key>
struct Stock {
  [[gnu::noinline]] std::size_t operator()(Key count) const {
    std::map<Key, std::string> items;
    for (Key item = 0; item < count; ++item) items[item] = std::string(40 + item % 200, 'x');
    return items.size();
  }
};

}  // namespace shop

// The symbols that rustc would give these functions, in its old scheme and its new.
[[gnu::noinline]] void old_rust() asm("_ZN4shop5stock5count17h0123456789abcdefE");
[[gnu::noinline]] void new_rust() asm("_RNvNtCs1234_4shop5stock5weigh");

void old_rust() {
  for (volatile int step = 0; step < 10'000'000;) step = step + 1;
}

void new_rust() {
  for (volatile int step = 0; step < 10'000'001;) step = step + 1;
}

int main(int argc, char** argv) {
  if (argc < 2) {
    old_rust();
    new_rust();
    return 0;
  }
  for (long round = std::atol(argv[1]); round > 0; --round) shop::Stock<int>()(50'000);
}
