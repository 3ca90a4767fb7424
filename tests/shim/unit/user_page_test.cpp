// Reads without a system call, on a page and a CPU that the test plays.
#include <functional>
#include <optional>
#include <utility>

#include "pmu64/count.hpp"
#include "pmu64/perf32.h"
#include "pmu64/wire.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

struct PlayedCpu {
  std::array<std::uint64_t, 4> counters{};
  std::uint64_t cycles = 0;
  std::uint32_t widest = 64;
  std::function<void()> interrupt;  // Comes once, right after a counter has been read.
};

PlayedCpu cpu;

std::optional<Count> read_on_played_cpu(const wire::MmapPage& page) {
  const auto read_counter = [](std::uint32_t number, std::uint32_t width, std::uint64_t* value) {
    *value = cpu.counters.at(number);
    if (cpu.interrupt) std::exchange(cpu.interrupt, nullptr)();
    return width <= cpu.widest ? 1 : 0;
  };
  perf32_count count{};
  if (perf32_read_page_with(&page, read_counter, [] { return cpu.cycles; }, &count) == 0) return {};
  return Count::scaled(count.raw, count.time_enabled, count.time_running);
}

struct UserPage : testing::Test {
  // As x86 has it.
  wire::MmapPage page{.lock = 2,
                      .index = 3,
                      .offset = 1000,
                      .time_enabled = 500,
                      .time_running = 500,
                      .capabilities = wire::capability::user_rdpmc,
                      .pmc_width = 48};

  UserPage() { cpu = {.counters = {1, 2, 30, 4}}; }
  std::optional<Count> read() const { return read_on_played_cpu(page); }
};

TEST_F(UserPage, AddsCounterIndexMinusOneToTheOffset) {
  EXPECT_EQ(read(), (Count{1030, 1030, 500, 500}));
}

TEST_F(UserPage, Trap09ACountPasses32Bits) {
  page.offset = 4'400'305'225;
  EXPECT_EQ(read()->value, 4'400'305'255U);
}

TEST_F(UserPage, Trap11TheCounterIsSignExtendedFromItsWidth) {
  for (const int width : {32, 40, 48, 64}) {
    page.pmc_width = static_cast<std::uint16_t>(width);
    page.offset = 0x7fff'ffff;
    cpu.counters[2] = (-std::uint64_t{0x7fff'ffff} + 303'228) & (UINT64_MAX >> (64 - width));
    EXPECT_EQ(read()->value, 303'228U) << width;
  }
}

TEST_F(UserPage, StartsAgainIfTheKernelCameBetween) {
  cpu.interrupt = [&] {
    page.lock += 2;
    page.index = 1;
    page.offset = 5000;
  };
  EXPECT_EQ(read()->value, 5001U);
}

TEST_F(UserPage, BringsTheTimesUpToDateAndScalesByThem) {
  page.capabilities |= wire::capability::user_time;
  page.time_enabled = 3000;
  page.time_running = 1000;
  // Half a nanosecond a cycle, on a clock whose product with the factor passes 64 bits.
  page.time_mult = 1U << 30;
  page.time_shift = 31;
  page.time_offset = -(std::uint64_t{1} << 49);
  cpu.cycles = (std::uint64_t{1} << 50) + 2000;
  EXPECT_EQ(read(), (Count{2060, 1030, 4000, 2000}));
}

TEST_F(UserPage, FollowsAShortClockRoundItsWrap) {
  page.capabilities |= wire::capability::user_time | wire::capability::user_time_short;
  page.time_mult = 1;
  page.time_mask = 0xffff;
  page.time_cycles = 0x7'fff0;
  page.time_offset = -std::uint64_t{0x7'fff0};
  cpu.cycles = 0x10;
  EXPECT_EQ(read()->time_enabled, 532U);
}

TEST_F(UserPage, DeclinesWheneverThePageSaysNo) {
  const auto declines = [&](void (*change)(wire::MmapPage&)) {
    wire::MmapPage changed = page;
    change(changed);
    return !read_on_played_cpu(changed);
  };
  EXPECT_TRUE(declines([](auto& changed) { changed.index = 0; }));
  EXPECT_TRUE(declines([](auto& changed) { changed.capabilities = 0; }));
  EXPECT_TRUE(declines([](auto& changed) { changed.pmc_width = 0; }));
  EXPECT_TRUE(declines([](auto& changed) { changed.lock = 3; }));
  // Multiplexed, with no clock to scale by.
  EXPECT_TRUE(declines([](auto& changed) { changed.time_running = 1; }));
  cpu.widest = 32;
  EXPECT_FALSE(read());
}

}  // namespace
}  // namespace pmu64::test
