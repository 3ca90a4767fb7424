#include <filesystem>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

class Commands : public testing::Test, public Workspace {
 protected:
  Commands() { write("meter.h", tail_padded + "#define METER_READ _IOR(0xb7, 1, struct meter)\n"); }
};

TEST_F(Commands, TextShowsCauseLayoutAndDependents) {
  const std::string text = abiparity({"check", "--pair", "i386:amd64", "meter.h"}).out;
  EXPECT_EQ(text.substr(0, text.find("  fix:")),
            "meter.h:1:8: error: 'struct meter' is 12 bytes on i386 but 16 on x86_64 "
            "[tail-padding]\n"
            "    1 | struct meter {\n"
            "      |        ^\n"
            "  cause: 'litres' (__u64) is aligned to 4 on i386 and to 8 on x86_64\n"
            "               i386     x86_64\n"
            "    litres     0..8     0..8\n"
            "    resets     8..12    8..12\n"
            "    (padding)           12..16\n"
            "  also:  METER_READ is 0x800cb701 on i386 but 0x8010b701 on x86_64\n");
  EXPECT_TRUE(text.ends_with("1 error and 0 warnings in 1 header (1 record) on i386:x86_64\n"));
}

TEST_F(Commands, JsonHasTheKeysOfTheInterface) {
  const llvm::json::Object report = check_json(*this, {"meter.h"}).json();
  EXPECT_EQ(report.getInteger("schema"), 1);
  ASSERT_NE(report.getArray("unchecked"), nullptr);
  const llvm::json::Object finding = objects(report, "findings").at(0);
  EXPECT_EQ(one_line(finding), tail_finding + " -> METER_READ");
  EXPECT_EQ(strings(finding, "pairs"), Words{"i386:x86_64"});
  EXPECT_TRUE(finding.getNull("member"));
  EXPECT_EQ(string(finding, "file"), "meter.h");
  EXPECT_EQ(finding.getInteger("line"), 1);
  EXPECT_TRUE(contains(string(finding, "message"), "12 bytes"));
}

TEST_F(Commands, ColourIsForTerminals) {
  EXPECT_FALSE(contains(abiparity({"check", "meter.h"}).out, "\033["));
  EXPECT_TRUE(contains(abiparity({"check", "--color", "always", "meter.h"}).out, "\033["));
}

TEST_F(Commands, ControlCharactersOfAHeaderDoNotReachTheTerminal) {
  write("a.h", "struct a { long n; }; /* \033[2J */\n");
  const std::string text = abiparity({"check", "a.h"}).out;
  EXPECT_TRUE(contains(text, "/* ?[2J */"));
  EXPECT_FALSE(contains(text, "\033"));
}

TEST_F(Commands, FailOnSetsTheLevel) {
  write("w.h", "#define A _IOW(1, 1, struct unknown)\n");
  EXPECT_EQ(abiparity({"check", "w.h"}).status, 0);
  EXPECT_EQ(abiparity({"check", "--fail-on", "warning", "w.h"}).status, 1);
  EXPECT_EQ(abiparity({"check", "--fail-on", "never", "meter.h"}).status, 0);
}

TEST_F(Commands, OutputGoesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  write("real.txt", "old");
  fs::permissions(path("real.txt"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.txt", path("link.txt"));
  const Outcome outcome = abiparity({"check", "meter.h", "-o", "link.txt"});
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(contains(read("real.txt"), "tail-padding"));
  EXPECT_EQ(fs::status(path("real.txt")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Commands, WrongUsageExitsWithTwoAndSaysWhy) {
  const std::pair<Words, const char*> mistakes[] = {
      {{"check"}, "name a header"},
      {{"check", "--pair", "i386", "meter.h"}, "USER:KERNEL"},
      {{"check", "--pair", "vax:x86_64", "meter.h"}, "vax"},
      {{"check", "--format", "xml", "meter.h"}, "xml"},
      {{"check", "--sysroot", "arm=missing", "meter.h"}, "not a folder"},
      {{"check", "meter.h", "--", "-m32"}, "--pair"},
      {{"check", "meter.h", "--", "-fno-such-flag"}, "-fno-such-flag"},
      {{"check", "meter.h", "--", "other.h"}, "only compiler flags"},
      {{"check", "meter.h", "-o", "/dev/full"}, "No space left"},
      {{"check", "meter.h", "-o", "missing/report"}, "No such file"},
      {{"explain", "no-such-rule"}, "no rule"},
      {{"explain", "struct other", "meter.h"}, "no record"},
      {{"chekc"}, "chekc"},
      {{}, "Usage"},
  };
  for (const auto& [arguments, reason] : mistakes) {
    const Outcome outcome = abiparity(arguments);
    EXPECT_EQ(outcome.status, 2) << reason;
    EXPECT_TRUE(contains(outcome.err, reason));
  }
}

TEST_F(Commands, ExplainShowsARecordOnEachAbi) {
  EXPECT_EQ(abiparity({"explain", "meter", "--abi", "i686", "--abi", "arm64", "meter.h"}).out,
            "meter.h:1: struct meter\n"
            "             i386     aarch64\n"
            "  litres     0..8     0..8\n"
            "  resets     8..12    8..12\n"
            "  (padding)           12..16\n"
            "  (whole)    0..12    0..16\n"
            "  aligned to 4 on i386, 8 on aarch64\n");
}

TEST_F(Commands, AbisNamesEachOneAndItsHeaders) {
  const std::string table = abiparity({"abis", "--sysroot", "arm=builtin"}).out;
  for (const char* abi : {"i386", "x32", "x86_64", "arm", "aarch64", "ppc", "ppc64", "ppc64le",
                          "mips", "mipsn32", "mips64", "mipsel", "mips64el", "sparc", "sparc64",
                          "riscv32", "riscv64", "s390", "s390x"}) {
    EXPECT_TRUE(contains(table, "\n" + std::string(abi) + " "));
  }
  EXPECT_TRUE(contains(table, "built-in (for more, install libc6-dev-armhf-cross"));
}

}  // namespace
}  // namespace abiparity::test
