// Names that a header uses and does not define: found in its tree, or else reported once.

#include "readings/headers.hpp"

namespace abiparity::test {
namespace {

using MissingNames = OneHeader;

TEST_F(MissingNames, EachHasOneFindingAcrossHeaders) {
  write("b.h", "#define THIRD _IO(BASE, 1)\n#define OTHER (2 * SCALE)\n");
  const Outcome outcome = check("#define FIRST (BASE + 1)\n#define SECOND (FIRST + 1)", {"b.h"});
  EXPECT_EQ(findings_in(outcome),
            (Words{"warning ioctl-unresolved BASE i386 -> FIRST, SECOND, THIRD",
                   "warning constant-unresolved SCALE i386 -> OTHER", "unchecked b.h"}));
  EXPECT_TRUE(contains(outcome.out, "the number of THIRD, since 'BASE' is not defined"));
}

TEST_F(MissingNames, AWaiverMayNameIt) {
  write(".abiparity.yaml",
        "schema: 1\nwaivers:\n  - {rule: ioctl-unresolved, subject: BASE, reason: gone}\n");
  EXPECT_TRUE(
      succeeds(check("#define A (BASE + 1)\n#define B _IO(BASE, 2)", {"--fail-on", "warning"})));
}

TEST_F(MissingNames, TheTreeSuppliesMacrosTypesAndEnumerators) {
  write("base.h", "#define BASE (FIRST + sizeof(word))\n");
  write("first.h", "enum { FIRST = 1 };\ntypedef long word;\nstruct job { int id; };\n");
  write("holder.h", "struct holder { struct job job; };\n");
  EXPECT_EQ(findings("#define NEXT (2 * BASE)\n#define RUN _IOW('j', 1, struct job)",
                     {"base.h", "first.h", "holder.h"}),
            (Words{"error constant-value BASE i386", "error constant-value NEXT i386"}));
}

TEST_F(MissingNames, ANameThatTwoHeadersDefineIsNotGuessed) {
  write("b.h", "#define BASE 1\n");
  write("c.h", "#define BASE 2\n");
  EXPECT_EQ(findings("#define NEXT (BASE + 1)", {"b.h", "c.h"}),
            Words{"warning constant-unresolved BASE i386 -> NEXT"});
}

TEST_F(MissingNames, TheKernelsHeadersServeEachOther) {
  EXPECT_TRUE(
      succeeds(abiparity({"check", "--fail-on", "warning", "--pair", "i386:x86_64", "--system",
                          "linux/if_slip.h", "linux/zorro_ids.h", "linux/nfs3.h"})));
}

TEST_F(MissingNames, AssertionsLeaveOutWhatTheHeaderAloneCannotCompute) {
  REQUIRE_PROGRAMS(Words{x86.user_compiler});
  ASSERT_TRUE(succeeds(
      abiparity({"gen", "asserts", "--abi", "i386", "--system", "linux/sonet.h", "-o", "pins.h"})));
  EXPECT_TRUE(succeeds(run({x86.user_compiler, "-fsyntax-only", "pins.h"})));
}

TEST(SlowMissingNames, TheKernelsHeadersGiveFewWarnings) {
  const Outcome outcome = check_json(Workspace(), {"--system", "linux", "drm", "sound"});
  // As the report counts them: the members of one record make one warning.
  const auto is_warning = [](const auto& it) { return string(it, "severity") == "warning"; };
  EXPECT_LT(llvm::count_if(objects(outcome.json(), "findings"), is_warning), 100);

  const Words findings = findings_in(outcome);
  const auto count = [&](llvm::StringRef start) {
    return llvm::count_if(findings, [&](llvm::StringRef it) { return it.starts_with(start); });
  };
  EXPECT_LT(count("warning ioctl-unresolved") + count("warning constant-unresolved"), 60);
  EXPECT_GT(count("error"), 500);
}

}  // namespace
}  // namespace abiparity::test
