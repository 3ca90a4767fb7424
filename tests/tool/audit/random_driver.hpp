// Makes drivers with hand-written-looking compat code, about half of it spoilt. A spoilt converter
// may still be right, so only running it tells: see data/both_callers.c.

#pragma once

#include <string>

namespace abiparity::test {

struct RandomDriver {
  std::string api;
  std::string driver;
  /// For both_callers.c. Compiled for i386, it checks the 32-bit layouts that it states.
  std::string cases;
};

RandomDriver random_driver(unsigned seed, int ioctls);

}  // namespace abiparity::test
