// Threads that race. They show most on real cores: an emulator tears no load.
#include <atomic>
#include <thread>

#include "pmu64/shared_counter.hpp"
#include "support/expect.hpp"
#include "support/played_ring.hpp"

namespace pmu64::test {
namespace {

TEST(Race, ThreadsThatAddAcross32BitsLoseNothing) {
  constexpr std::uint64_t amount = 0x1234'5679;
  constexpr int additions = 200'000;
  SharedCounter total(four_gib - 5);
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < additions; ++i) total.add(amount);
        EXPECT_EQ((total.load() - (four_gib - 5)) % amount, 0U);
      });
    }
  }
  EXPECT_EQ(total.add(1), four_gib - 5 + 4 * amount * additions);
}

#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8

// As a 64-bit kernel does it: in one access.
using WholePosition [[gnu::aligned(8)]] = std::uint64_t;
void store_whole(std::uint64_t& position, std::uint64_t value) {
  __atomic_store_n(static_cast<WholePosition*>(&position), value, __ATOMIC_RELEASE);
}
std::uint64_t load_whole(const std::uint64_t& position) {
  return __atomic_load_n(static_cast<const WholePosition*>(&position), __ATOMIC_ACQUIRE);
}

TEST(Race, Trap03TheHeadNeverTears) {
  PlayedRing kernel;
  const Ring ring = Ring::attach(kernel.memory()).value();
  // Every step crosses a multiple of 4 GiB, and leaves both halves equal.
  const std::jthread writer([&](const std::stop_token& stop) {
    for (std::uint64_t head = 0; !stop.stop_requested(); head += four_gib + 1) {
      store_whole(kernel.page().data_head, head);
    }
  });
  std::uint64_t last = 0;
  for (std::uint32_t loads = 0; loads < 5'000'000 || last == 0; ++loads) {
    last = ring.head();
    if (last >> 32 != last % four_gib) FAIL() << std::hex << last;
  }
}

TEST(Race, RecordsArriveInOrderWhileTheHeadCrosses4GiB) {
  struct Numbered {
    wire::EventHeader header;
    std::uint64_t number;
    std::uint64_t inverse;
  };
  constexpr std::uint64_t records = 400;
  for (std::uint64_t crossing = 1; crossing <= 20; ++crossing) {
    PlayedRing kernel(crossing * four_gib - records / 2 * sizeof(Numbered));
    Ring ring = Ring::attach(kernel.memory()).value();
    const std::jthread writer([&](const std::stop_token& stop) {
      for (std::uint64_t number = 0; number < records && !stop.stop_requested();) {
        const Numbered record{{wire::record_type::sample, 0, sizeof record}, number, ~number};
        if (kernel.head() + sizeof record - load_whole(kernel.page().data_tail) > kernel.size) {
          std::this_thread::yield();
          continue;
        }
        kernel.put(std::as_bytes(std::span(&record, 1)));
        store_whole(kernel.page().data_head, kernel.head());
        ++number;
      }
    });
    for (std::uint64_t next = 0; next < records; std::this_thread::yield()) {
      bool in_order = true;
      ring.drain([&](Record record) {
            const Words words(record.body());
            in_order = in_order && words[0] == next && words[1] == ~next;
            ++next;
          })
          .value();
      ASSERT_TRUE(in_order) << "before record " << next;
    }
  }
}

#else

TEST(Race, Trap03TheHeadNeverTears) {
  ASSERT_FALSE(SharedCounter::is_lock_free());
  SKIP_AS_IMPOSSIBLE("this CPU has no 64-bit store with which to play a 64-bit kernel");
}

#endif

}  // namespace
}  // namespace pmu64::test
