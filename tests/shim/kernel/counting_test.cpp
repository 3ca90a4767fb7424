#include <algorithm>
#include <latch>
#include <thread>

#include "kernel/live.hpp"

namespace pmu64::test {
namespace {

using Counting = Live;

std::uint64_t first_value(Counters& counters) { return counters.read().value().at(0).value; }

// Code and stack that run for the first time fault too, and so does a sanitizer's memory.
#ifdef PMU64_TEST_SANITIZED
constexpr std::uint64_t stray_faults = 4000;
#else
constexpr std::uint64_t stray_faults = 900;
#endif

testing::AssertionResult is_about(std::uint64_t faults, std::uint64_t pages) {
  return testing::AssertionResult(faults >= pages && faults < pages + stray_faults)
         << faults << " faults for " << pages << " pages";
}

TEST_F(Counting, Trap18CountsOnlyWhileEnabled) {
  Counters counters = Counters::open(parse_events("page-faults:u").value()).value();
  FreshPages(1000).touch();
  EXPECT_EQ(counters.read().value().at(0), Count{});
  counters.enable().value();
  FreshPages(1000).touch();
  counters.disable().value();
  FreshPages(1000).touch();
  EXPECT_TRUE(is_about(first_value(counters), 1000));
  counters.reset().value();
  EXPECT_EQ(counters.read().value().at(0), Count{});
}

TEST_F(Counting, AGroupSharesItsTimes) {
  for (const Target& target : {Target::this_thread(), Target::this_process()}) {
    Counters counters =
        Counters::start("dummy,{task-clock,page-faults,alignment-faults}", target).value();
    FreshPages(1000).touch();
    counters.disable().value();
    const auto counts = counters.read().value();
    EXPECT_GT(counts.at(1).value, 0U);
    EXPECT_TRUE(is_about(counts.at(2).value, 1000));
    EXPECT_EQ(counts.at(3).value, 0U);
    EXPECT_GT(counts.at(1).time_running, 0U);
    EXPECT_EQ(counts.at(1).time_running, counts.at(3).time_running);
  }
}

TEST_F(Counting, AProcessTakesInItsOldAndNewThreadsAndChildren) {
  std::latch opened(1);
  std::thread old_thread([&] {
    opened.wait();
    FreshPages(1000).touch();
  });
  auto thread = Counters::start("page-faults");
  auto process = Counters::start("page-faults", Target::this_process());
  opened.count_down();
  old_thread.join();
  std::thread([] { FreshPages(2000).touch(); }).join();
  Child([] { return FreshPages(4000).touch(), ""; }).finish();
  EXPECT_TRUE(is_about(first_value(thread.value()), 0));
  EXPECT_TRUE(is_about(first_value(process.value()), 7000));
}

TEST_F(Counting, AGroupCanBeReadWhileThreadsComeAndGo) {
  Counters counters =
      Counters::start("{page-faults,cs,cs,cs,cs,cs,cs,cs}", Target::this_process()).value();
  std::atomic<bool> done = false;
  const std::jthread starter([&] {
    for (int round = 0; round < 200; ++round) std::thread([] {}).join();
    done = true;
  });
  do {
    const auto counts = counters.read();
    ASSERT_TRUE(counts) << counts.error().message();
    std::this_thread::yield();
  } while (!done);
}

TEST_F(Counting, ACommandCountsFromItsExec) {
  Child child([] {
    FreshPages(5000).touch();
    execl("/bin/sh", "sh", "-c", ":", nullptr);
    return "no shell";
  });
  Counters counters = Counters::start("page-faults", Target::command(child.pid())).value();
  EXPECT_EQ(child.finish(), "");
  EXPECT_TRUE(is_about(first_value(counters), 5));
}

TEST_F(Counting, Trap09SlowACountPasses32Bits) {
  NEED("cpus");
  Counters counters =
      Counters::start("cpu-clock", Target::cpu(online_cpus().value().at(0))).value();
  Count count;
  // A count that was cut to 32 bits would never get there, but its time would go on.
  while (count.value <= four_gib && count.time_running < 4 * four_gib) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    count = counters.read().value().at(0);
  }
  EXPECT_GT(count.value, four_gib);
}

TEST_F(Counting, ATracepointWithAFilter) {
  NEED("tracepoints");
  Event all = Event::open(parse_event("sched:sched_process_fork").value()).value();
  Event none = Event::open(all.spec()).value();
  none.set_filter("child_pid == 1").value();
  for (int round = 0; round < 3; ++round) Child([] { return ""; }).finish();
  EXPECT_EQ(all.read().value().value, 3U);
  EXPECT_EQ(none.read().value().value, 0U);
  EXPECT_NE(all.id().value(), none.id().value());
}

TEST_F(Counting, Trap08ADataBreakpointHighInMemory) {
  NEED("breakpoints");
  // A 32-bit stack lies above 2 GiB. The word has a page to itself, because QEMU takes any
  // unaligned store on a watched page for a hit.
  alignas(4096) volatile std::uint32_t page[1024] = {};
  const Event event =
      Event::open(breakpoint(address_of(page), wire::breakpoint_type::write)).value();
  for (std::uint32_t round = 0; round < 14; ++round) page[round % 2] = round;
  EXPECT_EQ(event.read().value().value, 7U);
}

TEST_F(Counting, Trap13AnExecuteBreakpoint) {
  NEED("breakpoints");
  void (*const volatile function)(std::uint32_t) = spin;
  const Event event =
      Event::open(breakpoint(address_of(function), wire::breakpoint_type::execute)).value();
  for (int round = 0; round < 5; ++round) function(1);
  EXPECT_EQ(event.read().value().value, 5U);
}

TEST_F(Counting, Trap10MultiplexedCountsAreScaled) {
  NEED("pmu");
  std::string many = "instructions:u";
  for (int more = 0; more < 15; ++more) many += ",instructions:u";
  Counters counters = Counters::start(many).value();
  const auto took_turns = [](const Count& count) {
    return count.raw > 0 && count.time_running < count.time_enabled;
  };
  while (!std::ranges::all_of(counters.read().value(), took_turns)) spin(1'000'000);
  for (const Count& count : counters.read().value()) {
    const double expected = static_cast<double>(count.raw) *
                            static_cast<double>(count.time_enabled) /
                            static_cast<double>(count.time_running);
    EXPECT_NEAR(static_cast<double>(count.value), expected, 2);
  }
}

}  // namespace
}  // namespace pmu64::test
