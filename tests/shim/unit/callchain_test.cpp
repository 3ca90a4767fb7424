// Taking a callchain by contexts must give the frames that iterating does.
#include "pmu64/sample_parts.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

void expect_contexts_match_frames(Numbers entries, std::endian order) {
  if (order != std::endian::native) {
    for (std::uint64_t& entry : entries) entry = byte_swapped(entry);
  }
  const Callchain chain(Words(std::as_bytes(std::span(entries)), order), CpuMode::kernel);
  std::vector<Frame> iterated;
  for (const Frame frame : chain) iterated.push_back(frame);
  std::vector<Frame> taken;
  chain.for_each_context([&](CpuMode mode, Words frames) {
    EXPECT_TRUE(taken.empty() || taken.back().mode != mode) << "a context came in two spans";
    for (const std::uint64_t address : frames) taken.push_back({address, mode});
  });
  EXPECT_TRUE(taken == iterated) << entries.size() << " entries";
}

TEST(Callchain, AMarkerIsFoundAtEveryPlaceAmongAddressesThatLookLikeOne) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const std::uint64_t address :
         Numbers{0x1000, 0xffff'ffff'8100'0000, 0xffff'fe00, wire::context::max - 1}) {
      for (std::size_t size = 0; size < 27; ++size) {
        for (std::size_t place = 0; place <= size; ++place) {
          Numbers entries(size, address);
          if (place < size) entries[place] = wire::context::user;
          expect_contexts_match_frames(entries, order);
        }
      }
    }
  }
}

TEST(Callchain, TheCookieOfDeferredFramesIsNoFrame) {
  const Numbers entries{wire::context::kernel, 0x10, wire::context::user_deferred, 77};
  const Callchain chain(Words(std::as_bytes(std::span(entries))), CpuMode::kernel);
  EXPECT_EQ(std::ranges::distance(chain.begin(), chain.end()), 1);
  EXPECT_EQ(chain.deferred_cookie(), 77U);
  expect_contexts_match_frames(entries, std::endian::native);
}

}  // namespace
}  // namespace pmu64::test
