// The command line takes what a compiler's does, and answers a slip with its cause.

#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

TEST(CommandLine, TakesPreprocessorFlagsWithoutDashes) {
  const Workspace folder;
  folder.write("in c/word.h", "typedef WORD word;\n");
  folder.write("first.h", "#define WORD long\n");
  folder.write("a.h", "#include <word.h>\nstruct s { word x; };\n");
  const std::pair<Words, int> runs[] = {
      {{"-Iin c", "-DWORD=int", "a.h"}, 0},
      {{"a.h", "-I", "in c", "-D", "WORD=long"}, 1},
      {{"-isystem", "in c", "-DWORD=long", "-UWORD", "-DWORD=int", "-std=c11", "a.h"}, 0},
      {{"-iquote", ".", "-idirafter", "in c", "-include", "first.h", "a.h"}, 1},
      {{"-Iin c", "-DWORD=long", "a.h", "--", "-UWORD", "-DWORD=int"}, 0},
      {{"-Iin c", "--user-flags", "-DWORD=int", "--kernel-flags", "-DWORD=short", "a.h"}, 1},
      {{"-Iin c", "-DWORD=int", "--user-flags=", "a.h"}, 0}};
  for (const auto& [arguments, status] : runs) {
    const Outcome outcome = folder.abiparity(Words{"check", "--no-fixes"} + arguments);
    EXPECT_EQ(outcome.status, status) << testing::PrintToString(arguments) << outcome.err;
  }
  folder.write("a.c", "#include <word.h>\nword x;\n");
  EXPECT_EQ(folder.abiparity({"audit", "-Iin c", "-DWORD=int", "a.c"}).status, 0);
  EXPECT_EQ(folder.abiparity({"gen", "asserts", "-Iin c", "-DWORD=int", "a.h"}).status, 0);
}

TEST(CommandLine, NamesTheCauseOfASlip) {
  const Workspace folder;
  folder.write("a.h", "struct s { int x; };\n");
  folder.write("a.c", "int x;\n");
  const std::pair<Words, const char*> slips[] = {
      {{"drfit", "a.h", "a.h"}, "did you mean 'drift'?"},
      {{"gen", "assert", "a.h"}, "did you mean 'asserts'?"},
      {{"a.h"}, "the commands are check, dump"},
      {{"help", "miror"}, "did you mean 'mirror'?"},
      {{"check", "--fail_on", "note", "a.h"}, "did you mean '--fail-on'?"},
      {{"check", "-fshort-enums", "a.h"}, "after '--'"},
      {{"check", "a.h", "-I"}, "-I needs a value"},
      {{"check", "-I", "-DX", "a.h"}, "-I needs a value"},
      {{"check", "", "a.h"}, "a path is empty"},
      {{"drift", "", "a.h"}, "a path is empty"},
      {{"check", "--baseline=", "a.h"}, "--baseline is empty"},
      {{"check", "--output=", "a.h"}, "--output is empty"},
      {{"check", "--skip", "", "a.h"}, "--skip is empty"},
      {{"dump", "-p", "", "a.h"}, "-p is empty"},
      {{"explain", "s", "--spec", ""}, "--spec is empty"},
      {{"audit", "--kernel=", "a.c"}, "--kernel is empty"},
      {{"audit", "--patch", "", "a.c"}, "--patch is empty"}};
  for (const auto& [arguments, cause] : slips) {
    const Outcome outcome = folder.abiparity(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_TRUE(contains(outcome.err, cause));
  }
}

TEST(CommandLine, HelpIsACommandToo) {
  const Workspace folder;
  for (const Words& command : {Words{}, Words{"drift"}, Words{"gen", "compat"}}) {
    const Outcome outcome = folder.abiparity(Words{"help"} + command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, folder.abiparity(command + Words{"--help"}).out);
  }
}

TEST(CommandLine, TheOutputsNameChoosesItsFormat) {
  const Workspace folder;
  folder.write("a.h", "struct s { long x; };\n");
  const Words check{"check", "--no-fixes", "--pair", "arm:aarch64", "a.h"};
  const std::pair<const char*, const char*> names[] = {
      {"r.HTML", "html"},   {"r.json", "json"}, {"r.sarif.json", "sarif"},
      {"r.md", "markdown"}, {"r.log", "text"},  {"gl-code-quality-report.json", "gitlab"}};
  for (const auto& [name, format] : names) {
    folder.abiparity(check + Words{"-o", name});
    EXPECT_EQ(folder.read(name), folder.abiparity(check + Words{"--format", format}).out) << name;
  }
  folder.abiparity(check + Words{"--format", "text", "-o", "r.json"});
  EXPECT_EQ(folder.read("r.json"), folder.read("r.log"));
}

}  // namespace
}  // namespace abiparity::test
