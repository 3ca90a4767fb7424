// The stream of resolved samples, from this kernel, in C++ and in C.
#include <sys/prctl.h>

#include <algorithm>

#include "kernel/live.hpp"
#include "memory_file.hpp"
#include "pmu64/background_sampler.hpp"
#include "pmu64/profile.h"

namespace pmu64::test {

[[gnu::noinline]] void touch_pages(FreshPages& pages) { pages.touch(); }

namespace {

using LiveProfile = Live;

constexpr std::string_view caller = "pmu64::test::touch_pages";
constexpr RecorderOptions every_fault{
    .period = 1, .call_graph = CallGraph::dwarf, .data_addresses = true};

TEST_F(LiveProfile, AnOverwriteRingKeepsTheNameOfAThreadThatItLongAgoOverwrote) {
  const SamplerOptions options{
      .period = 1, .side_band = wire::attr_flag::comm, .pages = 1, .mode = RingMode::overwrite};
  auto sampler =
      Sampler::start("page-faults:u,cpu-clock/period=1000000000/u", Target::this_thread(), options)
          .value();
  std::array<char, 16> own_name{};
  prctl(PR_GET_NAME, own_name.data());
  prctl(PR_SET_NAME, "renamed");
  FreshPages(3000).touch();
  sampler.disable().value();
  prctl(PR_SET_NAME, own_name.data());

  const MemoryFile file;
  auto writer =
      PerfDataWriter::attach(file.descriptor(), PerfDataLayout::file, recorded_events(sampler), {})
          .value();
  sampler.drain([&](Record record) { writer.add(record); }).value();
  writer.finish().value();
  std::vector<std::string> commands;
  Profile::open(file.path())
      .value()
      .read([&](const ResolvedSample& one) { commands.emplace_back(one.command); })
      .value();
  EXPECT_GT(commands.size(), 10U);
  EXPECT_LT(commands.size(), 3000U);
  EXPECT_EQ(commands, std::vector<std::string>(commands.size(), "renamed"));
}

TEST_F(LiveProfile, EachSampleReachesABackgroundVisitorWithItsStack) {
  FreshPages pages(50);
  Numbers addresses;
  auto sampler = BackgroundSampler::start("page-faults:u",
                                          [&](const ResolvedSample& resolved) {
                                            if (!pages.holds(resolved.sample.addr())) return;
                                            addresses.push_back(resolved.sample.addr());
                                            EXPECT_EQ(resolved.stack_end, StackEnd::complete);
                                            EXPECT_EQ(resolved.location.symbol,
                                                      "pmu64::test::FreshPages::touch");
                                            ASSERT_GT(resolved.stack.size(), 2U);
                                            EXPECT_EQ(resolved.stack[1].symbol, caller);
                                            EXPECT_EQ(resolved.stack.back().symbol, "_start");
                                          },
                                          Target::this_thread(),
                                          {.period = 1,
                                           .call_graph = CallGraph::dwarf,
                                           .data_addresses = true,
                                           .pages = ring_pages(16 << 20)})
                     .value();
  touch_pages(pages);
  sampler.stop().value();
  EXPECT_EQ(addresses, pages.addresses());
}

TEST_F(LiveProfile, AVisitorsExceptionComesOutOfStop) {
  auto sampler = BackgroundSampler::start("page-faults:u",
                                          [](const ResolvedSample&) { throw std::range_error(""); },
                                          Target::this_thread(), {.period = 1})
                     .value();
  FreshPages(5).touch();
  EXPECT_THROW(sampler.stop().value(), std::range_error);
  EXPECT_TRUE(fails(BackgroundSampler::start(
                        "cs", [](const ResolvedSample&) {}, Target::process(INT32_MAX)),
                    Errc::no_such_target, "no process"));
}

TEST_F(LiveProfile, CReadsARecording) {
  const MemoryFile file;
  FreshPages pages(5);
  auto recorder = Recorder::start(parse_events("page-faults:u").value(), {}, every_fault,
                                  file.descriptor(), PerfDataLayout::file)
                      .value();
  touch_pages(pages);
  recorder.finish().value();

  pmu64_profile* profile = nullptr;
  EXPECT_EQ(pmu64_profile_open("/no/such/file", &profile), PMU64_SYSTEM);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "No such file", pmu64_error_message());
  ASSERT_EQ(pmu64_profile_open(file.path().c_str(), &profile), PMU64_OK);
  EXPECT_STREQ(pmu64_profile_event_name(profile, 0), "page-faults:u");
  Numbers addresses;
  const auto visit = [](void* context, const pmu64_resolved_sample* resolved) {
    if (resolved->sample.frame_count > 1 && resolved->stack[1].symbol == caller)
      static_cast<Numbers*>(context)->push_back(resolved->sample.addr);
  };
  EXPECT_EQ(pmu64_profile_read(profile, nullptr, nullptr, visit, &addresses), PMU64_OK);
  std::erase_if(addresses, [&](std::uint64_t address) { return !pages.holds(address); });
  EXPECT_EQ(addresses, pages.addresses());
  pmu64_profile_close(profile);
}

TEST_F(LiveProfile, DeferredUserFramesAreJoined) {
  NEED("kernel");
  EventSpec spec = parse_event("page-faults:k").value();
  spec.attr.flags |= wire::attr_flag::defer_callchain | wire::attr_flag::defer_output;
  const MemoryFile file;
  auto recorder =
      Recorder::start({{spec}}, {}, {.period = 1, .call_graph = CallGraph::frame_pointers},
                      file.descriptor(), PerfDataLayout::file);
  if (!recorder && recorder.error().code == Errc::not_supported)
    SKIP_AS_IMPOSSIBLE("this kernel cannot defer callchains");
  FreshPages(1).touch_from_kernel();
  recorder.value().finish().value();

  int samples = 0;
  Profile::open(file.path())
      .value()
      .read([&](const ResolvedSample& resolved) {
        ++samples;
        EXPECT_EQ(resolved.stack_end, StackEnd::complete);
        const auto first_user = std::ranges::find(resolved.stack, CpuMode::user, &Location::mode);
        ASSERT_NE(first_user, resolved.stack.end());
        EXPECT_NE(first_user->object, "") << std::hex << first_user->address;
      })
      .value();
  EXPECT_GT(samples, 0);
}

}  // namespace
}  // namespace pmu64::test
