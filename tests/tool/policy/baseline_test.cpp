#include "check/findings.hpp"
#include "support/error.hpp"

namespace abiparity::test {
namespace {

class Baselines : public testing::Test {
 protected:
  void accept(const std::string& header, const Words& arguments = {}) {
    folder.write("api/a.h", header);
    const Outcome outcome =
        folder.abiparity(Words{"check", "api", "--write-baseline", "base.json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }

  Outcome check(const std::string& header) {
    folder.write("api/a.h", header);
    return check_json(folder, {"api", "--baseline", "base.json"});
  }

  Workspace folder;
};

TEST_F(Baselines, AcceptOldFaultsWhereverTheirLinesMove) {
  accept(tail_padded);
  const std::string written = folder.read("base.json");
  const std::string moved = "\n\nstruct other { int x; };\n" + tail_padded;
  const Outcome outcome = check(moved);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(findings_in(outcome, /*with_notes=*/true), Words{});
  accept(moved);
  EXPECT_EQ(folder.read("base.json"), written);
}

TEST_F(Baselines, AreSortedWithOneFaultALine) {
  accept("struct b { long y; long x; };\nstruct a { long z; };\n", {"--pair", "i386:x86_64"});
  const auto line = [](const std::string& subject, const std::string& member) {
    return R"({"file":"a.h","subject":")" + subject + R"(","member":")" + member +
           R"(","rule":"member-width","level":"error","on":["i386:x86_64"]})";
  };
  EXPECT_EQ(folder.read("base.json"),
            "{\"schema\":1,\"baseline\":\"check\",\"readings\":true,\"accepted\":[\n" +
                line("struct a", "z") + ",\n" + line("struct b", "x") + ",\n" +
                line("struct b", "y") + "\n]}\n");
}

TEST_F(Baselines, FailANewFaultInAListedStruct) {
  accept("struct s { long a; };");
  const Outcome outcome = check("struct s { long a; long b; };");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(findings_in(outcome), Words{"error member-width struct s.b all"});
}

TEST_F(Baselines, FailANewFaultThatLiesBehindAListedOne) {
  const std::pair<std::string, std::string> growths[] = {
      {"__u32 a; __u64 b;", "__u32 c; __u64 d;"},
      {"__u32 a; __u64 b;", "__u32 c;"},
      {"void *a;", "__u32 c; __u64 d;"},
      {"void *a;", "unsigned long bits[64 / sizeof(long)];"},
  };
  for (const auto& [listed, added] : growths) {
    accept("struct s { " + listed + " };");
    EXPECT_EQ(check(text("struct s {{ {0} {1} };", listed, added)).status, 1) << listed << added;
  }
}

TEST_F(Baselines, FailAListedFaultThatSpreads) {
  accept(tail_padded);
  const Outcome outcome = check(tail_padded + "#define READ _IOR(1, 1, struct meter)\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "new since the baseline: in READ"));

  accept("struct s { long a; };", {"--pair", "i386:x86_64"});
  EXPECT_TRUE(contains(check("struct s { long a; };").out, "baseline: on arm:aarch64, on ppc"));
}

TEST_F(Baselines, ServeAHeaderNamedAloneButNotACopyOfIt) {
  folder.write("api/sub/b.h", tail_padded);
  accept("");
  EXPECT_EQ(check_json(folder, {"api/sub/b.h", "--baseline", "base.json"}).status, 0);
  folder.write("api/copy/sub/b.h", tail_padded);
  EXPECT_EQ(findings_in(check("")), Words{tail_finding});
}

TEST_F(Baselines, NoteAFaultThatIsGone) {
  accept("struct s { long a; };");
  const Outcome outcome = check("struct s { int a; };");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(findings_in(outcome, /*with_notes=*/true),
            Words{"note stale-baseline struct s.a arm,i386,ppc"});
}

TEST_F(Baselines, AcceptOneChangeButNotTheNext) {
  const Words drift{"drift", "old", "new"};
  folder.write("old/a.h", "#define MAGIC 4\n");
  folder.write("new/a.h", "#define MAGIC 8\n");
  EXPECT_EQ(folder.abiparity(drift + Words{"--write-baseline", "base.json"}).status, 0);
  EXPECT_EQ(folder.abiparity(drift + Words{"--baseline", "base.json"}).status, 0);
  folder.write("new/a.h", "#define MAGIC 9\n");
  EXPECT_EQ(folder.abiparity(drift + Words{"--baseline", "base.json"}).status, 1);
  EXPECT_TRUE(contains(check(tail_padded).err, "is not a baseline of 'check'"));
}

TEST_F(Baselines, ThatAreDamagedOrNewerGetAClearError) {
  accept(tail_padded);
  const std::string whole = folder.read("base.json");
  const std::pair<std::string, std::string> files[] = {
      {whole.substr(0, whole.rfind(']')), "truncated"},
      {"", "the baseline is empty"},
      {R"({"schema":2,"baseline":"check","novelty":1})", "has schema 2, newer than"},
      {R"({"schema":1,"findings":[]})", "is not a baseline"},
      {R"({"schema":1,"baseline":"check","accepted":[{"file":"a.h"}]})", "accepted[0].subject"},
      {whole + "<<<<<<< HEAD\n", "merge conflict"},
      {std::string(100'000, '['), "too deep"},
  };
  for (const auto& [content, message] : files) {
    folder.write("base.json", content);
    const Outcome outcome = check(tail_padded);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

TEST_F(Baselines, ReplaceNoOtherFile) {
  folder.write("a.h", tail_padded);
  folder.write("b.h", tail_padded);
  EXPECT_EQ(folder.abiparity({"check", "--write-baseline", "a.h", "b.h"}).status, 2);
  EXPECT_EQ(folder.read("a.h"), tail_padded);
}

/// The two headers hold every kind of change that has a message of its own.
TEST(StoredFormats, OfDriftBaselinesAcceptEveryKindOfChangeAndNoOther) {
  const std::string data = source_path("tests/tool/policy/data/changes/");
  const Workspace folder;
  const Words drift{"drift", "--format", "json", "--spec", data + "spec.yaml", data + "old"};
  for (const char* name : {"baseline-1.json", "baseline-2.json"}) {
    const Words baseline{"--fail-on", "review", "--baseline", data + name};
    const Outcome same = folder.abiparity(drift + Words{data + "new"} + baseline);
    EXPECT_EQ(same.status, 0) << same.out << same.err;
    EXPECT_GT(objects(same.json(), "suppressed").size(), 40U);

    std::string header = folder.read(data + "new/api.h");
    folder.write("later/api.h", header.replace(header.find("PLAIN 8"), 7, "PLAIN 9"));
    EXPECT_EQ(folder.abiparity(drift + Words{"later"} + baseline).status, 1);
  }
}

/// Each sentence is made to tell of another change of the same thing.
TEST(StoredFormats, OfSchema1AcceptOnlyTheChangeThatTheyState) {
  const std::string data = source_path("tests/tool/policy/data/changes/");
  const Workspace folder;
  for (const auto& [stated, other] : std::initializer_list<std::pair<llvm::StringRef, const char*>>{
           {"from 0x1 to 0x3", "from 0x1 to 0x7"},
           {"from 16 to 64", "from 32 to 64"},
           {"to 'COLOUR_ROT'", "to 'COLOUR_ROUGE'"},
           {"struct elsewhere)", "struct nowhere)"},
           {"passes struct two", "passes struct three"},
           {"'enum wide' went from 4 to 8", "'enum wide' went from 4 to 2"},
           {"to 0:1..0:2", "to 0:2..0:3"},
           {"is 4 bytes on i386 but 8", "is 2 bytes on i386 but 8"},
           {"padding at 1..2", "padding at 1..3"},
           {"before 'b'", "before 'a'"},
           {"from 2 to 4 elements", "from 2 to 3 elements"},
           {"as 'in.a'", "as 'out.a'"},
           {"went from 1 to 8,", "went from 1 to 4,"},
           {"removed from 4..8", "removed from 4..6"},
           {"renamed to 'b'", "renamed to 'c'"},
           {"(__u16 to __u32)", "(__u16 to float)"},
           {"to 4 bytes (__u16", "to 8 bytes (__u16"},
           {"'reserved' holds", "'unused' holds"},
           {"shrank from 8 to 4", "shrank from 8 to 6"},
           {"'struct stride' went from 2 bytes to 4", "'struct stride' went from 2 bytes to 8"},
           {"takes 4..8", "takes 4..6"},
           {"from int to float", "from int to void *"},
           {"added at 0..4", "added at 0..2"}}) {
    std::string baseline = folder.read(data + "baseline-1.json");
    folder.write("other.json", baseline.replace(baseline.find(stated), stated.size(), other));
    const Outcome outcome = folder.abiparity(
        {"drift", "--abi", "i386,x86_64", "--spec", data + "spec.yaml", "--fail-on", "review",
         "--baseline", "other.json", "-q", data + "old", data + "new"});
    EXPECT_EQ(outcome.status, 1) << other;
    EXPECT_EQ(llvm::count(outcome.out, '\n'), 1) << other << outcome.out;
  }
}

TEST_F(Baselines, OfDriftKnowAChangeByItsFiguresOnEachAbi) {
  folder.write("old/a.h", "struct s { char a; };\n");
  folder.write("new/a.h", "struct s { long a; };\n");
  const Words drift{"drift", "--abi", "i386,x86_64", "old", "new"};
  EXPECT_EQ(folder.abiparity(drift + Words{"--write-baseline", "base.json"}).status, 0);
  EXPECT_TRUE(contains(folder.read("base.json"), R"("bit_size":["8","64"])"));
  EXPECT_FALSE(contains(folder.read("base.json"), "went from"));

  folder.write("new/a.h", "#ifdef __LP64__\n#define long short\n#endif\nstruct s { long a; };\n");
  const Outcome outcome = folder.abiparity(drift + Words{"--baseline", "base.json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "new since the baseline: on x86_64)"));
}

TEST(StoredFormats, OfSchema1StillWork) {
  const std::string data = source_path("tests/tool/policy/data/");
  const Workspace folder;
  const Outcome outcome = check_json(folder, {"--spec", data + "spec-1.yaml"});
  EXPECT_EQ(findings_in(outcome, /*with_notes=*/true), Words{});
  EXPECT_EQ(objects(outcome.json(), "suppressed").size(), 4U);

  std::string header = folder.read(data + "meter.h");
  folder.write("meter.h", header.replace(header.find("MAGIC 4"), 7, "MAGIC 8"));
  const Words drift{"drift", data + "meter.h", "meter.h"};
  EXPECT_EQ(folder.abiparity(drift).status, 1);
  EXPECT_EQ(folder.abiparity(drift + Words{"--baseline", data + "drift-baseline-1.json"}).status,
            0);
}

}  // namespace
}  // namespace abiparity::test
