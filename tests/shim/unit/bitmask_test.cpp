#include "pmu64/bitmask.hpp"

#include "support/expect.hpp"

namespace pmu64::test {
namespace {

using Mask = Bitmask<130>;

TEST(Bitmask, Trap07BitsLieInU64Words) {
  const Mask mask = Mask::of({1, 32, 35, 64, 129});
  // What a 64-bit reader of the same bytes sees.
  EXPECT_EQ((std::bit_cast<std::array<std::uint64_t, 3>>(mask)),
            (std::array<std::uint64_t, 3>{0x9'0000'0002, 1, 2}));
  EXPECT_EQ(alignof(Mask), 8U);
}

TEST(Bitmask, StepsThroughItsSetBits) {
  const Mask mask = Mask::of({0, 5, 63, 128}).reset(5);
  Numbers bits;
  for (auto bit = mask.next(0); bit < Mask::size(); bit = mask.next(bit + 1)) bits.push_back(bit);
  EXPECT_EQ(bits, (Numbers{0, 63, 128}));
  EXPECT_EQ(mask.count(), 3U);
  EXPECT_FALSE(Mask{}.any());
}

TEST(Bitmask, CombinesAndKeepsWithinItsSize) {
  const Mask left = Mask::of({1, 100});
  const Mask right = Mask::of({2, 100});
  EXPECT_EQ(left | right, Mask::of({1, 2, 100}));
  EXPECT_EQ(left & right, Mask::of({100}));
  EXPECT_EQ(left ^ right, Mask::of({1, 2}));
  EXPECT_EQ((~left).count(), 128U);
  EXPECT_EQ((~Bitmask<64>{}).count(), 64U);
  EXPECT_FALSE((~left).test(130));
  EXPECT_THROW(Mask{}.set(130), std::out_of_range);
}

}  // namespace
}  // namespace pmu64::test
