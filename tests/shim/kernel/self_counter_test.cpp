#include <thread>

#include "kernel/live.hpp"

namespace pmu64::test {
namespace {

using SelfMonitoring = Live;

Reading read_from_another_thread(const SelfCounter& counter) {
  Reading reading;
  std::thread([&] { reading = counter.read().value(); }).join();
  return reading;
}

constexpr ReadMethod own_instruction =
#if defined(__aarch64__)
    ReadMethod::mrs;
#elif defined(__arm__)
    ReadMethod::mrc;
#else
    ReadMethod::rdpmc;
#endif

void expect_reads_between_system_calls(const EventSpec& spec, ReadMethod method) {
  const SelfCounter counter = SelfCounter::open(spec).value();
  for (int round = 0; round < 10; ++round) {
    const Reading before = read_from_another_thread(counter);
    spin(100'000);
    const Reading own = counter.read().value();
    spin(100'000);
    const Reading after = read_from_another_thread(counter);
    ASSERT_EQ(before.method, ReadMethod::system_call);
    ASSERT_EQ(own.method, method) << spec.name;
    ASSERT_GT(own.count.raw, before.count.raw + 50'000) << spec.name;
    ASSERT_LT(own.count.raw + 50'000, after.count.raw) << spec.name;
    ASSERT_GE(own.count.time_enabled, before.count.time_enabled) << spec.name;
    ASSERT_LE(own.count.time_enabled, after.count.time_enabled) << spec.name;
  }
}

TEST_F(SelfMonitoring, ASoftwareEventTakesTheSystemCall) {
  const SelfCounter counter = SelfCounter::open("page-faults").value();
  FreshPages(100).touch();
  const Reading reading = counter.read().value();
  EXPECT_EQ(reading.method, ReadMethod::system_call);
  EXPECT_GE(reading.count.value, 100U);
}

TEST_F(SelfMonitoring, AForkedChildLeavesThePageAlone) {
  NEED("breakpoints");
  const SelfCounter counter = SelfCounter::open("mem:0x10000:w:u").value();
  EXPECT_EQ(Child([&] { return read_method_name(counter.read().value().method); }).finish(),
            "read()");
}

TEST_F(SelfMonitoring, Trap11Trap12AUserReadLiesBetweenTwoSystemCalls) {
  NEED("user-reads");
  for (const char* name : {"instructions:u", "cycles:u"}) {
    expect_reads_between_system_calls(parse_event(name).value(), own_instruction);
  }
}

#if defined(__arm__) || defined(__aarch64__)
TEST_F(SelfMonitoring, Trap12OnlyAArch64ReadsALongCounter) {
  NEED("user-reads");
  EventSpec spec = parse_event("cycles:u").value();
  spec.attr.config1 = 1;
  expect_reads_between_system_calls(spec,
                                    sizeof(void*) == 8 ? ReadMethod::mrs : ReadMethod::system_call);
}

TEST_F(SelfMonitoring, AnEventFromSysfsIsReadDirectlyToo) {
  NEED("user-reads");
  expect_reads_between_system_calls(parse_event("inst_retired:u").value(), own_instruction);
}
#endif

TEST_F(SelfMonitoring, EveryHardwareCounterIsReadByItsOwnNumber) {
  NEED("user-reads");
  std::vector<SelfCounter> counters;
  for (int number = 0; number < 3; ++number) {
    counters.push_back(SelfCounter::open("instructions:u").value());
    spin(1'000'000);
  }
  std::uint64_t younger = 0;
  for (; !counters.empty(); counters.pop_back()) {
    const Reading reading = counters.back().read().value();
    EXPECT_EQ(reading.method, own_instruction);
    EXPECT_GT(reading.count.raw, younger + 1'000'000);
    younger = reading.count.raw;
  }
}

}  // namespace
}  // namespace pmu64::test
