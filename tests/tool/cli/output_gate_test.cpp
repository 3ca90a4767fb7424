// No command writes over what its user would miss.

#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

class OutputGate : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("include/a.h", "struct a { long x; };\n");
    folder.write("other/b.h", "struct b { long x; };\n");
    folder.write("table.txt", "int table;\n");
    folder.write("p.c",
                 "#include \"table.txt\"\nstruct r { unsigned long long n; };\n"
                 "void fill(struct r *r, void *p) { r->n = (unsigned long long)p; }\n");
  }

  Outcome run(const Words& arguments) const {
    const char* abis = arguments[0] == "drift" || arguments[0] == "dump" ? "--abi" : "--pair";
    return folder.abiparity(arguments + Words{abis, abis[2] == 'a' ? "arm" : "arm:aarch64"});
  }

  /// `arguments` ends in the option that names the file.
  void expect_kept(const Words& arguments, const std::string& name, const char* cause) const {
    SCOPED_TRACE(testing::PrintToString(arguments) + " " + name);
    const std::string before = folder.read(name);
    const Outcome outcome = run(arguments + Words{name});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.out + outcome.err, cause));
    EXPECT_EQ(folder.read(name), before);
  }

  Workspace folder;
};

TEST_F(OutputGate, KeepsSourceFilesFromEveryOption) {
  folder.write("main.go", "package main\n");
  folder.write("Makefile", "all:\n");
  folder.run({"ln", "-s", "other/b.h", "link"});
  const Words writers[] = {
      {"check", "include", "-o"},       {"check", "include", "--write-baseline"},
      {"dump", "include", "-o"},        {"fix", "include", "-o"},
      {"audit", "p.c", "--patch"},      {"audit", "p.c", "--write-commands"},
      {"drift", "other", "other", "-o"}};
  for (const char* name : {"other/b.h", "main.go", "Makefile", "link"}) {
    for (const Words& writer : writers) expect_kept(writer, name, "it is source code");
    expect_kept({"gen", "asserts", "include", "-o"}, name, "did not make it");
  }
  folder.write("other.yaml", "# Not the one in use.\nschema: 1\n");
  expect_kept({"check", "include", "-o"}, "other.yaml", "it is a spec");
  folder.write("a.out", "\177ELF");
  expect_kept({"check", "include", "-o"}, "a.out", "compiled code");
}

TEST_F(OutputGate, KeepsAnIncludedFileOfAnyName) {
  folder.write("c.h", "#include \"table.txt\"\n");
  expect_kept({"check", "c.h", "-o"}, "table.txt", "one of the inputs");
  expect_kept({"audit", "p.c", "-o"}, "table.txt", "one of the inputs");
  expect_kept({"audit", "p.c", "--patch"}, "table.txt", "one of the inputs");
}

TEST_F(OutputGate, AppendsToALogThatIsItsStandardOutput) {
  folder.write("log", "earlier\n");
  folder.run({"sh", "-c", "\"$0\" check -q other -o /dev/stdout >>log", ABIPARITY_CHECKER});
  EXPECT_TRUE(folder.read("log").starts_with("earlier\nother/b.h:1"));
}

TEST_F(OutputGate, KeepsWhatAnotherCommandStored) {
  ASSERT_EQ(run({"check", "include", "--write-baseline", "check.json"}).status, 0);
  ASSERT_EQ(run({"audit", "p.c", "--write-baseline", "audit.json"}).status, 0);
  ASSERT_EQ(run({"drift", "include", "other", "--write-baseline", "drift.json"}).status, 0);
  ASSERT_EQ(run({"dump", "include", "-o", "abi.json"}).status, 0);
  expect_kept({"audit", "p.c", "--write-baseline"}, "check.json", "baseline of 'check'");
  expect_kept({"drift", "include", "other", "--write-baseline"}, "audit.json",
              "baseline of 'audit'");
  expect_kept({"check", "include", "--write-baseline"}, "audit.json", "baseline of 'audit'");
  expect_kept({"check", "include", "--write-baseline"}, "drift.json", "baseline of 'drift'");
  expect_kept({"check", "include", "--write-baseline"}, "abi.json", "not a baseline");
  expect_kept({"dump", "include", "-o"}, "check.json", "it is a baseline");
  expect_kept({"check", "include", "-o"}, "abi.json", "it is a snapshot");
  EXPECT_TRUE(contains(run({"check", "include", "-o", "x", "--write-baseline", "./x"}).err,
                       "another output"));
}

TEST_F(OutputGate, LetsEachCommandReplaceItsOwnFile) {
  const Words writers[] = {{"audit", "p.c", "--write-baseline", "audit.json"},
                           {"drift", "include", "other", "--write-baseline", "drift.json"},
                           {"drift", "other", "other", "-o", "report.json"},
                           {"dump", "include", "-o", "abi.json"},
                           {"gen", "compat", "include", "-o", "include/compat.h"}};
  for (const Words& writer : writers) {
    for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(run(writer).status, 0) << writer.back();
  }
}

TEST_F(OutputGate, ARunThatReadsNothingEmptiesNothing) {
  folder.write("broken.c", "#error no\n");
  run({"check", "include", "--write-baseline", "check.json"});
  run({"audit", "p.c", "--write-baseline", "audit.json"});
  run({"drift", "include", "other", "--write-baseline", "drift.json"});
  run({"dump", "include", "-o", "abi.json"});
  expect_kept({"check", "typo", "--write-baseline"}, "check.json", "no baseline is written");
  expect_kept({"audit", "broken.c", "--write-baseline"}, "audit.json", "no baseline is written");
  expect_kept({"drift", "typo", "other", "--write-baseline"}, "drift.json", "no baseline");
  expect_kept({"dump", "typo", "-o"}, "abi.json", "typo");
  run({"check", "typo", "--write-baseline", "new.json"});
  EXPECT_NE(folder.run({"test", "-e", "new.json"}).status, 0);
}

TEST_F(OutputGate, ABaselineKeepsItsEntriesForWhatWasNotRead) {
  run({"check", "include", "other", "--write-baseline", "b.json"});
  folder.write("include/a.h", "struct a { int x; };\n");
  EXPECT_EQ(run({"check", "include", "ohter", "--write-baseline", "b.json"}).status, 2);
  EXPECT_TRUE(contains(folder.read("b.json"), "struct b"));
  EXPECT_FALSE(contains(folder.read("b.json"), "struct a"));
}

}  // namespace
}  // namespace abiparity::test
