#include "pmu64/count.hpp"

#include <random>

#include "support/expect.hpp"

namespace pmu64::test {
namespace {

// a * b + c in base 256, the most significant digit first.
std::array<std::uint32_t, 17> long_product(std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
  std::array<std::uint32_t, 17> digits{};
  for (int i = 0; i < 8; ++i) {
    digits[16 - i] += c >> 8 * i & 255;
    for (int j = 0; j < 8; ++j) digits[16 - i - j] += (a >> 8 * i & 255) * (b >> 8 * j & 255);
  }
  for (int i = 16; i > 0; --i) {
    digits[i - 1] += digits[i] >> 8;
    digits[i] &= 255;
  }
  return digits;
}

TEST(Scale, Trap10TheProductMayPass64Bits) {
  EXPECT_EQ(scale(4'400'305'255, 8'800'000'000, 4'400'000'000), 8'800'610'510U);
  EXPECT_EQ(scale(UINT64_MAX - 1, UINT64_MAX, UINT64_MAX), UINT64_MAX - 1);
  // A double would round this to a multiple of 512.
  EXPECT_EQ(scale((std::uint64_t{1} << 60) + 1, 3000, 1000), (std::uint64_t{3} << 60) + 3);
}

TEST(Scale, SaturatesAndSurvivesZero) {
  EXPECT_EQ(scale(UINT64_MAX, 3, 2), UINT64_MAX);
  EXPECT_EQ(scale(7, 3, 0), 0U);
}

TEST(Scale, IsTheFloorOfTheExactQuotient) {
  std::mt19937_64 random(1);
  const auto any_size = [&] {
    const std::uint64_t bits = random();
    return bits >> random() % 40;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::uint64_t value = any_size(), enabled = any_size(), running = any_size() | 1;
    const std::uint64_t quotient = scale(value, enabled, running);
    const auto product = long_product(value, enabled);
    ASSERT_TRUE(long_product(quotient, running) <= product &&
                (quotient == UINT64_MAX || product < long_product(quotient, running, running)))
        << value << " * " << enabled << " / " << running;
  }
}

TEST(Scale, AnIntervalGoesByItsOwnTimes) {
  const Count earlier = Count::scaled(100, 1000, 1000);
  EXPECT_EQ(Count::scaled(150, 2000, 1250).since(earlier), (Count{200, 50, 1000, 250}));
}

}  // namespace
}  // namespace pmu64::test
