#include "pmu64/trace.hpp"
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <map>
#include <random>
#include <vector>

namespace pmu64 {
namespace {

using Addresses = std::vector<std::uint64_t>;
using Cause = MissedSamples::Cause;

constexpr std::uint16_t narrow = 0xbf00;  // nop
constexpr std::uint16_t wide = 0xf3af;    // The first half of nop.w

InstructionRange a64_range(std::uint64_t start, std::uint32_t count, std::uint32_t source = 0) {
  return {
      .start = start, .end = start + 4 * std::uint64_t{count}, .count = count, .source = source};
}

class Code {
 public:
  void put(std::uint64_t address, std::initializer_list<std::uint16_t> halfwords) {
    for (const std::uint16_t halfword : halfwords) {
      bytes_[address++] = static_cast<std::byte>(halfword & 0xff);
      bytes_[address++] = static_cast<std::byte>(halfword >> 8);
    }
  }

  CodeReader reader() const {
    return [this](std::uint32_t, std::uint64_t address, std::span<std::byte> out) {
      std::size_t size = 0;
      for (; size < out.size() && bytes_.contains(address + size); ++size) {
        out[size] = bytes_.at(address + size);
      }
      return size;
    };
  }

 private:
  std::map<std::uint64_t, std::byte> bytes_;
};

struct Outcome {
  Addresses addresses;
  std::optional<MissedSamples> missed;
};

Outcome add(InstructionSampler& sampler, const InstructionRange& range) {
  Outcome outcome;
  outcome.missed = sampler.add(
      range, [&](const InstructionSample& sample) { outcome.addresses.push_back(sample.address); });
  return outcome;
}

TEST(InstructionSampler, CarriesTheRemainderToTheNextRange) {
  InstructionSampler sampler(4);
  EXPECT_EQ(add(sampler, a64_range(0, 10)).addresses, (Addresses{3 * 4, 7 * 4}));
  EXPECT_EQ(add(sampler, a64_range(0, 10)).addresses, (Addresses{1 * 4, 5 * 4, 9 * 4}));
}

TEST(InstructionSampler, KeepsARemainderForEachSource) {
  InstructionSampler sampler(4);
  EXPECT_EQ(add(sampler, a64_range(0x100, 3, 1)).addresses, Addresses{});
  EXPECT_EQ(add(sampler, a64_range(0x200, 3, 2)).addresses, Addresses{});
  EXPECT_EQ(add(sampler, a64_range(0x300, 1, 1)).addresses, Addresses{0x300});
}

TEST(InstructionSampler, CountsPastFourBillionInstructions) {
  constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
  constexpr std::uint64_t kernel = 0xffffff0000000000;
  InstructionSampler sampler(2 * std::uint64_t{most});
  EXPECT_EQ(add(sampler, a64_range(kernel, most)).addresses, Addresses{});
  EXPECT_EQ(add(sampler, a64_range(kernel, most)).addresses, Addresses{0xffffff03fffffff8});
}

TEST(InstructionSampler, TakesNothingAtTheExtremePeriods) {
  for (const std::uint64_t period : {std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max()}) {
    InstructionSampler sampler(period);
    EXPECT_EQ(add(sampler, a64_range(0, 10)).addresses, Addresses{});
    EXPECT_EQ(add(sampler, a64_range(0, 10)).addresses, Addresses{});
  }
}

TEST(InstructionSampler, ReachesTheEndOfTheAddressSpace) {
  InstructionSampler sampler(2);
  EXPECT_EQ(add(sampler, a64_range(0xfffffffffffffff8, 2)).addresses,
            Addresses{0xfffffffffffffffc});
}

TEST(T32, ThreePrefixesMakeAnInstructionWide) {
  EXPECT_EQ(t32_instruction_size(0xe7ff), 2);  // 11100: the narrow unconditional branch
  EXPECT_EQ(t32_instruction_size(0xe800), 4);
  EXPECT_EQ(t32_instruction_size(0xf000), 4);
  EXPECT_EQ(t32_instruction_size(0xffff), 4);
}

constexpr InstructionRange four_t32{
    .start = 0x1000, .end = 0x100a, .count = 4, .isa = Isa::t32, .last_size = 2};

TEST(T32, WalksPastASecondHalfwordThatLooksWide) {
  Code code;
  code.put(0x1000, {narrow, wide, wide, narrow, narrow});
  InstructionSampler sampler(1, code.reader());
  EXPECT_EQ(add(sampler, four_t32).addresses, (Addresses{0x1000, 0x1002, 0x1006, 0x1008}));
}

TEST(T32, ReportsUnreadableCodeAndKeepsItsPlace) {
  Code code;
  code.put(0x1000, {narrow});
  InstructionSampler sampler(3, code.reader());
  const Outcome outcome = add(sampler, four_t32);
  EXPECT_EQ(outcome.addresses, Addresses{});
  ASSERT_TRUE(outcome.missed);
  EXPECT_EQ(outcome.missed->cause, Cause::unreadable_code);
  EXPECT_EQ(outcome.missed->address, 0x1002U);
  EXPECT_EQ(outcome.missed->count, 1U);
  EXPECT_EQ(add(sampler, a64_range(0x2000, 2)).addresses, Addresses{0x2004});
}

TEST(T32, NeedsNoCodeForTheFirstAndLastInstruction) {
  InstructionSampler sampler(1);
  const Outcome outcome = add(sampler, four_t32);
  EXPECT_EQ(outcome.addresses, (Addresses{0x1000, 0x1008}));
  ASSERT_TRUE(outcome.missed);
  EXPECT_EQ(outcome.missed->count, 2U);
}

TEST(T32, ReportsCodeThatIsNotWhatRan) {
  for (const std::uint16_t filler : {narrow, wide}) {
    Code code;
    code.put(0x1000, {filler, filler, filler, filler, filler});
    InstructionSampler sampler(3, code.reader());
    const Outcome outcome = add(sampler, four_t32);
    EXPECT_EQ(outcome.addresses, Addresses{});
    ASSERT_TRUE(outcome.missed);
    EXPECT_EQ(outcome.missed->cause, Cause::different_code);
  }
}

TEST(InstructionSampler, ReportsRangesThatCannotBe) {
  const InstructionRange ranges[] = {
      {.start = 0x10, .end = 0x20, .count = 3},
      {.start = 0x20, .end = 0x10, .count = 4},
      {.start = 0x12, .end = 0x16, .count = 1},
      {.start = 0xfffffffffffffffc, .end = 4, .count = 2},
      {.start = 0x10, .end = 0x14, .count = 1, .isa = Isa::a32, .last_size = 2},
      {.start = 0x10, .end = 0x14, .count = 3, .isa = Isa::t32, .last_size = 2},
      {.start = 0x10, .end = 0x18, .count = 2, .isa = Isa::t32, .last_size = 2},
      {.start = 0x10, .end = 0x14, .count = 1, .isa = Isa::t32, .last_size = 0},
  };
  for (const InstructionRange& range : ranges) {
    InstructionSampler sampler(1);
    const Outcome outcome = add(sampler, range);
    EXPECT_EQ(outcome.addresses, Addresses{});
    ASSERT_TRUE(outcome.missed) << range.start << ".." << range.end;
    EXPECT_EQ(outcome.missed->cause, Cause::malformed_range);
    EXPECT_EQ(outcome.missed->count, range.count);
  }
}

// A random program, with a list of every instruction that it runs.
struct RandomTrace {
  explicit RandomTrace(std::uint64_t seed) : random(seed) {
    for (std::uint64_t slot = 0; slot < 60; ++slot) add_range(slot);
  }

  void add_range(std::uint64_t slot) {
    InstructionRange range{.count = static_cast<std::uint32_t>(random() % (slot % 20 ? 12 : 300)),
                           .source = static_cast<std::uint32_t>(0x10 + random() % 3),
                           .isa = static_cast<Isa>(random() % 3)};
    range.start = (range.isa == Isa::a64 ? 0xffffffc000000000 : 0xc0000000) + slot * 0x1000;
    range.end = range.start;
    for (std::uint32_t index = 0; index < range.count; ++index) {
      executed.push_back({range.end, range.source, range.isa});
      range.last_size = range.isa == Isa::t32 && random() % 2 ? 2 : 4;
      const std::uint64_t first =
          range.last_size == 2 ? random() % 0xe800 : 0xe800 + random() % 0x1800;
      code.put(range.end,
               {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(random())});
      range.end += range.last_size;
    }
    ranges.push_back(range);
  }

  std::mt19937_64 random;
  Code code;
  std::vector<InstructionRange> ranges;
  std::vector<InstructionSample> executed;
};

TEST(InstructionSampler, TakesEveryNthInstructionOfRandomMixedRanges) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    const RandomTrace trace(seed);
    for (const std::uint64_t period : {1, 2, 3, 7, 11, 64, 250}) {
      std::vector<InstructionSample> expected;
      std::map<std::uint32_t, std::uint64_t> seen;
      std::ranges::copy_if(trace.executed, std::back_inserter(expected),
                           [&](const auto& one) { return ++seen[one.source] % period == 0; });

      std::vector<InstructionSample> samples;
      InstructionSampler sampler(period, trace.code.reader());
      for (const InstructionRange& range : trace.ranges) {
        ASSERT_FALSE(sampler.add(range, [&](const auto& sample) { samples.push_back(sample); }));
      }
      ASSERT_TRUE(samples == expected) << "seed " << seed << ", period " << period;
    }
  }
}

class Branches : public testing::Test {
 protected:
  void run(std::uint64_t start, Transfer transfer, std::uint32_t source = 0) {
    InstructionRange range = a64_range(start, 2, source);
    range.transfer = transfer;
    tracker.add(range);
  }

  std::vector<TracedBranch> branches;
  BranchTracker tracker{[this](const TracedBranch& branch) { branches.push_back(branch); }};
};

TEST_F(Branches, GoToTheNextRangeOfTheSameSource) {
  run(0xffffffc000000100, Transfer::call, 1);
  run(0x900, Transfer::none, 2);
  run(0xffffffc000000200, Transfer::none, 1);
  run(0xffffffc000000208, Transfer::none, 1);
  tracker.finish();
  EXPECT_EQ(branches, (std::vector<TracedBranch>{
                          {0xffffffc000000104, 0xffffffc000000200, 1, Isa::a64, Transfer::call}}));
}

TEST_F(Branches, HaveNoTargetAcrossAGapOrAtTheEnd) {
  run(0x100, Transfer::jump);
  tracker.gap(0);
  run(0x200, Transfer::ret);
  tracker.finish();
  EXPECT_EQ(branches, (std::vector<TracedBranch>{{0x104, {}, 0, Isa::a64, Transfer::jump},
                                                 {0x204, {}, 0, Isa::a64, Transfer::ret}}));
}

TEST_F(Branches, DoNotMistakeAnExceptionVectorForTheirTarget) {
  run(0x100, Transfer::jump);
  tracker.exception(0, Isa::a64, 0x500);
  run(0x800, Transfer::none);
  EXPECT_EQ(branches,
            (std::vector<TracedBranch>{{0x104, 0x500, 0, Isa::a64, Transfer::jump},
                                       {0x500, 0x800, 0, Isa::a64, Transfer::exception}}));
}

}  // namespace
}  // namespace pmu64
