#include <numeric>

#include "pmu64/decoder.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/played_ring.hpp"
#include "support/record_builder.hpp"

namespace pmu64::test {
namespace {

// 24 bytes, which no ring's size is a multiple of.
RecordBuilder numbered(std::uint64_t number) {
  return RecordBuilder(wire::record_type::sample).u64({number, ~number});
}

Numbers drained(Ring& ring) {
  Numbers numbers;
  ring.drain([&](Record record) {
        const Words words(record.body());
        EXPECT_EQ(words[1], ~words[0]);
        numbers.push_back(words[0]);
      })
      .value();
  return numbers;
}

void expect_laps_to_arrive(PlayedRing& kernel) {
  Ring ring = Ring::attach(kernel.memory()).value();
  Numbers batch(kernel.size / 24 - 5);
  for (std::uint64_t lap = 0; lap < 5; ++lap) {
    std::iota(batch.begin(), batch.end(), lap * 10'000);
    for (const std::uint64_t number : batch) kernel.write(numbered(number).bytes());
    ASSERT_EQ(drained(ring), batch);
    ASSERT_EQ(kernel.page().data_tail, kernel.head());
  }
  EXPECT_EQ(drained(ring), Numbers{});
}

TEST(Ring, Trap06RecordsArriveOnceAndWholeAcrossTheWrap) {
  PlayedRing kernel;
  expect_laps_to_arrive(kernel);
}

TEST(Ring, A64BitKernelsHeadPasses4GiB) {
  PlayedRing kernel(four_gib - 4000);
  expect_laps_to_arrive(kernel);
  EXPECT_GT(kernel.page().data_tail, four_gib);
}

TEST(Ring, Trap05A32BitKernelsHeadWraps) {
  PlayedRing kernel(four_gib - 4000, 32);
  expect_laps_to_arrive(kernel);
  EXPECT_LT(kernel.page().data_tail, four_gib / 2);
}

TEST(Ring, Trap04AnOverwriteRingIsOnlyRead) {
  for (const int bits : {32, 64}) {
    PlayedRing kernel(0, bits);
    for (const int number : {1, 2, 3}) kernel.write(numbered(number).bytes(), RingMode::overwrite);
    ASSERT_EQ(mprotect(kernel.memory().data(), kernel.memory().size(), PROT_READ), 0);
    Ring ring = Ring::attach(kernel.memory(), RingMode::overwrite).value();
    EXPECT_EQ(drained(ring), (Numbers{3, 2, 1}));
    EXPECT_EQ(drained(ring), Numbers{});
  }
}

TEST(Ring, ALappedOverwriteRingGivesTheNewestWholeRecords) {
  PlayedRing kernel;
  Ring ring = Ring::attach(kernel.memory(), RingMode::overwrite).value();
  for (int number = 1; number <= 9000; ++number) {
    kernel.write(numbered(number).bytes(), RingMode::overwrite);
  }
  Numbers newest(kernel.size / 24);
  std::iota(newest.rbegin(), newest.rend(), 9001 - newest.size());
  EXPECT_EQ(drained(ring), newest);
  kernel.write(numbered(7).bytes(), RingMode::overwrite);
  EXPECT_EQ(drained(ring), Numbers{7});
}

TEST(Ring, CountsBothKindsOfLossAndPassesOnUnknownTypes) {
  PlayedRing kernel;
  Ring ring = Ring::attach(kernel.memory()).value();
  kernel.write(RecordBuilder(wire::record_type::lost).u64({1, four_gib}).bytes());
  kernel.write(RecordBuilder(999).u64({50, 50}).bytes());
  kernel.write(RecordBuilder(wire::record_type::lost_samples).u64({7}).bytes());
  Numbers types;
  ring.drain([&](Record record) { types.push_back(record.type()); }).value();
  EXPECT_EQ(types, (Numbers{2, 999, 13}));
  EXPECT_EQ(ring.lost(), four_gib + 7);
}

TEST(Ring, AnImpossibleSizeCostsOnlyTheRestOfItsBatch) {
  for (const std::uint16_t size : std::array<std::uint16_t, 3>{0, 7, 4000}) {
    PlayedRing kernel;
    Ring ring = Ring::attach(kernel.memory()).value();
    const wire::EventHeader broken{wire::record_type::sample, 0, size};
    kernel.write(numbered(1).bytes());
    kernel.write(std::as_bytes(std::span(&broken, 1)));
    int seen = 0;
    EXPECT_TRUE(fails(ring.drain([&](Record) { ++seen; }), Errc::malformed_data,
                      "claims " + std::to_string(size)));
    EXPECT_EQ(seen, 1);
    kernel.write(numbered(2).bytes());
    EXPECT_EQ(drained(ring), Numbers{2});
  }
}

TEST(Ring, RefusesImpossibleControlPages) {
  PlayedRing kernel;
  Ring ring = Ring::attach(kernel.memory()).value();
  kernel.page().data_head = four_gib + 8;
  EXPECT_TRUE(fails(ring.drain([](Record) {}), Errc::malformed_data, "4294967304"));
  EXPECT_TRUE(fails(Ring::attach(kernel.memory().first(100)), Errc::invalid_argument, "control"));
  kernel.page().data_offset += four_gib;
  EXPECT_TRUE(fails(Ring::attach(kernel.memory()), Errc::malformed_data, "cannot have"));
  EXPECT_TRUE(fails(Ring::map(kernel.file(), 3), Errc::invalid_argument, "power of two"));
}

TEST(Ring, ABatchComesAgainIfTheVisitorThrows) {
  PlayedRing kernel;
  Ring ring = Ring::attach(kernel.memory()).value();
  kernel.write(numbered(1).bytes());
  EXPECT_THROW(ring.drain([](Record) { throw std::range_error(""); }).value(), std::range_error);
  EXPECT_EQ(drained(ring), Numbers{1});
}

TEST(Ring, DrainsAndDecodesWithoutAllocating) {
  if (!allocations()) SKIP_AS_IMPOSSIBLE("a sanitizer owns operator new");
  PlayedRing kernel(four_gib - 16);
  Ring ring = Ring::attach(kernel.memory()).value();
  const Decoder decoder({.sample_type = wire::sample_field::callchain});
  kernel.write(RecordBuilder(wire::record_type::sample).u64({2, 30, 12}).bytes());
  const auto before = allocations();
  std::uint64_t sum = 0;
  ring.drain([&](Record record) {
        for (const Frame frame : decoder.sample(record)->callchain()) sum += frame.address;
      })
      .value();
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(sum, 42U);
}

// Draining it gives the position and the text of each piece.
struct PlayedAux {
  explicit PlayedAux(std::uint64_t file_offset, std::uint64_t start) {
    EXPECT_EQ(pwrite(kernel.file(), "cd", 2, static_cast<off_t>(file_offset)), 2);
    EXPECT_EQ(pwrite(kernel.file(), "ab", 2, static_cast<off_t>(file_offset + kernel.size - 2)), 2);
    kernel.page().aux_tail = start;
    aux = ring.map_aux(1, file_offset).value();
  }

  std::string drain_to(std::uint64_t head) {
    kernel.page().aux_head = head;
    std::string pieces;
    aux->drain([&](std::uint64_t position, Bytes bytes) {
         pieces += std::to_string(position) + '=';
         pieces.append(reinterpret_cast<const char*>(bytes.data()), bytes.size()).append(" ");
       })
        .value();
    EXPECT_EQ(kernel.page().aux_tail, head);
    return pieces;
  }

  PlayedRing kernel;
  Ring ring = Ring::map(kernel.file(), 1).value();
  std::optional<AuxRing> aux;
};

TEST(AuxRing, Trap19MapsAnAreaAt4GiB) {
  PlayedAux played(four_gib, four_gib - 2);
  EXPECT_EQ(played.kernel.page().aux_offset, four_gib);
  void* own = mmap(nullptr, 1, PROT_READ, MAP_SHARED, played.kernel.file(), four_gib);
  const bool offsets_work = *static_cast<const char*>(own) == 'c';
  munmap(own, 1);
  if (!offsets_work) SKIP_AS_IMPOSSIBLE("qemu-user cuts a 32-bit program's offsets short");
  EXPECT_EQ(played.drain_to(four_gib + 2), "4294967294=ab 4294967296=cd ");
}

TEST(AuxRing, A32BitKernelSignExtendsTheHead) {
  PlayedAux played(1U << 20, 0x7fff'fffe);
  EXPECT_EQ(played.drain_to(0xffff'ffff'8000'0001), "2147483646=ab 2147483648=c ");
  EXPECT_EQ(played.drain_to(0xffff'ffff'8000'0002), "2147483649=d ");
}

}  // namespace
}  // namespace pmu64::test
