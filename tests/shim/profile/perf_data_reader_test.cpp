#include "pmu64/perf_data_reader.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "foreign_file.hpp"
#include "memory_file.hpp"

namespace pmu64 {
namespace {

using Ips = std::vector<std::uint64_t>;

constexpr std::uint64_t kernel_ip = 0xffffffff81ee9343;

struct Reading {
  Ips ips;
  std::vector<std::uint32_t> events;
  std::string error;
  std::uint64_t out_of_order = 0;
};

Reading read_all(const MemoryFile& file, const PerfDataReadOptions& options = {}) {
  auto reader = PerfDataReader::attach(file.descriptor());
  if (!reader) return {.error = reader.error().cause};
  Reading reading;
  const auto visit = [&](const PerfDataEntry& entry) {
    if (const auto sample = entry.decoder.sample(entry.record)) {
      reading.ips.push_back(sample->ip());
      reading.events.push_back(entry.event);
    }
  };
  if (const auto outcome = reader->read(visit, options); !outcome) {
    reading.error = outcome.error().cause;
  }
  reading.out_of_order = reader->out_of_order();
  return reading;
}

Reading read_all(const ForeignFile& file, const PerfDataReadOptions& options = {}) {
  return read_all(MemoryFile(file.whole()), options);
}

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

class FromAnyMachine : public testing::TestWithParam<std::tuple<std::endian, unsigned>> {
 protected:
  ForeignFile file{std::get<0>(GetParam()), std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(PerfData, FromAnyMachine,
                         testing::Combine(testing::Values(std::endian::little, std::endian::big),
                                          testing::Values(32U, 64U)),
                         [](const auto& machine) {
                           const bool big = std::get<0>(machine.param) == std::endian::big;
                           return (big ? "Big" : "Little") +
                                  std::to_string(std::get<1>(machine.param));
                         });

TEST_P(FromAnyMachine, SamplesKeepTheirAddressAndEvent) {
  file.add_event(0);
  file.add_event(2);
  file.add_sample(kernel_ip, 1, 101);
  file.add_sample(0x8048000, 2, 100);
  const Reading reading = read_all(file);
  EXPECT_EQ(reading.error, "");
  EXPECT_EQ(reading.ips, (Ips{kernel_ip, 0x8048000}));
  EXPECT_EQ(reading.events, (std::vector<std::uint32_t>{1, 0}));
}

TEST_P(FromAnyMachine, LargeSamplesAreSortedWithoutFillingTheWindow) {
  file.add_event(0);
  Ips times;
  for (std::uint64_t time = 20; time > 0; --time) {
    file.add_record(9, file.words({100, time, time}) + std::string(time % 2 * 8192, 's'));
    times.insert(times.begin(), time);
  }
  const Reading reading = read_all(file, {.sort_window = 4096});
  EXPECT_EQ(reading.error, "");
  EXPECT_EQ(reading.ips, times);

  const MemoryFile shrinking(file.whole());
  const auto cut = [&](const PerfDataEntry&) {
    ASSERT_EQ(ftruncate(shrinking.descriptor(), 0), 0);
  };
  const auto outcome = PerfDataReader::attach(shrinking.descriptor()).value().read(cut);
  ASSERT_FALSE(outcome);
  EXPECT_MENTIONS(outcome.error().cause, "became shorter");
}

TEST_P(FromAnyMachine, DeferredUserFramesJoinTheirSamples) {
  namespace context = wire::context;
  constexpr std::uint64_t chain_and_weight =
      wire::sample_field::callchain | wire::sample_field::weight;
  file.add_event(0, chain_and_weight, file.field(38));
  for (const std::uint64_t cookie : {7, 8, 7}) {
    file.add_record(9, file.words({4, context::kernel, kernel_ip, context::user_deferred, cookie,
                                   100 + cookie}));
  }
  file.add_record(22, file.words({7, 3, 0x10, 0x20, 0x30}));
  const MemoryFile bytes(file.whole());
  std::vector<Ips> seen;
  PerfDataReader::attach(bytes.descriptor())
      .value()
      .read([&](const PerfDataEntry& entry) {
        const auto sample = entry.decoder.sample(entry.record);
        if (!sample) return;
        Ips& values = seen.emplace_back(Ips{sample->weight()});
        for (const Frame frame : sample->callchain())
          values.push_back(frame.address + static_cast<int>(frame.mode));
      })
      .value();
  const Ips joined{107, kernel_ip + 1, 0x12, 0x22, 0x32};
  EXPECT_EQ(seen, (std::vector<Ips>{joined, joined, {108, kernel_ip + 1}}));
}

TEST_P(FromAnyMachine, APipeMayNameItsEventsBeforeItDescribesThem) {
  std::string attr = file.integer(1, 4) + file.integer(64, 4);
  attr.resize(64);
  file.add_record(80, file.words({12}) + file.integer(1, 4) + file.integer(64, 4) + attr +
                          file.integer(0, 4) + file.text("tick"));
  file.add_record(64, attr);
  const MemoryFile bytes(file.words({0x32454c4946524550, 16}) + file.data);
  EXPECT_EQ(PerfDataReader::attach(bytes.descriptor()).value().events()[0].name, "tick");
  EXPECT_EQ(read_all(bytes).error, "");
}

// With a decompressor that passes its bytes on one at a time, as they are.
TEST_P(FromAnyMachine, ARecordMaySpanCompressedRecordsOfBothKinds) {
  file.add_event(0);
  file.add_sample(kernel_ip, 1);
  file.add_sample(0x8048000, 2);
  const std::string plain = std::exchange(file.data, "");
  const auto read_with = [&](std::size_t size) {
    file.data.clear();
    file.add_record(file_record_type::compressed, plain.substr(0, 13));
    file.add_record(file_record_type::compressed2,
                    file.words({size - 13}) + plain.substr(13) + "pad");
    const MemoryFile bytes(file.whole());
    auto reader = PerfDataReader::attach(bytes.descriptor()).value();
    reader.set_decompressor([](Bytes piece, const auto& sink) {
      for (const std::byte& byte : piece) sink({&byte, 1});
      return Result<void>();
    });
    Reading reading;
    const auto outcome = reader.read([&](const PerfDataEntry& entry) {
      if (const auto sample = entry.decoder.sample(entry.record))
        reading.ips.push_back(sample->ip());
    });
    if (!outcome) reading.error = outcome.error().cause;
    return reading;
  };
  EXPECT_EQ(read_with(plain.size()).ips, (Ips{kernel_ip, 0x8048000}));
  EXPECT_EQ(read_with(plain.size()).error, "");
  EXPECT_EQ(read_with(plain.size() - 1).ips, Ips{kernel_ip});
  EXPECT_MENTIONS(read_with(plain.size() - 1).error, "inside a record that is compressed");
  EXPECT_MENTIONS(read_with(9999).error, "impossible size");
}

TEST_P(FromAnyMachine, TheFeatureBitmapIsInItsLongs) {
  file.add_event(0);
  file.end_round();
  file.features = {{3, file.text("board")}, {6, file.text("ppc64")}, {35, "of a later perf"}};
  const MemoryFile bytes(file.whole());
  const auto reader = PerfDataReader::attach(bytes.descriptor()).value();
  EXPECT_EQ(reader.order(), std::get<0>(GetParam()));
  EXPECT_EQ(reader.info().hostname, "board");
  EXPECT_EQ(reader.info().architecture, "ppc64");
  EXPECT_EQ(reader.events()[0].name, "cpu-clock");
}

TEST_P(FromAnyMachine, TheAttrsBitFieldsAreTranslated) {
  namespace flag = wire::attr_flag;
  file.add_event(0, ForeignFile::ip_time_and_id,
                 file.field(0) | file.field(5) | file.field(15, 2, 2) | file.field(34));
  const MemoryFile bytes(file.whole());
  EXPECT_EQ(PerfDataReader::attach(bytes.descriptor()).value().events()[0].attr.flags,
            flag::disabled | flag::exclude_kernel | wire::precise_ip_flags(2) | flag::build_id);
}

TEST_P(FromAnyMachine, ABranchsBitFieldsAreTranslated) {
  file.add_event(0, ForeignFile::with_branches);
  const std::uint64_t flags = file.field(0) | file.field(4, 16, 0x1234) | file.field(20, 4, 6);
  file.add_record(9, file.words({100, 0x10, 1, 1, kernel_ip, 0x20, flags}));
  const MemoryFile bytes(file.whole());
  std::vector<Branch> branches;
  const auto visit = [&](const PerfDataEntry& entry) {
    const Sample sample = entry.decoder.sample(entry.record).value();
    for (const Branch branch : sample.branches()) branches.push_back(branch);
  };
  PerfDataReader::attach(bytes.descriptor()).value().read(visit).value();
  ASSERT_EQ(branches.size(), 1U);
  EXPECT_EQ(branches[0].from, kernel_ip);
  EXPECT_TRUE(branches[0].mispredicted);
  EXPECT_FALSE(branches[0].predicted);
  EXPECT_EQ(branches[0].cycles, 0x1234);
  EXPECT_EQ(branches[0].type, 6);
}

TEST_P(FromAnyMachine, EveryCutGivesTheWholeSamplesAndSaysWhere) {
  file.add_event(0);
  for (std::uint64_t time = 1; time <= 3; ++time) file.add_sample(kernel_ip, time);
  file.features = {{3, file.text("board")}};
  const std::string whole = file.whole();
  for (std::size_t size = 1; size < whole.size(); ++size) {
    const Reading reading = read_all(MemoryFile(whole.substr(0, size)));
    const std::uint64_t record_bytes = size - std::min<std::uint64_t>(size, file.data_offset());
    ASSERT_EQ(reading.ips.size(), std::min<std::uint64_t>(record_bytes / 32, 3)) << size;
    EXPECT_MENTIONS(reading.error, "cut off at byte " + std::to_string(size));
  }
}

TEST(PerfDataReader, TakesAttrsOfOlderAndLaterVersions) {
  for (const std::uint32_t attr_size : {64, 112, 200}) {
    ForeignFile file;
    file.add_event(0, ForeignFile::ip_time_and_id, 0, attr_size);
    file.add_sample(kernel_ip, 1);
    EXPECT_EQ(read_all(file).ips, Ips{kernel_ip}) << attr_size;
  }
}

class OneEvent : public testing::Test {
 protected:
  OneEvent() { file.add_event(0); }
  ForeignFile file;
};

TEST_F(OneEvent, RingsAreMergedByTime) {
  for (const auto& round : {Ips{1, 4, 2}, Ips{6, 3, 7}, Ips{5, 8}}) {
    for (const std::uint64_t time : round) file.add_sample(time, time);
    file.end_round();
  }
  EXPECT_EQ(read_all(file).ips, (Ips{1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_EQ(read_all(file, {.sort_window = 0}).ips, (Ips{1, 4, 2, 6, 3, 7, 5, 8}));
}

TEST_F(OneEvent, ASmallWindowLosesNothingAndCountsWhatIsLate) {
  std::mt19937_64 random(1);
  Ips times(2000);
  for (std::uint64_t& time : times) time = 1 + random() % 100000;
  for (const std::uint64_t time : times) file.add_sample(time, time);
  std::ranges::sort(times);
  EXPECT_EQ(read_all(file).ips, times);

  Reading cramped = read_all(file, {.sort_window = 4096});
  std::uint64_t late = 0;
  std::uint64_t latest = 0;
  for (const std::uint64_t time : cramped.ips) {
    late += time < latest ? 1 : 0;
    latest = std::max(latest, time);
  }
  EXPECT_GT(late, 0U);
  EXPECT_EQ(cramped.out_of_order, late);
  std::ranges::sort(cramped.ips);
  EXPECT_EQ(cramped.ips, times);
}

TEST_F(OneEvent, ASampleBeyondFourGiBIsFound) {
  constexpr std::uint64_t trace_size = std::uint64_t{5} << 30;
  file.add_record(file_record_type::auxtrace, file.words({trace_size, 0, 0, 0, 0}));
  ForeignFile tail;
  tail.add_sample(kernel_ip, 1);
  const std::string head = file.head(trace_size + tail.data.size());
  const MemoryFile sparse(head);
  const auto offset = static_cast<off64_t>(head.size() + trace_size);
  ASSERT_EQ(pwrite64(sparse.descriptor(), tail.data.data(), tail.data.size(), offset), 32);
  const Reading reading = read_all(sparse);
  EXPECT_EQ(reading.error, "");
  EXPECT_EQ(reading.ips, Ips{kernel_ip});
}

TEST_F(OneEvent, ADamagedSampleCostsOnlyItself) {
  file.add_record(9, file.words({100}));
  file.add_sample(kernel_ip, 1);
  const Reading reading = read_all(file);
  EXPECT_EQ(reading.ips, Ips{kernel_ip});
  EXPECT_MENTIONS(reading.error, "(1, the first at byte " + std::to_string(file.data_offset()));
}

TEST_F(OneEvent, ASampleOfAnUnknownEventIsNotGivenToAnother) {
  file.add_event(2);
  file.add_sample(kernel_ip, 1, 999);
  const Reading reading = read_all(file);
  EXPECT_EQ(reading.ips, Ips{});
  EXPECT_MENTIONS(reading.error, "a sample of no event in the header");
}

TEST_F(OneEvent, ARecordOfSizeZeroEndsTheReading) {
  file.add_sample(kernel_ip, 1);
  file.data += file.words({0, 0});
  const Reading reading = read_all(file);
  EXPECT_EQ(reading.ips, Ips{kernel_ip});
  EXPECT_MENTIONS(reading.error, "claims a size of 0");
}

TEST_F(OneEvent, ADamagedFeatureLeavesTheSamples) {
  file.add_sample(kernel_ip, 1);
  file.features = {{3, file.integer(0xffffffff, 4)}};
  const Reading reading = read_all(file);
  EXPECT_EQ(reading.ips, Ips{kernel_ip});
  EXPECT_MENTIONS(reading.error, "damaged section for feature 3");
}

TEST_F(OneEvent, WhatIsNotSupportedIsNamed) {
  file.add_record(file_record_type::compressed, file.words({0}));
  EXPECT_MENTIONS(read_all(file).error, "compressed records");
  EXPECT_MENTIONS(read_all(MemoryFile("PERFFILE and so on")).error, "version 1");
  EXPECT_MENTIONS(read_all(MemoryFile()).error, "is empty");
}

}  // namespace
}  // namespace pmu64
