#include "pmu64/reflect.hpp"

#include "pmu64/bitmask.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

template <class A, class B>
struct Two {
  A first;
  B second;
};

enum class Colour : std::uint16_t { red = 0x0102 };
enum Unsized { unsized };

struct Message {
  std::uint64_t total;
  Two<Colour, std::int16_t> inner;
  std::array<std::uint16_t, 2> pair;
  Bitmask<70> bits;
};

TEST(Reflect, AcceptsFixedWidthMembersWithoutPadding) {
  EXPECT_TRUE(WireStruct<Message>);
  EXPECT_TRUE((WireStruct<Two<std::uint64_t, Two<std::uint32_t, std::int32_t>>>));
}

TEST(Reflect, RejectsMembersWhoseWidthOrMeaningVaries) {
  EXPECT_FALSE((FixedWidth<Two<void*, void*>>));
  EXPECT_FALSE((FixedWidth<Two<long double, long double>>));
  EXPECT_FALSE((FixedWidth<Two<char, char>>));
  EXPECT_FALSE((FixedWidth<Two<bool, bool>>));
  EXPECT_FALSE((FixedWidth<Two<wchar_t, wchar_t>>));
  EXPECT_FALSE((FixedWidth<Two<Unsized, Unsized>>));
  EXPECT_FALSE((FixedWidth<Two<std::uint64_t, std::array<Two<void*, void*>, 2>>>));
  EXPECT_FALSE((FixedWidth<Two<std::uint64_t, std::string>>));
  // Where long has 64 bits it is the very type that int64_t names.
  EXPECT_EQ((FixedWidth<Two<long, long>>), sizeof(long) == 8);
}

TEST(Reflect, RejectsPaddingEvenWhereThisTargetHasNone) {
  using Hole = Two<std::uint32_t, std::uint64_t>;
  using Tail = Two<std::uint64_t, std::uint32_t>;
  struct alignas(16) Stretched {
    std::uint64_t only;
  };
  EXPECT_FALSE(Unpadded<Hole>);
  EXPECT_FALSE(Unpadded<Tail>);
  EXPECT_FALSE(Unpadded<Stretched>);
  EXPECT_FALSE((Unpadded<Two<Tail, std::uint32_t>>));
  EXPECT_FALSE((Unpadded<Two<std::array<Tail, 2>, std::uint64_t>>));
  EXPECT_FALSE(WireStruct<Tail>);
}

TEST(Reflect, SwapsEveryMemberAtAnyDepth) {
  const Message message{0x0102'0304'0506'0708, {Colour::red, -2}, {1, 2}, Bitmask<70>::of({64})};
  const Message swapped = byte_swapped(message);
  EXPECT_EQ(swapped.total, 0x0807'0605'0403'0201U);
  EXPECT_EQ(swapped.inner.first, Colour{0x0201});
  EXPECT_EQ(swapped.inner.second, -257);
  EXPECT_EQ(swapped.pair[1], 0x200);
  EXPECT_EQ(swapped.bits.words[1], std::uint64_t{1} << 56);
  EXPECT_EQ(byte_swapped(swapped).bits, message.bits);
}

TEST(Reflect, DecodesAtAnyAlignmentAndRefusesTooFewBytes) {
  const std::array<std::uint8_t, 9> stored{0, 0, 0, 0, 9, 0, 1, 0, 40};
  const Bytes bytes = std::as_bytes(std::span(stored)).subspan(1);
  EXPECT_EQ(decode<wire::EventHeader>(bytes, std::endian::big)->type, 9U);
  EXPECT_EQ(decode<wire::EventHeader>(bytes, std::endian::little)->size, 40 << 8);
  EXPECT_FALSE(decode<wire::EventHeader>(bytes.first(7)));
}

}  // namespace
}  // namespace pmu64::test
