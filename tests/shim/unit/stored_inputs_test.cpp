// The same stored bytes must decode alike on every target.
#include "fuzz/targets.hpp"
#include "pmu64/reflect.hpp"
#include "support/describe.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

struct Recording {
  const char* name;
  std::endian order;
  Architecture kernel;
};

// Made by record_ring.cpp, which says what must be in them.
constexpr std::array recordings = {
    Recording{"i386-on-x86_64", std::endian::little, Architecture::x86_64},
    Recording{"arm-on-arm64", std::endian::little, Architecture::arm64},
    Recording{"arm-on-arm", std::endian::little, Architecture::arm},
    Recording{"s390-on-s390x", std::endian::big, Architecture::s390x}};

TEST(StoredInputs, RingsFromRealKernels) {
  for (const auto& [name, order, kernel] : recordings) {
    SCOPED_TRACE(name);
    const std::string path = data_path("rings/") + name;
    const std::string file = contents(path + ".bin");
    Bytes rest = std::as_bytes(std::span(file));
    const Decoder decoder(decode<wire::EventAttr>(rest, order).value(), order);
    rest = rest.subspan(sizeof(wire::EventAttr));
    std::string text;
    Numbers faults;
    while (const auto record = Record::parse(rest, order)) {
      rest = rest.subspan(record->size());
      text += describe(decoder, *record) + '\n';
      if (const auto sample = decoder.sample(*record)) {
        faults.insert(faults.end(), {sample->addr(), sample->cpu_mode() == CpuMode::kernel});
        EXPECT_EQ(sample->interrupt_registers().program_counter(kernel), sample->ip());
        EXPECT_EQ(sample->user_registers().abi(), RegisterAbi::bits32);
      }
    }
    EXPECT_EQ(faults, (Numbers{0x5000'0000, 0, 0x5000'1000, 0, 0x5000'2000, 1}));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "name=recorded", text);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "range=50000000,3000", text);
    if (std::getenv("PMU64_TEST_UPDATE") != nullptr) std::ofstream(path + ".txt") << text;
    EXPECT_EQ(text, contents(path + ".txt"));
  }
}

// One input a line, in hexadecimal.
template <class Target>
void replay(const std::string& name, Target target) {
  std::ifstream lines(data_path("fuzzed/" + name));
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    std::vector<std::byte> input(line.size() / 2);
    for (std::size_t i = 0; i < input.size(); ++i) {
      input[i] = static_cast<std::byte>(std::stoi(line.substr(2 * i, 2), nullptr, 16));
    }
    ++count;
    EXPECT_NO_THROW(target(input)) << name << ':' << count;
  }
  EXPECT_GT(count, 0);
}

TEST(StoredInputs, WhatTheRingFuzzerFound) { replay("ring.hex", fuzz_ring); }

TEST(StoredInputs, WhatTheEventNameFuzzerFound) {
  replay("event_names.hex", [](Bytes input) {
    fuzz_event_names(input, {data_path("pmus"), data_path("tracepoints")});
  });
}

}  // namespace
}  // namespace pmu64::test
