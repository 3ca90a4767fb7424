// What the library finds out about the kernel, and how it explains a refusal.
#include <sys/personality.h>
#include <sys/resource.h>

#include "kernel/live.hpp"

namespace pmu64::test {
namespace {

using Features = Live;

template <class T>
std::string message_of(const Result<T>& result) {
  return result ? "it opened" : result.error().message();
}

std::string as_nobody(const std::function<std::string()>& body) {
  return Child([&] {
           return geteuid() == 0 && setuid(65534) != 0 ? "cannot stop being root" : body();
         })
      .finish();
}

#define EXPECT_SAYS(text, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, text)

TEST_F(Features, Trap14TheKernelsWidthIsFoundUnderLinux32Too) {
  if (true_kernel_bits() == 0) SKIP_OR_FAIL("there is no /proc/kallsyms to compare with");
  EXPECT_EQ(kernel_bits().value(), true_kernel_bits());
  EXPECT_EQ(Child([] {
              personality(PER_LINUX32);
              return std::to_string(kernel_bits().value());
            }).finish(),
            std::to_string(true_kernel_bits()));
}

TEST_F(Features, AnOlderKernelNamesTheMemberThatItLacks) {
  const std::uint32_t size = kernel_attr_size().value();
  EXPECT_GE(size, 112U);
  const auto opened = Counters::start("dummy/config3=1/u");
  if (size >= sizeof(wire::EventAttr)) {
    EXPECT_EQ(message_of(opened), "it opened");
  } else {
    EXPECT_TRUE(
        fails(opened, Errc::not_supported, std::to_string(size) + " bytes and lacks config3"));
  }
}

TEST_F(Features, TheRefusedAttributeIsNamed) {
  EXPECT_TRUE(fails(Sampler::start("cpu-clock", {}, {.fields = wire::sample_field::branch_stack}),
                    Errc::not_supported, "PERF_SAMPLE_BRANCH_STACK"));
  EventSpec spec = parse_event("cpu-clock").value();
  spec.attr.flags |= wire::attr_flag::sigtrap;
  EXPECT_TRUE(fails(Event::open(spec), Errc::not_supported, "refused sigtrap"));
  EXPECT_TRUE(fails(Sampler::start("cpu-clock", {}, {.frequency = four_gib + 1}),
                    Errc::not_supported, "perf_event_max_sample_rate"));
}

TEST_F(Features, AMissingPmuIsNamedOrSkipped) {
  if (!lacking("pmu")) SKIP_AS_IMPOSSIBLE("this machine has a PMU");
  EXPECT_TRUE(fails(Counters::start("cycles"), Errc::not_supported, "no hardware PMU"));
  Counters counters =
      Counters::open(parse_events("{cycles,page-faults}").value(), {}, {.skip_unsupported = true})
          .value();
  counters.enable().value();
  FreshPages(10).touch();
  EXPECT_NE(counters.refusal(0), nullptr);
  EXPECT_GE(counters.read().value().at(1).value, 10U);
}

TEST_F(Features, AMissingTargetIsNamed) {
  EXPECT_TRUE(
      fails(Counters::start("cs", Target::process(INT32_MAX)), Errc::no_such_target, "no process"));
  EXPECT_TRUE(
      fails(Counters::start("cs", Target::thread(INT32_MAX)), Errc::no_such_target, "no thread"));
  EXPECT_TRUE(
      fails(Counters::start("cs", Target::cpu(60'000)), Errc::no_such_target, "not online"));
}

TEST_F(Features, AnOrdinaryUserGetsUserSpaceOrTheSettingToChange) {
  if (kernel_setting("perf_event_paranoid") != 2) SKIP_OR_FAIL("perf_event_paranoid is not 2");
  EXPECT_EQ(as_nobody([] { return Counters::start("page-faults").value().spec(0).name; }),
            "page-faults:u");
  EXPECT_SAYS(as_nobody([] { return message_of(Counters::start("page-faults:k")); }),
              "sysctl kernel.perf_event_paranoid=1");
  EXPECT_SAYS(as_nobody([] { return message_of(Counters::start("cs", Target::all_cpus())); }),
              "sysctl kernel.perf_event_paranoid=0");
  // This PMU cannot leave the kernel out.
  if (parse_event("msr/tsc/")) {
    EXPECT_SAYS(as_nobody([] { return message_of(Counters::start("msr/tsc/")); }),
                "sysctl kernel.perf_event_paranoid=1");
  }
}

TEST_F(Features, AnOrdinaryUserGetsCallchains) {
  if (kernel_setting("perf_event_paranoid") != 2) SKIP_OR_FAIL("perf_event_paranoid is not 2");
  for (const char* event : {"cpu-clock", "cpu-clock:u"}) {
    EXPECT_EQ(
        as_nobody([&] {
          return message_of(Sampler::start(event, {}, {.fields = wire::sample_field::callchain}));
        }),
        "it opened");
  }
}

TEST_F(Features, APmuThatCannotExcludeGuestsRefusesOnlyAChoice) {
  NEED("kernel");
  if (!Counters::start("msr/tsc/"))
    SKIP_AS_IMPOSSIBLE("this machine has no msr PMU, which is such a one");
  const auto excludes_guests = [](const char* name) {
    return (Counters::start(name).value().spec(0).attr.flags & wire::attr_flag::exclude_guest) != 0;
  };
  EXPECT_TRUE(excludes_guests("page-faults"));
  EXPECT_FALSE(excludes_guests("msr/tsc/"));
  EXPECT_FALSE(excludes_guests("msr/tsc/GH"));
  for (const char* name : {"msr/tsc/H", "msr/tsc/G", "msr/tsc,name=mine/H", "{msr/tsc/}:H"})
    EXPECT_TRUE(fails(Counters::start(name), Errc::not_supported, "cannot tell guests")) << name;
}

TEST_F(Features, TheDefaultRingIsSizedInBytes) {
  EXPECT_EQ(Sampler::start("dummy:u").value().rings()[0].size_bytes(), 256U * 1024);
  EXPECT_EQ(ring_pages(0), 1U);
}

TEST_F(Features, TheLockedMemoryLimitIsNamed) {
  if (kernel_setting("perf_event_paranoid") != 2) SKIP_OR_FAIL("perf_event_paranoid is not 2");
  EXPECT_SAYS(as_nobody([] {
                const rlimit none{};
                setrlimit(RLIMIT_MEMLOCK, &none);
                const auto pages = static_cast<std::uint32_t>((256 << 20) / sysconf(_SC_PAGESIZE));
                return message_of(Sampler::start("cpu-clock", {}, {.pages = pages}));
              }),
              "ulimit -l");
}

}  // namespace
}  // namespace pmu64::test
