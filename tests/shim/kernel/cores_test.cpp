// Two kinds of core, and CPUs that come and go. These need the guest of
// `scripts/guest --two-kinds-of-core`, whose instruction counts are exact.
#include <sched.h>

#include <map>

#include "kernel/live.hpp"

namespace pmu64::test {
namespace {

constexpr std::uint32_t region = 1'000'000;

void move_to(int cpu) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  ASSERT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
}

void work_on(int cpu, std::uint32_t regions = 1) {
  move_to(cpu);
  spin(regions * region);
}

void set_online(int cpu, bool online) {
  ASSERT_TRUE(std::ofstream("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/online")
              << online << std::flush);
}

struct Cores : testing::Test {
  void SetUp() override {
    if (!is_required("two-kinds")) SKIP_AS_IMPOSSIBLE("needs the guest with two kinds of core");
    move_to(0);
    Counters one = Counters::start("armv8_cortex_a53/inst_retired/u").value();
    spin(region);
    per_region = static_cast<double>(one.read().value()[0].raw);
  }
  void TearDown() override {
    if (!IsSkipped()) set_online(1, true);
  }

  double regions(const Count& count) const { return static_cast<double>(count.value) / per_region; }

  double per_region = 0;
};

std::map<std::uint32_t, int> samples_by_cpu(Sampler& sampler) {
  std::map<std::uint32_t, int> samples;
  sampler.drain_samples([&](const Sample& sample) { ++samples[sample.cpu()]; }).value();
  return samples;
}

SamplerOptions with_cpu() { return {.period = 200'000, .fields = wire::sample_field::cpu}; }

TEST_F(Cores, TimeOnTheOtherKindIsNotMultiplexing) {
  Counters counters = Counters::start("inst_retired:u,instructions:u,r8:u").value();
  work_on(0);
  work_on(1, 9);
  const std::vector<Count> counts = counters.read().value();
  const std::array expected{1, 9, 10, 10};
  ASSERT_EQ(counts.size(), expected.size());
  for (std::size_t index = 0; index < counts.size(); ++index) {
    EXPECT_NEAR(regions(counts[index]), expected[index], 0.3) << index;
    EXPECT_EQ(counts[index].value, counts[index].raw) << index;
  }
}

TEST_F(Cores, ChildrenAreCountedOnEachKind) {
  Child child([] {
    Child([] { return work_on(1, 3), ""; }).finish();
    return work_on(0), "";
  });
  Counters counters = Counters::start("inst_retired:u", Target::process(child.pid())).value();
  child.finish();
  const std::vector<Count> counts = counters.read().value();
  EXPECT_NEAR(regions(counts[0]), 1, 0.3);
  EXPECT_NEAR(regions(counts[1]), 3, 0.3);
}

TEST_F(Cores, TrueMultiplexingIsStillScaled) {
  std::string events = "armv8_cortex_a53/inst_retired/u";
  for (int more = 0; more < 8; ++more) events += ",armv8_cortex_a53/inst_retired/u";
  Counters counters = Counters::start(events).value();
  work_on(1, 10);
  work_on(0, 30);
  for (const Count& count : counters.read().value()) {
    EXPECT_LT(count.time_running, count.time_enabled);
    EXPECT_NEAR(regions(count), 30, 3);
  }
}

TEST_F(Cores, ASelfCounterFollowsItsThread) {
  const SelfCounter counter = SelfCounter::open("instructions:u").value();
  Count last = counter.read().value().count;
  for (const int cpu : {1, 0, 1}) {
    work_on(cpu);
    const Count now = counter.read().value().count;
    EXPECT_NEAR(regions(now.since(last)), 1, 0.1) << cpu;
    EXPECT_EQ(now.value, now.raw);
    last = now;
  }
}

TEST_F(Cores, AGroupIsSplitByPmu) {
  Counters counters = Counters::start("{inst_retired,instructions,page-faults}:u").value();
  work_on(0);
  work_on(1, 2);
  FreshPages(50).touch();
  const std::vector<Count> counts = counters.read().value();
  EXPECT_NEAR(regions(counts[0]), 1, 0.2);
  EXPECT_NEAR(regions(counts[1]), 2, 0.2);
  EXPECT_NEAR(regions(counts[2]), 3, 0.2);
  EXPECT_GE(counts[3].value, 50U);

  Sampler sampler = Sampler::start("{inst_retired,cpu_cycles}:uS", {}, with_cpu()).value();
  work_on(0);
  work_on(1);
  EXPECT_EQ(samples_by_cpu(sampler).size(), 2U);
}

TEST_F(Cores, AnEventOfOneKindSaysSoAndKeepsTheNamesOfTheOther) {
  Sampler sampler = Sampler::start("armv8_cortex_a72/inst_retired/u", Target::this_process(),
                                   {.side_band = wire::attr_flag::task})
                        .value();
  EXPECT_NE(sampler.take_warnings().at(0).find("CPU 0 is not sampled"), std::string::npos);
  Child([] { return ""; }).finish();
  int forks = 0;
  sampler.drain([&](Record record) { forks += record.type() == wire::record_type::fork; }).value();
  EXPECT_EQ(forks, 1);
  EXPECT_TRUE(fails(Sampler::start("armv8_cortex_a72/inst_retired/", Target::cpu(0),
                                   {.side_band = wire::attr_flag::task}),
                    Errc::not_supported, "none of the CPUs"));
}

TEST_F(Cores, AChildIsSampledOnACpuThatComesLater) {
  set_online(1, false);
  Sampler sampler = Sampler::start("cpu-clock,cycles", Target::this_process(), with_cpu()).value();
  Child child([] { return work_on(1), ""; });
  set_online(1, true);
  child.finish();
  EXPECT_GT(samples_by_cpu(sampler)[1], 10);
  sampler.wait(0).value();
  EXPECT_TRUE(sampler.take_warnings().empty());
  EXPECT_EQ(sampler.ids(0).size(), 2U);
}

TEST_F(Cores, AllCpusIncludeOneThatComesAndOneThatComesBack) {
  set_online(1, false);
  Sampler sampler = Sampler::start("cycles:u", Target::all_cpus(), with_cpu()).value();
  Counters counters = Counters::start("instructions:u", Target::all_cpus()).value();
  for (int life = 1; life <= 2; ++life) {
    set_online(1, true);
    sampler.wait(-1).value();
    counters.add_new_cpus().value();
    counters.add_new_cpus().value();
    work_on(1, 3);
    EXPECT_NEAR(samples_by_cpu(sampler)[1] * 200'000.0 / per_region, 3, 0.3);
    EXPECT_NEAR(regions(counters.read().value()[0]), 3 * life, 0.5);
    move_to(0);
    set_online(1, false);
  }
}

}  // namespace
}  // namespace pmu64::test
