#include <sched.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "kernel/live.hpp"

namespace pmu64::test {
namespace {

namespace field = wire::sample_field;
using Sampling = Live;

Sampler every_fault(SamplerOptions options = {}, const Target& target = {},
                    const char* event = "page-faults:u") {
  options.period = 1;
  options.fields |= field::addr;
  return Sampler::start(event, target, options).value();
}

Numbers sampled_among(Sampler& sampler, const FreshPages& pages) {
  Numbers addresses;
  sampler
      .drain_samples([&](const Sample& sample) {
        if (pages.holds(sample.addr())) addresses.push_back(sample.addr());
      })
      .value();
  return addresses;
}

TEST_F(Sampling, Trap06EveryFaultArrivesOnceOverManyLaps) {
  Sampler sampler = every_fault({.pages = 2});
  for (int lap = 0; lap < 20; ++lap) {
    FreshPages pages(60);
    pages.touch();
    ASSERT_EQ(sampled_among(sampler, pages), pages.addresses());
  }
  EXPECT_EQ(sampler.lost(), 0U);
}

TEST_F(Sampling, Trap04Trap05AnOverwriteRingKeepsTheNewest) {
  Sampler sampler = every_fault({.pages = 1, .mode = RingMode::overwrite});
  for (const std::uint32_t count : {5, 3000, 5}) {
    FreshPages pages(count);
    pages.touch();
    const Numbers kept = sampled_among(sampler, pages);
    Numbers newest = pages.addresses();
    std::ranges::reverse(newest);
    ASSERT_GE(kept.size(), std::min(count, 40U));
    newest.resize(kept.size());
    EXPECT_EQ(kept, newest);
  }
}

TEST_F(Sampling, EverySampleIsDeliveredOrCountedAsLost) {
  Sampler sampler = every_fault({.pages = 1});
  std::uint64_t delivered = 0;
  for (const std::uint32_t count : {3000, 1}) {
    FreshPages(count).touch();
    sampler.drain_samples([&](const Sample&) { ++delivered; }).value();
  }
  sampler.disable().value();
  EXPECT_GT(sampler.rings()[0].lost(), 1000U);
  EXPECT_GE(sampler.lost() + delivered, 3001U);
  EXPECT_LT(sampler.lost() + delivered, 3200U);
}

TEST_F(Sampling, Trap07EveryFieldThatSoftwareEventsHave) {
  Sampler sampler =
      every_fault({.fields = field::identifier | field::ip | field::tid | field::time |
                             field::stream_id | field::cpu | field::period | field::read |
                             field::callchain | field::raw | field::regs_user | field::stack_user |
                             field::weight | field::data_src | field::transaction |
                             field::regs_intr | field::data_page_size | field::code_page_size,
                   .stack_bytes = 64});
  FreshPages pages(3);
  pages.touch();
  sampler.disable().value();
  const Architecture kernel = kernel_architecture().value();
  const std::uint64_t stack = address_of(__builtin_frame_address(0));
  int seen = 0;
  sampler
      .drain_samples([&](const Sample& sample) {
        if (!pages.holds(sample.addr())) return;
        ++seen;
        EXPECT_EQ(sample.tid(), static_cast<std::uint32_t>(gettid()));
        EXPECT_EQ(sampler.index_of(sample.id()), 0U);
        EXPECT_EQ(sample.read_values()[0].id, sample.stream_id());
        if (has_user_callchains) {
          EXPECT_EQ(*sample.callchain().begin(), (Frame{sample.ip(), CpuMode::user}));
        }
        // A mask of more than 32 bits, on arm64, ppc and s390.
        EXPECT_EQ(sample.user_registers().program_counter(kernel), sample.ip());
        EXPECT_EQ(sample.interrupt_registers().program_counter(kernel), sample.ip());
        EXPECT_LT(stack - sample.user_registers().stack_pointer(kernel).value(), 0x10000U);
        EXPECT_EQ(sample.user_stack().size(), 64U);
        EXPECT_EQ(sample.code_page_size() % 4096, 0U);
      })
      .value();
  EXPECT_EQ(seen, 3);
}

std::uint64_t kernel_symbol(const std::string& name) {
  std::ifstream symbols("/proc/kallsyms");
  for (std::string line; std::getline(symbols, line);) {
    if (line.ends_with(' ' + name)) return std::stoull(line, nullptr, 16);
  }
  return 0;
}

TEST_F(Sampling, Trap01Trap02KernelAddressesArriveWhole) {
  NEED("kernel");
  const std::uint64_t text = kernel_symbol("_stext");
  if (text == 0) SKIP_OR_FAIL("/proc/kallsyms hides the kernel's addresses");
  const Architecture kernel = kernel_architecture().value();
  Sampler sampler =
      every_fault({.fields = field::ip | field::callchain | field::regs_intr}, {}, "page-faults:k");
  FreshPages(1).touch_from_kernel();
  sampler.disable().value();
  int seen = 0;
  sampler
      .drain_samples([&](const Sample& sample) {
        ++seen;
        EXPECT_EQ(sample.cpu_mode(), CpuMode::kernel);
        EXPECT_LT(sample.ip() - text, 64U << 20) << std::hex << sample.ip();
        EXPECT_EQ((*sample.callchain().begin()).mode, CpuMode::kernel);
        EXPECT_EQ(sample.interrupt_registers().program_counter(kernel), sample.ip());
      })
      .value();
  EXPECT_GT(seen, 0);
}

TEST_F(Sampling, Trap01Trap17A64BitChildsAddressesAndRegistersArriveWhole) {
  if (contents("/bin/sh").at(4) != 2) SKIP_AS_IMPOSSIBLE("/bin/sh is not a 64-bit program");
  Child child([] {
    FreshPages(1).touch();
    execl("/bin/sh", "sh", "-c", ":", nullptr);
    return "no shell";
  });
  Sampler sampler = every_fault(
      {.fields = field::regs_user, .side_band = wire::attr_flag::mmap | wire::attr_flag::mmap_data},
      Target::thread(child.pid()));
  EXPECT_EQ(child.finish(), "");
  const Architecture kernel = kernel_architecture().value();
  std::vector<RegisterAbi> abis;
  wire::MmapBody stack{};
  std::uint64_t stack_pointer = 0;
  sampler
      .drain([&](Record record) {
        const Decoder& decoder = sampler.decoder();
        if (const auto map = decoder.mapping(record); map && map->filename == "[stack]")
          stack = map->range;
        if (const auto sample = decoder.sample(record)) {
          abis.push_back(sample->user_registers().abi());
          stack_pointer = sample->user_registers().stack_pointer(kernel).value();
        }
      })
      .value();
  ASSERT_FALSE(abis.empty());
  // x32 has 32-bit pointers in 64-bit registers.
#ifndef __x86_64__
  EXPECT_EQ(abis.front(), sizeof(void*) == 4 ? RegisterAbi::bits32 : RegisterAbi::bits64);
#endif
  EXPECT_EQ(abis.back(), RegisterAbi::bits64);
  EXPECT_GT(stack_pointer, four_gib);
  EXPECT_LT(stack.addr + stack.len - stack_pointer, 8U << 20) << std::hex << stack.addr;
}

TEST_F(Sampling, OtherRecordsDescribeACommand) {
  namespace flag = wire::attr_flag;
  Child child([] {
    execl("/bin/sh", "sh", "-c", "(:); :", nullptr);
    return "no shell";
  });
  Sampler sampler =
      Sampler::start("dummy,dummy", Target::command(child.pid()),
                     {.side_band = flag::comm | flag::task | flag::mmap | flag::mmap2})
          .value();
  EXPECT_EQ(child.finish(), "");
  while (sampler.wait(-1).value()) continue;
  std::multiset<std::string_view> types;
  sampler
      .drain([&](Record record) {
        sampler.decoder().check(record).value();
        types.insert(record_type_name(record.type()));
        if (const auto comm = sampler.decoder().comm(record)) {
          EXPECT_EQ(comm->name, "sh");
          EXPECT_EQ(sampler.decoder().sample_id(record)->pid,
                    static_cast<std::uint32_t>(child.pid()));
        }
      })
      .value();
  EXPECT_EQ((Numbers{types.count("COMM"), types.count("FORK"), types.count("EXIT")}),
            (Numbers{1, 1, 2}));
  EXPECT_TRUE(types.contains("MMAP2"));
}

TEST_F(Sampling, ASwitchToAnotherTaskIsRecorded) {
  const std::string switches =
      Child([] {
        // On one CPU, the new process can end only if this one makes way.
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        Sampler sampler =
            Sampler::start("dummy", {}, {.side_band = wire::attr_flag::context_switch}).value();
        Child([] { return ""; }).finish();
        std::string seen;
        sampler
            .drain([&](Record record) {
              if (const auto change = sampler.decoder().context_switch(record))
                seen += change->out ? "out " : "in ";
            })
            .value();
        return seen;
      }).finish();
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "out in ", switches);
}

TEST_F(Sampling, Trap15APeriodKeepsAllItsBits) {
  const auto samples_at = [](std::uint64_t period) {
    EventSpec spec = parse_event("page-faults/period=1000000/u").value();
    spec.attr.flags |= wire::attr_flag::disabled;
    Event event = Event::open(spec).value();
    Ring ring = Ring::map(event.descriptor(), 1).value();
    event.set_period(period).value();
    event.enable().value();
    FreshPages(300).touch();
    int samples = 0;
    ring.drain([&](Record) { ++samples; }).value();
    return samples;
  };
  EXPECT_NEAR(samples_at(10), 31, 3);
  // The kernel takes one sample as the new period begins.
  EXPECT_LE(samples_at(four_gib + 10), 1);
}

TEST_F(Sampling, ARefreshedEventStopsAfterThatManyOverflows) {
  EventSpec spec = parse_event("page-faults/period=100/u").value();
  spec.attr.flags |= wire::attr_flag::disabled;
  Event event = Event::open(spec).value();
  event.refresh(2).value();
  // Some kernels stop it only at their next tick. If it never stops, the bound ends the loop.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  for (int round = 0; round < 100'000 && (round == 0 || before != after); ++round) {
    FreshPages(50).touch();
    before = std::exchange(after, event.read().value().value);
  }
  EXPECT_EQ(before, after);
  EXPECT_GE(after, 200U);
}

TEST_F(Sampling, Trap16SigDataArrivesWholeOrIsRefused) {
  namespace flag = wire::attr_flag;
  const auto delivered = [](std::uint64_t data) {
    return Child([data] {
             static volatile std::uintptr_t received = 0;
             struct sigaction action{};
             action.sa_flags = SA_SIGINFO;
             // si_perf_data follows si_addr; glibc has no name for it.
             action.sa_sigaction = [](int, siginfo_t* info, void*) {
               received =
                   load<std::uintptr_t>(reinterpret_cast<const std::byte*>(&info->si_addr + 1));
             };
             sigaction(SIGTRAP, &action, nullptr);
             EventSpec spec = parse_event("page-faults/period=100/u").value();
             spec.attr.flags |= flag::sigtrap | flag::remove_on_exec;
             spec.attr.sig_data = data;
             const Event event = Event::open(spec).value();
             FreshPages(100).touch();
             while (received == 0) usleep(1000);
             return std::to_string(received);
           })
        .finish();
  };
  if (kernel_attr_size().value() < 128) SKIP_AS_IMPOSSIBLE("this kernel has no sig_data");
  EXPECT_EQ(delivered(0x8877'6655), "2289526357");
  const std::string wide = delivered(four_gib + 1);
  EXPECT_NE(wide.find(sizeof(void*) == 8 ? "4294967297" : "cut short"), std::string::npos) << wide;
}

TEST_F(Sampling, Trap19TheKernelSeesAnAuxOffsetOf4GiB) {
  if (true_kernel_bits() != 64) SKIP_AS_IMPOSSIBLE("a 32-bit kernel has no such offsets");
  Sampler sampler = Sampler::start("dummy:u").value();
  // The kernel looks for a tracing PMU only once the offset has matched the page's.
  EXPECT_TRUE(fails(sampler.rings()[0].map_aux(1, four_gib), Errc::not_supported, "tracing PMU"));
}

TEST_F(Sampling, AForkedChildIsToldThatTheRingIsNotItsOwn) {
  Sampler sampler = every_fault();
  EXPECT_EQ(Child([&] {
              sampler.rings()[0].head();
              return sampler.drain([](Record) {}).error().cause;
            }).finish(),
            "a forked child cannot drain its parent's ring");
}

TEST_F(Sampling, AnOverflowRecordsTheCountersThatAMaskPicks) {
  const EventGroup events =
      parse_events("{task-clock,minor-faults,page-faults/period=10/,minor-faults}:u").value().at(0);
  OverflowSampler recorder = OverflowSampler::open(events, {.trigger = 2,
                                                            .recorded = Bitmask<64>::of({1, 2, 3}),
                                                            .since_last = Bitmask<64>::of({3}),
                                                            .sampling = {.fields = field::ip}})
                                 .value();
  recorder.sampler().enable().value();
  FreshPages(200).touch();
  recorder.sampler().disable().value();
  std::uint64_t samples = 0;
  std::uint64_t last_total = 0;
  recorder
      .drain([&](const Sample&, std::span<const std::uint64_t> values) {
        EXPECT_EQ(values[0], 0U);
        EXPECT_EQ(values[2], 10 * ++samples);
        EXPECT_GT(values[1], last_total);
        EXPECT_EQ(values[3], values[1] - std::exchange(last_total, values[1]));
      })
      .value();
  EXPECT_GE(samples, 20U);
  EXPECT_TRUE(fails(OverflowSampler::open(events, {.recorded = Bitmask<64>::of({40})}),
                    Errc::invalid_argument, "past the last event"));
}

TEST_F(Sampling, AHardwareCounterOverflowsOnceInEachPeriod) {
  NEED("pmu");
  Counters total = Counters::start("instructions:u").value();
  // QEMU may notice an overflow only at the next tick, four million instructions later.
  Sampler sampler = Sampler::start("instructions:uP", {}, {.period = 10'000'000}).value();
  spin(20'000'000);
  sampler.disable().value();
  const auto instructions = static_cast<double>(total.read().value().at(0).value);
  double sampled = 0;
  sampler
      .drain_samples([&](const Sample& sample) { sampled += static_cast<double>(sample.period()); })
      .value();
  EXPECT_NEAR(sampled, instructions, 15e6);
}

}  // namespace
}  // namespace pmu64::test
