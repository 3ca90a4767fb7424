// Records made by hand, in both byte orders, in the layout that Linux 6.12 writes.
#include <linux/perf_event.h>

#include "support/describe.hpp"
#include "support/expect.hpp"
#include "support/record_builder.hpp"

namespace pmu64::test {
namespace {

namespace field = wire::sample_field;

struct Decoding : testing::TestWithParam<std::endian> {
  wire::EventAttr attr{};

  Decoder decoder() const { return Decoder(attr, GetParam()); }
  static RecordBuilder make(std::uint32_t type, std::uint16_t misc = 0) {
    return RecordBuilder(type, misc, GetParam());
  }
  static RecordBuilder sample(std::uint16_t misc = 0) { return make(PERF_RECORD_SAMPLE, misc); }
  std::string text(const RecordBuilder& built) const { return describe(decoder(), built.record()); }
  bool is_malformed(const RecordBuilder& built) const {
    return text(built).starts_with("malformed") && !decoder().sample(built.record());
  }

  // `padding` is what may be cut off without harm.
  void expect(const RecordBuilder& built, const std::string& wanted,
              std::size_t padding = 0) const {
    EXPECT_EQ(text(built), wanted);
    for (std::size_t size = 8; size + padding < built.bytes().size(); ++size) {
      EXPECT_TRUE(is_malformed(built.cut_to(size))) << wanted << " cut to " << size;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(BothOrders, Decoding,
                         testing::Values(std::endian::little, std::endian::big),
                         [](const auto& order) { return order.index == 0 ? "Little" : "Big"; });

TEST_P(Decoding, Trap01EveryFieldAtOnce) {
  attr = {.sample_type = field::weight_struct - 1,
          .read_format = 31,
          .branch_sample_type = wire::branch_sample::hw_index | wire::branch_sample::counters,
          .sample_regs_user = 0x1'0000'0001,
          .sample_regs_intr = 4};
  RecordBuilder built = sample(PERF_RECORD_MISC_KERNEL);
  built.u64({0x1d, 0xffff'ffff'81ee'9343}).u32({7, 8}).u64({0x71, 0x7ffc'0000'1000, 0x1d, 0x51});
  built.u32({3, 0}).u64({four_gib}).u64({2, 0xe, 0xf, 0xa1, 0x1d, 1, 0xa2, 0x1e, 2});
  built.u64({2, PERF_CONTEXT_USER, 0xc1}).u32({4}).raw("abcd").u64({1, 9, 0xb1, 0xb2, 0, 0xb3});
  built.u64({2, 0xd1, 0xd2}).u64({8}).raw("efghijkl").u64({2}).u64({0x11, 0x12, 0x13});
  built.u64({2, 0xd3}).u64({0x14, 0x15, 0x16, 0x17}).u64({8}).raw("mnopqrst");
  expect(built,
         "SAMPLE mode=1 ip=ffffffff81ee9343 addr=7ffc00001000 period=100000000 times=e,f "
         "value=a1,1d,1 value=a2,1e,2 frame=c1,2 raw=61626364 hw_index=9 branch=b1,b2,b3 "
         "abi=2 user=d1,d2 stack=6566 weight=11 source=12 transaction=13 abi=2 intr=d3 "
         "physical=14 cgroup=15 pages=16,17 aux=6d6e6f7071727374 "
         "thread=7,8 time=71 id=1d stream=51 cpu=3");
}

TEST_P(Decoding, FieldsThatTheKernelLeftEmpty) {
  attr = {.sample_type = field::callchain | field::branch_stack | field::regs_user |
                         field::stack_user | field::weight_struct | field::aux,
          .branch_sample_type = wire::branch_sample::hw_index,
          .sample_regs_user = 0xff};
  expect(sample().u64({0, 0, 0, 0, 0x3'0002'0000'0001, 0}), "SAMPLE weight=1 weights=2,3");
  EXPECT_EQ(text(sample().u64({0, 0, 5, 0, 0, 1, 0})), "SAMPLE hw_index=5 weight=1");
}

TEST_P(Decoding, AFixedPeriodComesFromTheAttr) {
  attr = {.sample_period = 0x50, .sample_type = field::read, .read_format = 2 | 16};
  expect(sample().u64({1, 2, 3}), "SAMPLE period=50 times=0,2 value=1,0,3");
  attr.flags = wire::attr_flag::freq;
  expect(sample().u64({1, 2, 3}), "SAMPLE times=0,2 value=1,0,3");
}

TEST_P(Decoding, Trap02TheModeComesFromMarkersNotAddresses) {
  attr.sample_type = field::ip | field::callchain;
  // As on s390x, whose kernel lies below its programs.
  expect(
      sample(PERF_RECORD_MISC_KERNEL)
          .u64({0x1000, 9, PERF_CONTEXT_KERNEL, 0x1000, PERF_CONTEXT_USER, 0x3ff'0000'0000,
                0xffff'ff80, PERF_CONTEXT_GUEST, PERF_CONTEXT_GUEST_KERNEL, 0x20, PERF_CONTEXT_HV}),
      "SAMPLE mode=1 ip=1000 frame=1000,1 frame=3ff00000000,2 frame=ffffff80,2 frame=20,4");
}

TEST_P(Decoding, ACallchainEndsWhereItsLengthSays) {
  attr.sample_type = field::callchain;
  expect(sample(PERF_RECORD_MISC_USER).u64({1, 0x10, 0x20}), "SAMPLE mode=2 frame=10,2", 8);
  expect(sample().u64({0}), "SAMPLE");
}

TEST_P(Decoding, LengthsThatWouldWrapAreMalformed) {
  for (const std::uint64_t which :
       {field::read, field::callchain, field::branch_stack, field::stack_user, field::aux}) {
    attr = {.sample_type = which, .read_format = wire::read_format::group};
    for (const std::uint64_t length : Numbers{four_gib, four_gib / 8, 1ULL << 61, UINT64_MAX}) {
      EXPECT_TRUE(is_malformed(sample().u64({length, 0, 0, 0}))) << which << ' ' << length;
    }
  }
  attr.sample_type = field::raw;
  EXPECT_TRUE(fails(decoder().check(sample().u32({UINT32_MAX, 0}).record()), Errc::malformed_data,
                    "PERF_SAMPLE_RAW"));
  attr.sample_type = field::stack_user;
  EXPECT_TRUE(is_malformed(sample().u64({8, 0, 9})));
  EXPECT_TRUE(is_malformed(make(PERF_RECORD_NAMESPACES).u32({1, 2}).u64({1ULL << 60})));
}

TEST_P(Decoding, BranchFlagsFollowTheWritersBitOrder) {
  attr.sample_type = field::branch_stack;
  // mispred, abort, cycles = 0x1234, type = 5, spec = 2, new_type = 3 and priv = 1.
  const std::uint64_t flags =
      GetParam() == std::endian::little ? 0x4e51'2349 : 0x9123'458c'8000'0000;
  const RecordBuilder built = sample().u64({1, 10, 20, flags});
  const Decoder format = decoder();
  const Branch branch = format.sample(built.record())->branches()[0];
  EXPECT_EQ(
      (Numbers{branch.mispredicted, branch.predicted, branch.in_transaction, branch.aborted,
               branch.cycles, branch.type, branch.speculation, branch.new_type, branch.privilege}),
      (Numbers{1, 0, 0, 1, 0x1234, 5, 2, 3, 1}));
}

TEST_P(Decoding, Trap17RegistersGoByEachSamplesAbi) {
  attr = {.sample_type = field::regs_user, .sample_regs_user = 0x1'8000'a000};
  const Decoder format = decoder();
  const auto stack_and_pc = [&](std::uint64_t abi) {
    const RecordBuilder built = sample().u64({abi, 0xdead'0000'0013, 0x15, four_gib + 0x31, 0x32});
    const Registers registers = format.sample(built.record())->user_registers();
    return Numbers{*registers.stack_pointer(Architecture::arm64),
                   *registers.program_counter(Architecture::arm64)};
  };
  EXPECT_EQ(stack_and_pc(PERF_SAMPLE_REGS_ABI_32), (Numbers{0x13, 0x15}));
  EXPECT_EQ(stack_and_pc(PERF_SAMPLE_REGS_ABI_64), (Numbers{four_gib + 0x31, 0x32}));
}

TEST_P(Decoding, A64BitKernelsRegistersStayWholeUnderA32BitTask) {
  attr = {.sample_type = field::regs_intr, .sample_regs_intr = 1U << 8};
  expect(sample(PERF_RECORD_MISC_KERNEL).u64({PERF_SAMPLE_REGS_ABI_32, 0xffff'ffff'81ee'9343}),
         "SAMPLE mode=1 abi=2 intr=ffffffff81ee9343");
  expect(sample(PERF_RECORD_MISC_KERNEL).u64({PERF_SAMPLE_REGS_ABI_32, 0xc1ee'9343}),
         "SAMPLE mode=1 abi=1 intr=c1ee9343");
}

TEST_P(Decoding, MappingRecords) {
  const auto mapping = [](std::uint32_t type, std::uint16_t misc) {
    return make(type, misc).u32({1, 2}).u64({0x7f00'0000'0000, four_gib, 3});
  };
  const std::string range = " of=1,2 range=7f0000000000,100000000,3";
  expect(mapping(PERF_RECORD_MMAP, 0).text("/bin/sh"),
         "MMAP" + range + " executable=1 file=/bin/sh");
  expect(mapping(PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_DATA)
             .u32({4, 5})
             .u64({6, 7})
             .u32({8, 9})
             .text("[stack]"),
         "MMAP2" + range + " inode=4,5,6,7 access=8,9 file=[stack]");
  const auto with_build_id = [&](std::string_view size) {
    return mapping(PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID)
        .raw(size)
        .raw("...ab------------------")
        .u32({5, 2})
        .text("/bin/sh");
  };
  expect(with_build_id("\x02"),
         "MMAP2" + range + " build_id=6162 access=5,2 executable=1 file=/bin/sh");
  EXPECT_TRUE(is_malformed(with_build_id("\x15")));
}

TEST_P(Decoding, TaskRecords) {
  attr.read_format = wire::read_format::id;
  expect(make(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC).u32({1, 2}).text("ls"),
         "COMM of=1,2 name=ls exec=1", 5);
  expect(make(PERF_RECORD_FORK).u32({1, 2, 3, 4}).u64({5}), "FORK of=1,3 parent=2,4 at=5");
  expect(make(PERF_RECORD_EXIT).u32({1, 2, 3, 4}).u64({5}), "EXIT of=1,3 parent=2,4 at=5");
  expect(make(PERF_RECORD_READ).u32({1, 2}).u64({3, 4}), "READ of=1,2 value=3,4,0");
  expect(make(PERF_RECORD_ITRACE_START).u32({1, 2}), "ITRACE_START of=1,2");
  expect(make(PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT), "SWITCH out=1");
  expect(make(PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT).u32({1, 2}),
         "SWITCH_CPU_WIDE preempted=1 other=1,2");
  expect(make(PERF_RECORD_NAMESPACES).u32({1, 2}).u64({2, 3, 4, 5, 6}),
         "NAMESPACES of=1,2 link=3,4 link=5,6");
}

TEST_P(Decoding, KernelRecords) {
  expect(make(PERF_RECORD_LOST).u64({1, 2}), "LOST lost=2,1");
  expect(make(PERF_RECORD_LOST_SAMPLES).u64({2}), "LOST_SAMPLES lost=2,0");
  expect(make(PERF_RECORD_THROTTLE).u64({1, 2, 3}), "THROTTLE at=1 event=2,3");
  expect(make(PERF_RECORD_UNTHROTTLE).u64({1, 2, 3}), "UNTHROTTLE at=1 event=2,3");
  expect(make(PERF_RECORD_AUX).u64({1, 2, 3}), "AUX area=1,2,3");
  expect(make(PERF_RECORD_KSYMBOL).u64({1}).u32({2}).u16({3, 4}).text("bpf_one"),
         "KSYMBOL symbol=1,2,3,4 name=bpf_one");
  expect(make(PERF_RECORD_BPF_EVENT).u16({1, 2}).u32({3}).raw("abcdefgh"),
         "BPF_EVENT program=1,2,3 tag=6162636465666768");
  expect(make(PERF_RECORD_CGROUP).u64({1}).text("/system"), "CGROUP cgroup=1 path=/system");
  expect(make(PERF_RECORD_TEXT_POKE).u64({1}).u16({1, 3}).raw("abcd"),
         "TEXT_POKE addr=1 old=61 new=626364");
  expect(make(PERF_RECORD_AUX_OUTPUT_HW_ID).u64({1}), "AUX_OUTPUT_HW_ID hw_id=1");
  EXPECT_EQ(text(make(22).u64({1})), "malformed");
  EXPECT_EQ(text(make(60).u64({1})), "unknown");
}

TEST_P(Decoding, TheTrailerIsReadFromTheEnd) {
  attr = {.sample_type = field::ip | field::tid | field::time | field::id | field::stream_id |
                         field::cpu | field::identifier,
          .flags = wire::attr_flag::sample_id_all};
  // The 9 stands for a member that a later kernel adds.
  EXPECT_EQ(
      text(make(PERF_RECORD_LOST).u64({1, 2, 9}).u32({3, 4}).u64({5, 6, 7}).u32({8, 0}).u64({6})),
      "LOST lost=2,1 thread=3,4 time=5 id=6 stream=7 cpu=8");
  EXPECT_TRUE(is_malformed(make(PERF_RECORD_LOST).u64({1, 2})));
}

TEST(RegisterNames, DependOnTheKernelAndTheTask) {
  EXPECT_EQ(register_name(Architecture::x86_64, RegisterAbi::bits64, 8), "rip");
  EXPECT_EQ(register_name(Architecture::x86_64, RegisterAbi::bits32, 8), "eip");
  EXPECT_EQ(register_name(Architecture::x86_64, RegisterAbi::bits64, 16), "r8");
  EXPECT_EQ(register_name(Architecture::x86_64, RegisterAbi::bits32, 16), "");
  EXPECT_EQ(register_name(Architecture::arm64, RegisterAbi::bits64, 15), "x15");
  EXPECT_EQ(register_name(Architecture::arm64, RegisterAbi::bits32, 15), "pc");
  EXPECT_EQ(register_name(Architecture::s390x, RegisterAbi::bits32, 33), "pc");
  EXPECT_EQ(register_name(Architecture::riscv64, RegisterAbi::bits64, 2), "x2");
}

}  // namespace
}  // namespace pmu64::test
