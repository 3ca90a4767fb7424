// `drift` and `check --since` read only what a change can reach, and must find no less for it.

#include "check/findings.hpp"
#include "drift/changes.hpp"
#include "support/compilers.hpp"
#include "support/tangled_headers.hpp"

namespace abiparity::test {
namespace {

class Reach : public testing::Test, public Workspace {
 protected:
  /// With enough others that not all are read regardless.
  void write_both(const std::string& name, const std::string& content) const {
    for (const std::string version : {"old/", "new/"}) {
      write(version + name, content);
      for (int other = 0; other < 20; ++other)
        write(text("{0}other{1}.h", version, other), text("#define OTHER{0} 1\n", other));
    }
  }

  Words changes(const Words& more = {}) const {
    const Words arguments = Words{"--abi", "i386,x86_64", "old", "new"} + more;
    const Outcome outcome = drift_json(*this, arguments);
    EXPECT_EQ(outcome.out, drift_json(*this, Words{"--isolated"} + arguments).out);
    return changes_in(outcome);
  }

  void git(const Words& arguments) const {
    ASSERT_TRUE(succeeds(
        run(Words{"git", "-c", "user.name=a", "-c", "user.email=a@example.org"} + arguments)));
  }
};

TEST_F(Reach, FollowsEveryKindOfInclude) {
  write("old/size.inc", "#define SIZE 4\n");
  write("new/size.inc", "#define SIZE 8\n");
  write_both("deep/link.inc", "#include \"../size.inc\"\n");
  for (const char* include :
       {"#include \"size.inc\"", "#include <size.inc>", "#include \"deep/link.inc\"",
        "#define NAME \"size.inc\"\n#include NAME", "# /* */ inc\\\nlude \"size.inc\"",
        "#if 1\n#include_next <size.inc>\n#endif", "\xef\xbb\xbf#include \"size.inc\"\r"}) {
    write_both("a.h", text("{0}\nstruct s {{ char all[SIZE]; int z; };\n", include));
    EXPECT_TRUE(llvm::is_contained(changes(), "breaking member-resized struct s.all")) << include;
  }
}

TEST_F(Reach, SeesAFileThatComesToExistOrShadowsAnother) {
  write_both("a.h", "#if __has_include(\"extra.inc\")\n#define A 2\n#else\n#define A 1\n#endif\n");
  write_both("deep/b.h", "#include \"value.inc\"\nenum { B = VALUE };\n");
  write_both("value.inc", "#define VALUE 1\n");
  EXPECT_EQ(changes(), Words{});
  write("new/extra.inc", "");
  write("new/deep/value.inc", "#define VALUE 2\n");
  const Words found = changes();
  EXPECT_TRUE(llvm::is_contained(found, "breaking value-changed A"));
  EXPECT_TRUE(contains(llvm::join(found, "\n"), "breaking value-changed VALUE"));
}

TEST_F(Reach, SeesTheOperatorUnderAnotherName) {
  write_both("a.h",
             "#define HAS __has_include\n#if HAS(\"extra.inc\")\n#define A 2\n#else\n#define A "
             "1\n#endif\n");
  write("new/extra.inc", "");
  EXPECT_EQ(changes(), Words{"breaking value-changed A"});
}

TEST_F(Reach, FindsANameThatLivesOnInAnUnchangedHeader) {
  write_both("a.h", "#define SHARED 1\n");
  write("old/b.h", "#define SHARED 1\n");
  write("new/b.h", "\n");
  EXPECT_EQ(changes(), Words{"compatible definition-moved SHARED"});
}

TEST_F(Reach, AnUnchangedHeaderNeedNotCompileOrBeOverwritten) {
  write_both("a.h", "#error broken\n");
  EXPECT_EQ(changes(), Words{});
  EXPECT_EQ(abiparity({"drift", "old", "new", "-o", "new/a.h"}).status, 2);
  write("new/a.h", "#error still broken\n");
  EXPECT_EQ(changes(), Words{"unchecked a.h"});
}

TEST_F(Reach, CheckSinceReadsTheIncludersOfAChangeAndNoOther) {
  write("include/word.inc", "typedef int word;\n");
  write("include/a.h", "#include \"word.inc\"\nstruct a { word v; };\n");
  write("include/b.h", "struct b { long v; };\n");
  write(".abiparity.yaml", "schema: 1\nheaders: [include]\n");
  git({"init", "-q"});
  const auto findings = [&] { return findings_in(check_json(*this, {"--since", "HEAD"})); };
  const Words in_b{"error member-width struct b.v all"};
  EXPECT_EQ(findings(), in_b);
  git({"add", "."});
  git({"commit", "-qm", "first"});
  EXPECT_EQ(findings(), Words{});
  write("include/word.inc", "typedef long word;\n");
  EXPECT_EQ(findings(), Words{"error member-width struct a.v all"});
  write(".abiparity.yaml", "schema: 1\nheaders: [include]\nflags: [-DNEW]\n");
  EXPECT_EQ(findings().size(), 2);
  EXPECT_TRUE(contains(abiparity({"check", "--since", "nowhere"}).err, "not a revision"));
}

TEST_F(Reach, AuditSinceReadsTheSourcesThatIncludeAChange) {
  const std::string narrows =
      "#include <linux/perf_event.h>\nWORD head(struct perf_event_attr *a) { return a->bp_addr; "
      "}\n";
  write("word.h", "#define WORD unsigned long long\n");
  write("a.c", "#include \"word.h\"\n" + narrows);
  write("b.c", "#define WORD unsigned long\n" + narrows);
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  const Words audit{"audit", "-q", "--pair", "i386:x86_64", "--since", "HEAD", "."};
  EXPECT_TRUE(succeeds(abiparity(audit)));
  write("word.h", "#define WORD unsigned long\n");
  const std::string out = abiparity(audit).out;
  EXPECT_TRUE(contains(out, "a.c:"));
  EXPECT_FALSE(contains(out, "b.c:"));
}

void expect_patches_as_isolated(unsigned first, unsigned count) {
  for (unsigned seed = first; seed < first + count; ++seed) {
    const Workspace folder;
    TangledHeaders headers(seed / 10, 24);
    headers.write(folder, "old/linux");
    headers.patch(seed);
    headers.write(folder, "new/linux");
    // As an include root, and as a plain folder, whose headers own what they include.
    const bool is_root = seed % 2 == 0;
    if (!is_root) {
      for (const char* version : {"old", "new"})
        folder.run({"sh", "-c", "cd $0 && sed -i s,linux/,, linux/* && mv linux/* . && rmdir linux",
                    version});
    }
    const Words arguments{"--abi", "i386", "old", "new"};
    ASSERT_EQ(drift_json(folder, arguments).out,
              drift_json(folder, Words{"--isolated"} + arguments).out)
        << "seed " << seed;
  }
}

TEST(RandomPatches, DriftAsWhenIsolated) { expect_patches_as_isolated(0, 20); }
TEST(RareRandomPatches, DriftAsWhenIsolated) { expect_patches_as_isolated(20, 480); }

TEST_F(Reach, AnOptionsBranchIsComparedHoweverFewHeadersHaveIt) {
  const std::string optional = "#ifdef OPTION\nstruct s { long v; };\n#endif\n";
  write("old/gone.h", optional);
  write_both("user.h", "#include \"gone.h\"\n");
  const auto affected = [&] {
    Words names;
    for (const auto& finding : objects(drift_json(*this, {"old", "new"}).json(), "findings"))
      names = names + strings(finding, "affects");
    return names;
  };
  EXPECT_EQ(affected(), Words{"struct s"});
  // One header that went and one that came are not each other's versions.
  write_both("user.h", "\n");
  write("new/come.h", "#ifdef OPTION\nstruct t { char v; };\n#endif\n");
  EXPECT_EQ(affected(), (Words{"struct t", "struct s"}));
}

}  // namespace
}  // namespace abiparity::test
