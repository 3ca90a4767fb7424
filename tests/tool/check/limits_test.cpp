#include <llvm/Support/FormatVariadic.h>
#include <sys/stat.h>

#include <filesystem>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

/// `step` for 1 to `count`, where {0} is the number and {1} the one before.
std::string chain(int count, const char* step) {
  std::string lines;
  for (int i = 1; i <= count; ++i) lines += llvm::formatv(step, i, i - 1).str();
  return lines;
}

std::string repeat(int count, const std::string& part) {
  std::string whole;
  while (count-- > 0) whole += part;
  return whole;
}

class Limits : public testing::Test, public Workspace {
 protected:
  /// Why a.h is refused. The header after it must still get its finding.
  std::string refusal(const Words& options = {}) const {
    write("z.h", tail_padded);
    const Outcome outcome =
        check_json(*this, Words{"--pair", "i386:x86_64", "-j1", "a.h", "z.h"} + options);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(findings_in(outcome), (Words{tail_finding, "unchecked a.h"}));
    return string(objects(outcome.json(), "unchecked").at(0), "reason");
  }

  std::string refusal_of(const std::string& header) const {
    write("a.h", header);
    return refusal();
  }
};
using SlowLimits = Limits;

TEST_F(Limits, MacroThatDoubles) {
  EXPECT_TRUE(contains(refusal_of("#define M0 1\n" + chain(40, "#define M{0} (M{1} + M{1})\n")),
                       "expands to more than the limit"));
}

TEST_F(SlowLimits, MacroThatDoublesInADeclaration) {
  EXPECT_TRUE(
      contains(refusal_of("#define M0\n" + chain(40, "#define M{0} M{1} M{1}\n") + "int M40 x;\n"),
               "limit"));
}

TEST_F(SlowLimits, ArgumentThatDoubles) {
  EXPECT_TRUE(contains(refusal_of("#define D(x) x + x\n#if " + repeat(40, "D(") + "1" +
                                  repeat(40, ")") + "\n#endif\n"),
                       "limit"));
}

TEST_F(Limits, NameThatDoubles) {
  EXPECT_TRUE(contains(refusal_of("#define J(x) x##x\n#define D(x) J(x)\n#define A " +
                                  repeat(40, "D(") + "a" + repeat(40, ")") + "\n"),
                       "limit"));
}

TEST_F(Limits, StructsThatDoubleAreChecked) {
  write("a.h", "struct s0 { long n; };\n" + chain(40, "struct s{0} {{ struct s{1} a, b; };\n"));
  const llvm::json::Object report = check_json(*this, {"a.h"}).json();
  EXPECT_EQ(strings(objects(report, "findings").at(0), "affects").size(), 40);
}

TEST_F(Limits, UnnamedStructsThatDouble) {
  EXPECT_TRUE(contains(refusal_of("struct s {" + repeat(40, "struct {") + "char c;" +
                                  repeat(40, "} a, b;") + "};\n"),
                       "members"));
}

TEST_F(Limits, TypeNameThatDoubles) {
  EXPECT_TRUE(
      contains(refusal_of("typedef int f0;\n" + chain(20, "typedef void (*f{0})(f{1}, f{1});\n") +
                          "struct a { f20 f; };\n"),
               "name is longer"));
}

TEST_F(Limits, DeepNesting) {
  EXPECT_TRUE(contains(
      refusal_of("struct s0 { int n; };\n" + chain(300, "struct s{0} {{ struct s{1} a; };\n")),
      "nests deeper"));
  EXPECT_TRUE(contains(refusal_of("int a = " + repeat(5000, "(") + "1" + repeat(5000, ")") + ";"),
                       "nesting"));
}

TEST_F(Limits, HugeArray) {
  write("a.h", "struct a { long v[1 << 27]; };\n");
  EXPECT_EQ(findings_in(check_json(*this, {"a.h"})), Words{"error member-width struct a.v all"});
  EXPECT_TRUE(contains(refusal_of("struct a { char v[1ULL << 60]; };\n"), "large"));
}

TEST_F(Limits, IncludeLoop) {
  EXPECT_TRUE(contains(refusal_of("#include \"a.h\"\n#include \"a.h\"\n"), "too deeply"));
}

TEST_F(SlowLimits, IncludesThatDouble) {
  write("i0", "");
  for (int i = 1; i <= 40; ++i) {
    write("i" + std::to_string(i), repeat(2, "#include \"i" + std::to_string(i - 1) + "\"\n"));
  }
  EXPECT_TRUE(contains(refusal_of("#include \"i40\"\n"), "limit"));
}

TEST_F(Limits, HugeFile) {
  write("a.h", "");
  std::filesystem::resize_file(path("a.h"), std::uint64_t{1} << 30);
  EXPECT_TRUE(contains(refusal(), "64 MiB"));
}

TEST_F(Limits, PipeIsNotWaitedFor) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(contains(refusal_of("#include \"pipe\"\n"), "not a regular file"));
}

TEST_F(Limits, CrashInsideClangCostsOneHeader) {
  EXPECT_TRUE(contains(refusal_of("#pragma clang __debug crash\n"), "crashed"));
  EXPECT_TRUE(contains(refusal_of("#pragma clang __debug llvm_fatal_error\n"), "gave up"));
}

TEST_F(Limits, CpuLimitCostsOneHeader) {
  // Within every other limit, and hours of work on any machine.
  write("a.h", "namespace n {\nconstexpr int f(int n) { return n ? f(n - 1) + f(n - 1) : 0; }\n" +
                   chain(100'000, "constexpr int v{0} = f(16);\n") + "}\n");
  EXPECT_TRUE(contains(refusal({"--cpu-limit", "0.5"}), "limit of 0.5 CPU seconds"));
  EXPECT_EQ(abiparity({"check", "--cpu-limit", "0", "z.h"}).status, 2);
}

TEST_F(Limits, EachCrashCostsOnlyItsHeaderForAnyNumberOfJobs) {
  Words expected;
  for (int i = 10; i < 50; ++i) {
    const std::string name = std::to_string(i);
    write("api/" + name + ".h",
          i % 4 == 0 ? "#pragma clang __debug crash\n" : "struct s" + name + " { long n; };\n");
    if (i % 4 != 0) expected.push_back("error member-width struct s" + name + ".n i386");
  }
  for (int i = 12; i < 50; i += 4) expected.push_back("unchecked " + std::to_string(i) + ".h");
  for (const char* jobs : {"-j1", "-j5"}) {
    EXPECT_EQ(findings_in(check_json(*this, {"--pair", "i386:x86_64", jobs, "api"})), expected);
  }
}

TEST_F(SlowLimits, StackOverflowCostsOneHeader) {
  EXPECT_TRUE(contains(refusal_of("int a = " + repeat(2'000'000, "~") + "1;\n"), "crashed"));
}

}  // namespace
}  // namespace abiparity::test
