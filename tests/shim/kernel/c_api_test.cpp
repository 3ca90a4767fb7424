#include <pthread.h>

#include "kernel/live.hpp"
#include "pmu64/pmu64.h"

namespace pmu64::test {
namespace {

using CApi = Live;

TEST_F(CApi, Counts) {
  pmu64_counters* counters = nullptr;
  ASSERT_EQ(pmu64_counters_start("dummy:u,page-faults:u", nullptr, &counters), PMU64_OK);
  FreshPages(100).touch();
  EXPECT_EQ(pmu64_counters_disable(counters), PMU64_OK);
  std::array<pmu64_count, 2> counts{};
  EXPECT_EQ(pmu64_counters_read(counters, counts.data(), 1), PMU64_INVALID_ARGUMENT);
  EXPECT_EQ(pmu64_counters_read(counters, counts.data(), 2), PMU64_OK);
  EXPECT_GE(counts[1].value, 100U);
  EXPECT_STREQ(pmu64_counters_name(counters, 1), "page-faults:u");
  EXPECT_EQ(pmu64_counters_name(counters, 2), nullptr);
  pmu64_counters_close(counters);
}

TEST_F(CApi, ReturnsFailuresWithTheirCause) {
  pmu64_counters* counters = nullptr;
  EXPECT_EQ(pmu64_counters_start("cycels", nullptr, &counters), PMU64_UNKNOWN_EVENT);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "'cycels'", pmu64_error_message());
  EXPECT_EQ(pmu64_counters_start(nullptr, nullptr, &counters), PMU64_INVALID_ARGUMENT);
  EXPECT_EQ(pmu64_counters_enable(counters), PMU64_INVALID_ARGUMENT);
  pmu64_sampler* sampler = nullptr;
  const pmu64_sampler_options from_a_later_version{.reserved = {0, 0, 1}};
  EXPECT_EQ(pmu64_sampler_start("cs", nullptr, &from_a_later_version, &sampler),
            PMU64_INVALID_ARGUMENT);
}

TEST_F(CApi, SamplesWithCallchainsAndRecordedCounters) {
  const pmu64_sampler_options options{.period = 1,
                                      .flags = PMU64_SAMPLE_CALLCHAINS | PMU64_SAMPLE_ADDRESSES,
                                      .recorded = 3,
                                      .since_last = 1};
  pmu64_sampler* sampler = nullptr;
  ASSERT_EQ(pmu64_sampler_start("page-faults:u,task-clock:u", nullptr, &options, &sampler),
            PMU64_OK)
      << pmu64_error_message();
  FreshPages pages(20);
  pages.touch();
  EXPECT_EQ(pmu64_sampler_disable(sampler), PMU64_OK);
  Numbers addresses;
  const auto visit = [](void* context, const pmu64_sample* sample, const pmu64_frame* frames,
                        const uint64_t* values) {
    static_cast<Numbers*>(context)->push_back(sample->addr);
    ASSERT_EQ(sample->value_count, 2U);
    EXPECT_EQ(values[0], 1U);
    if (!has_user_callchains) return;
    ASSERT_GT(sample->frame_count, 0U);
    EXPECT_EQ((Numbers{frames[0].address, frames[0].mode}), (Numbers{sample->ip, PMU64_MODE_USER}));
  };
  EXPECT_EQ(pmu64_sampler_drain(sampler, visit, &addresses), PMU64_OK);
  std::erase_if(addresses, [&](std::uint64_t address) { return !pages.holds(address); });
  EXPECT_EQ(addresses, pages.addresses());
  pmu64_sampler_close(sampler);
}

TEST_F(CApi, AThreadThatWaitsCanBeCancelled) {
  pmu64_sampler* sampler = nullptr;
  ASSERT_EQ(pmu64_sampler_start("dummy:u", nullptr, nullptr, &sampler), PMU64_OK);
  const auto wait = [](void* handle) -> void* {
    pmu64_sampler_wait(static_cast<pmu64_sampler*>(handle), -1, nullptr);
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, nullptr, wait, sampler), 0);
  pthread_cancel(thread);
  void* result = nullptr;
  pthread_join(thread, &result);
  EXPECT_EQ(result, PTHREAD_CANCELED);
  pmu64_sampler_close(sampler);
}

TEST_F(CApi, SharedCountersAndScaling) {
  pmu64_shared_counter total{};
  EXPECT_EQ(pmu64_shared_counter_add(&total, UINT32_MAX), 0U);
  EXPECT_EQ(pmu64_shared_counter_add(&total, 1), UINT32_MAX);
  EXPECT_EQ(pmu64_shared_counter_load(&total), four_gib);
  EXPECT_EQ(pmu64_scale(four_gib, four_gib * 3, four_gib), four_gib * 3);
}

}  // namespace
}  // namespace pmu64::test
