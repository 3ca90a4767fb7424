// Each side's own flags, compile database and platform.

#include "check/findings.hpp"
#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

const std::string by_flag =
    "struct job {\n  int id;\n#ifdef WIDE\n  __u64 cookie;\n#else\n  __u32 cookie;\n#endif\n};\n";

class Sides : public testing::Test, public Workspace {
 protected:
  Sides() { write("a.h", by_flag); }
  Words check(const Words& arguments) const { return findings_in(check_json(*this, arguments)); }
};

TEST_F(Sides, FlagsReachOneSideOnly) {
  const Words pair{"--pair", "arm:aarch64", "a.h"};
  const Words differs{"error member-width struct job.cookie arm"};
  EXPECT_EQ(check(pair + Words{"--user-flags=-DWIDE"}), differs);
  EXPECT_EQ(check(pair + Words{"--kernel-flags", "-DOTHER='a b' -D WIDE"}), differs);
  EXPECT_EQ(check(pair + Words{"--user-flags=-DWIDE", "--kernel-flags=-DWIDE"}), Words{});
  EXPECT_EQ(check(pair + Words{"--user-flags=-UWIDE", "--", "-DWIDE"}), differs);
  EXPECT_EQ(check(Words{"--user-flags="} + pair), Words{});
  EXPECT_EQ(abiparity({"check", "--user-flags=-m64", "a.h"}).status, 2);
}

TEST_F(Sides, OneAbiOnBothSidesIsToldApart) {
  EXPECT_EQ(abiparity({"check", "--pair", "arm:arm", "a.h"}).status, 0);
  const Outcome outcome = abiparity({"check", "--pair", "arm:arm", "--user-flags=-DWIDE", "a.h"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "is 8 bytes on arm (user) but 4 on arm (kernel)"));

  write("b.h", "#ifdef WIDE\n#error no\n#endif\n");
  const Outcome broken = check_json(*this, {"--pair", "arm:arm", "--kernel-flags=-DWIDE", "b.h"});
  const llvm::json::Object entry = objects(broken.json(), "unchecked").at(0);
  EXPECT_EQ(string(entry, "abi"), "arm");
  EXPECT_TRUE(contains(string(entry, "reason"), "on the kernel side"));
}

TEST_F(Sides, AnAbiCanBeTheKernelOfOnePairAndTheUserOfAnother) {
  EXPECT_EQ(check({"--pair", "arm:aarch64,aarch64:bpf", "--user-flags=-DWIDE", "a.h"}),
            Words{"error member-width struct job.cookie arm,aarch64"});
}

TEST_F(Sides, SpecKeysServeEveryCommand) {
  write("conf/wide.h", "#define WIDE\n");
  write("conf/spec.yaml",
        "schema: 1\nheaders: [../a.h]\npairs: [arm:arm]\nkernel-flags: [-include, wide.h]\n");
  const Words spec{"--spec", "conf/spec.yaml"};
  EXPECT_EQ(check(spec), Words{"error member-width struct job.cookie arm"});
  EXPECT_TRUE(contains(abiparity(Words{"explain", "job"} + spec).out,
                       "4 on arm (user), 8 on arm (kernel)"));
  EXPECT_TRUE(
      contains(abiparity(Words{"gen", "compat"} + spec).out, "sizeof(struct compat_job) == 8"));
  EXPECT_TRUE(contains(abiparity(Words{"dump"} + spec).err, "--side"));
  EXPECT_TRUE(contains(abiparity(Words{"gen", "asserts", "--side", "kernel"} + spec).out,
                       "SIZE(struct job, 16)"));
}

TEST_F(Sides, CommandsWithoutPairsGiveEachAbiTheFlagsOfItsSide) {
  const Outcome outcome =
      abiparity({"explain", "job", "a.h", "--abi", "mips,mips64", "--kernel-flags=-DWIDE"});
  EXPECT_TRUE(contains(outcome.out, "aligned to 4 on mips, 8 on mips64"));
}

TEST_F(Sides, EachCanHaveItsOwnCompileDatabase) {
  for (const std::string side : {"app", "driver"}) {
    write(side + "/compile_commands.json", R"([{"directory": ")" + path() +
                                               R"(", "file": "a.c", "command": "cc )" +
                                               (side == "app" ? "-DWIDE" : "") + R"( -c a.c"}])");
  }
  const Words pair{"check", "--pair", "arm:aarch64", "a.h"};
  EXPECT_TRUE(
      contains(abiparity(pair + Words{"-p", "app", "-p", "driver"}).out, "8 bytes on arm but 4"));
  EXPECT_EQ(abiparity(pair + Words{"-p", "app"}).status, 0);
  write(".abiparity.yaml", "schema: 1\nkernel-compile-commands: app\n");
  EXPECT_TRUE(contains(abiparity(pair).out, "4 bytes on arm but 8"));
}

TEST_F(Sides, FixProvesItselfUnderEachSidesFlags) {
  REQUIRE_PROGRAMS(Words{"i686-linux-gnu-gcc"})
  write("b.h", "#include <stdint.h>\nstruct s { int32_t a; int64_t b; };\n");
  EXPECT_TRUE(succeeds(abiparity(
      {"fix", "--write", "--pair", "i386:i386", "--kernel-flags=-malign-double", "b.h"})));
  write("use.c", "#include \"b.h\"\n_Static_assert(sizeof(struct s) == 16, \"\");\n");
  EXPECT_TRUE(succeeds(run({"i686-linux-gnu-gcc", "-fsyntax-only", "use.c"})));
}

TEST_F(Sides, PlatformsNeedNoInstalledHeaders) {
  write("b.h",
        "#include <stdint.h>\n#include <string.h>\nenum mode { OFF };\nstruct s { long n; "
        "};\nstruct p { void *p; };\n");
  EXPECT_EQ(check({"--pair", "cortex-m:arm", "b.h"}), Words{"error enum-size enum mode cortex-m"});
  EXPECT_EQ(check({"--pair", "win64:x86_64", "b.h"}), Words{"error member-width struct s.n win64"});
  EXPECT_EQ(check({"--pair", "win32:win64", "b.h"}), Words{"error member-width struct p.p win32"});
  EXPECT_EQ(check({"--pair", "wasm32:arm,x86_64:bpf", "b.h"}), Words{});
}

TEST_F(Sides, EachPairHasItsOwnFigures) {
  write("b.h", "struct s { long double v; };\n");
  const Words arguments{"--pair", "i386:x86_64,arm:aarch64", "b.h"};
  const auto occurrences =
      objects(objects(check_json(*this, arguments).json(), "findings").at(0), "occurrences");
  ASSERT_EQ(occurrences.size(), 2U);
  EXPECT_EQ(string(occurrences[1], "pair"), "arm:aarch64");
  EXPECT_EQ(strings(*occurrences[1].getObject("figures"), "bit_size"), (Words{"64", "128"}));
  EXPECT_TRUE(
      contains(abiparity(Words{"check"} + arguments).out, "is 8 bytes on arm but 16 on aarch64"));

  write(".abiparity.yaml",
        "schema: 1\nwaivers:\n- {rule: member-width, subject: struct s, pairs: [i386:x86_64], "
        "reason: old}\n");
  EXPECT_FALSE(contains(abiparity(Words{"check"} + arguments).out, "bytes on i386"));
}

}  // namespace
}  // namespace abiparity::test
