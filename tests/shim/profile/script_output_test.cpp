// What pmu64 script prints for records that no kernel here can be made to write.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "foreign_file.hpp"
#include "memory_file.hpp"
#include "script.hpp"

namespace pmu64::monitor {
namespace {

class Script : public testing::Test {
 protected:
  static constexpr std::uint64_t ip_and_tid = 3;

  void add(std::uint32_t type, const std::string& body) { file.add_record(type, body, 2); }
  std::string ids(std::uint32_t first, std::uint32_t second) const {
    return file.integer(first, 4) + file.integer(second, 4);
  }
  void map(std::uint32_t pid, std::uint64_t start, std::uint64_t size, std::string name) {
    name.resize(8);
    add(wire::record_type::mmap, ids(pid, pid) + file.words({start, size, 0}) + name);
  }
  void fork(std::uint32_t parent, std::uint32_t child) {
    add(wire::record_type::fork, ids(child, parent) + ids(child, parent) + file.words({0}));
  }
  void exit(std::uint32_t pid) {
    add(wire::record_type::exit, ids(pid, 1) + ids(pid, 1) + file.words({0}));
  }
  void sample(std::uint32_t pid, std::uint64_t ip) {
    add(wire::record_type::sample, file.words({ip}) + ids(pid, pid));
  }

  // With each run of spaces as one.
  std::string print(const std::string& fields, const std::string& kallsyms = "") const {
    const MemoryFile bytes(file.whole());
    testing::internal::CaptureStdout();
    std::string error;
    try {
      run_script({.input = {.path = bytes.path(), .kallsyms = kallsyms}, .fields = fields});
    } catch (const Exception& thrown) {
      error = thrown.what();
    }
    std::string text = testing::internal::GetCapturedStdout() + error;
    const auto are_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
    text.erase(std::unique(text.begin(), text.end(), are_spaces), text.end());
    return text;
  }

  ForeignFile file{std::endian::big, 32};
};

TEST_F(Script, AMappingCoversPartOfAnEarlierOneInItsOwnProcessOnly) {
  file.add_event(0, ip_and_tid);
  map(1, 0x1000, 0x3000, "/old");
  fork(1, 2);
  sample(1, 0x2000);
  map(1, 0x2000, 0x1000, "/new");
  for (const std::uint64_t ip : {0x2000, 0x1fff, 0x3000, 0x4000}) sample(1, ip);
  sample(1, 0x2000);
  sample(2, 0x2000);
  EXPECT_EQ(print("ip,dso"),
            " 2000 (/old)\n 2000 (/new)\n 1fff (/old)\n 3000 (/old)\n 4000 ([unknown])\n"
            " 2000 (/new)\n 2000 (/old)\n");
}

TEST_F(Script, AModuleIsNamedOnlyByItsOwnSymbols) {
  file.add_event(0, ip_and_tid);
  std::uint64_t start = 0;
  for (std::string name : {"[kernel.kallsyms]_text", "[one]", "/lib/two-b.ko.xz", "[unloaded]"}) {
    name.resize(24);
    start += 0x1000;
    file.add_record(wire::record_type::mmap,
                    ids(~0U, 0) + file.words({start, 0x1000, start}) + name);
    file.add_record(wire::record_type::sample, file.words({start + 8}) + ids(1, 1));
  }
  const MemoryFile kallsyms(
      "1000 T _text\r\n2000 t first\t[one]\r\n3004 t second\t[two_b]\r\n4000 t later\t[other]");
  EXPECT_EQ(print("symoff", kallsyms.path()), " _text+0x8\n first+0x8\n second+0x4\n [unknown]\n");
}

TEST_F(Script, ANameCannotBreakALine) {
  file.add_event(0, ip_and_tid);
  add(wire::record_type::comm, ids(7, 7) + std::string("a\nb\x1b[m\0\0", 8));
  sample(7, 0);
  sample(~0U, 0);
  EXPECT_EQ(print("comm,pid,tid"), " a?b?[m 7/7 \n :-1 -1/-1 \n");
}

TEST_F(Script, NumbersKeepAllTheirDigits) {
  file.add_event(0, wire::sample_field::ip | wire::sample_field::period);
  std::ostringstream expected;
  for (const std::uint64_t value :
       {0ULL, 9ULL, 10ULL, 0xffffffffULL, 0x100000000ULL, 9'999'999'999'999'999'999ULL,
        10'000'000'000'000'000'000ULL, ~0ULL}) {
    add(wire::record_type::sample, file.words({value, value}));
    expected << std::dec << value << std::hex << value;
  }
  std::string printed = print("period,ip");
  std::erase_if(printed, [](char character) { return character <= ' '; });
  EXPECT_EQ(printed, expected.str());
}

TEST_F(Script, BranchesShowTheirBitFields) {
  file.add_event(0, wire::sample_field::branch_stack);
  const std::uint64_t flags = file.field(0) | file.field(4, 16, 300) | file.field(20, 4, 4);
  add(wire::record_type::sample, file.words({1, 0xffffffff81ee9343, 0x20, flags}));
  EXPECT_EQ(print("brstack"), " 0xffffffff81ee9343/0x20/M/-/-/300/CALL \n");
}

class ManyForks : public Script {
 protected:
  void fork_a_large_process(bool children_exit) {
    file.add_event(0, ip_and_tid);
    for (std::uint64_t page = 1; page <= 900; ++page) map(1, page << 12, 1, "/a");
    for (std::uint32_t child = 2; child < 5000; ++child) {
      fork(1, child);
      map(child, 0, 1, "/b");
      if (children_exit) exit(child);
    }
    sample(1, 0x1000);
  }
};

TEST_F(ManyForks, AreRefusedBeforeTheyExhaustMemory) {
  fork_a_large_process(false);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "over 4000000 mappings", print("ip,dso"));
  EXPECT_EQ(print("ip"), " 1000\n");
}

TEST_F(ManyForks, AreForgottenOnceTheyExit) {
  fork_a_large_process(true);
  EXPECT_EQ(print("ip,dso"), " 1000 (/a)\n");
}

}  // namespace
}  // namespace pmu64::monitor
