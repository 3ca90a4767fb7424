#include "pmu64/perf_data_writer.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <array>
#include <sstream>
#include <utility>

#include "memory_file.hpp"
#include "pmu64/perf_data_reader.hpp"
#include "support/skip.hpp"

namespace pmu64 {
namespace {

namespace field = wire::sample_field;

constexpr std::uint64_t written_ip = 0xffffffff81ee9343;

std::vector<RecordedEvent> two_events() {
  const wire::EventAttr attr{.type = wire::event_type::software,
                             .sample_type = field::identifier | field::ip | field::time,
                             .flags = wire::attr_flag::sample_id_all};
  return {{"leader", attr, {7, 0x100000007}, 1}, {"follower", attr, {8}}};
}

void add_sample(PerfDataWriter& writer, std::uint64_t id, std::uint64_t time) {
  struct {
    wire::EventHeader header;
    std::array<std::uint64_t, 3> body;
  } const sample{{wire::record_type::sample, 1, 32}, {id, written_ip, time}};
  writer.add(*Record::parse(std::as_bytes(std::span(&sample, 1))));
}

struct Count {
  std::uint64_t samples = 0;
  Result<void> outcome;
};

Count count_samples(const MemoryFile& file) {
  std::uint64_t samples = 0;
  auto outcome = PerfDataReader::attach(file.descriptor()).value().read([&](const auto& entry) {
    if (const auto sample = entry.decoder.sample(entry.record)) {
      EXPECT_EQ(sample->time(), ++samples);
    }
  });
  return {samples, std::move(outcome)};
}

class Writer : public testing::Test {
 protected:
  PerfDataWriter start(PerfDataLayout layout = PerfDataLayout::file) const {
    const RecordingInfo info{.hostname = "board", .command_line = {"a b", ""}, .cpus_online = 2};
    return PerfDataWriter::attach(file.descriptor(), layout, two_events(), info).value();
  }

  void expect_round_trip(PerfDataLayout layout) const {
    PerfDataWriter writer = start(layout);
    writer.add_comm({5, 6}, "a name of over 15 bytes");
    writer.add_mapping({.range = {5, 5, 0x7f0000000000, 0x1000, 0}, .filename = "/bin/true"},
                       CpuMode::user);
    add_sample(writer, 8, 1);
    writer.add_lost_samples(0x100000001);
    writer.finish().value();

    auto reader = PerfDataReader::attach(file.descriptor()).value();
    ASSERT_EQ(reader.events().size(), 2U);
    EXPECT_EQ(reader.events()[0].ids, two_events()[0].ids);
    if (layout == PerfDataLayout::file || std::endian::native == std::endian::little) {
      EXPECT_EQ(reader.events()[0].followers, 1U);
      EXPECT_EQ(reader.events()[1].name, "follower");
      EXPECT_EQ(reader.info().hostname, "board");
      EXPECT_EQ(reader.info().command_line, (std::vector<std::string>{"a b", ""}));
    }
    std::ostringstream seen;
    const auto visit = [&](const PerfDataEntry& entry) {
      const auto& [record, event, decoder] = entry;
      seen << std::hex;
      if (const auto comm = decoder.comm(record)) seen << comm->name << ';';
      if (const auto map = decoder.mapping(record)) seen << map->range.addr << map->filename << ';';
      if (const auto lost = decoder.lost(record)) seen << lost->lost << ';';
      if (const auto one = decoder.sample(record)) seen << event << '@' << one->ip();
    };
    reader.read(visit).value();
    EXPECT_EQ(seen.str(), "a name of over ;7f0000000000/bin/true;100000001;1@ffffffff81ee9343");
  }

  MemoryFile file;
};

TEST_F(Writer, AFileReadsBack) { expect_round_trip(PerfDataLayout::file); }
TEST_F(Writer, APipeReadsBack) { expect_round_trip(PerfDataLayout::pipe); }

// perf 6.3 to 6.5 look for them there, whatever size the attr states.
TEST_F(Writer, APipesIdsComeAfter136BytesOfAttr) {
  start(PerfDataLayout::pipe).finish().value();
  std::uint64_t id = 0;
  ASSERT_EQ(pread(file.descriptor(), &id, sizeof id, 16 + 8 + 136), 8);
  EXPECT_EQ(id, 7U);
}

TEST_F(Writer, AFileWithoutSamplesIsWhole) {
  start().finish().value();
  EXPECT_TRUE(count_samples(file).outcome);
}

TEST_F(Writer, AnUnfinishedFileHasItsRounds) {
  PerfDataWriter writer = start();
  add_sample(writer, 7, 1);
  writer.end_round().value();
  const Count count = count_samples(file);
  EXPECT_EQ(count.samples, 1U);
  ASSERT_FALSE(count.outcome);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "never finished", count.outcome.error().cause);
}

// As a 64-bit perf reads it, whatever this machine's `unsigned long` is.
TEST_F(Writer, TheFeatureBitmapIsInU64Words) {
  start().finish().value();
  std::uint64_t bits = 0;
  ASSERT_EQ(pread(file.descriptor(), &bits, sizeof bits, 72), 8);
  EXPECT_EQ(bits, 0b11111U << 3 | 1U << 11 | 1U << 12 | 1U << 17 | 1U << 21);
}

// The filler passes for hardware trace, which readers skip, so its memory can be given back.
TEST_F(Writer, ASampleBeyondFourGiBIsKept) {
#ifndef __i386__
  SKIP_AS_IMPOSSIBLE(
      "copies 4 GiB, so it runs only on i386, the 32-bit target that is not emulated");
#endif
  constexpr std::uint16_t filler_size = 0x8000;
  constexpr std::uint64_t trace_size = std::uint64_t{4} << 30;
  PerfDataWriter writer = start();
  struct {
    wire::EventHeader header;
    std::uint64_t size;
  } const trace{{file_record_type::auxtrace, 0, 16}, trace_size};
  writer.add(*Record::parse(std::as_bytes(std::span(&trace, 1))));
  const std::vector<std::byte> filler(filler_size);
  for (std::uint64_t added = 0; added < trace_size; added += filler_size) {
    writer.add(Record(filler.data(), {0, 0, filler_size}));
    if (added == 0 || added % (4 << 20) != 0) continue;
    ASSERT_EQ(fallocate64(file.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 4096,
                          static_cast<off64_t>(added)),
              0);
  }
  add_sample(writer, 7, 1);
  writer.finish().value();
  EXPECT_GT(writer.size(), trace_size);
  const Count count = count_samples(file);
  EXPECT_TRUE(count.outcome);
  EXPECT_EQ(count.samples, 1U);
}

TEST(FullDisk, TheFileStillOpensWhereverTheRoomEnds) {
  constexpr std::uint64_t samples = 1000;
  for (off_t room = 4096; room <= 32768; room += 4096) {
    const MemoryFile file;
    ASSERT_EQ(ftruncate(file.descriptor(), room), 0);
    ASSERT_EQ(fcntl(file.descriptor(), F_ADD_SEALS, F_SEAL_GROW), 0);
    auto writer =
        PerfDataWriter::attach(file.descriptor(), PerfDataLayout::file, two_events(), {}).value();
    for (std::uint64_t time = 1; time <= samples; ++time) {
      add_sample(writer, 7, time);
      if (time % 100 == 0) (void)writer.end_round();
    }
    EXPECT_FALSE(writer.finish());
    const Count count = count_samples(file);
    EXPECT_TRUE(count.outcome) << room << ": " << count.outcome.error().cause;
    // The header and features take under 1 KiB, and one round may give way to them.
    EXPECT_GT((count.samples + 100) * 32 + 1024, static_cast<std::uint64_t>(room)) << room;
  }
}

TEST(PerfDataWriter, NeedsAnEventAndAPlace) {
  EXPECT_EQ(PerfDataWriter::attach(-1, PerfDataLayout::file, {}, {}).error().code,
            Errc::invalid_argument);
  EXPECT_EQ(PerfDataWriter::create("", two_events(), {}).error().system_error, ENOENT);
}

}  // namespace
}  // namespace pmu64
