// What a command was given and did not read, it names.

#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

const std::string faulty_program =
    "struct r { unsigned long long n; };\n"
    "void fill(struct r *r, void *p) { r->n = (unsigned long long)p; }\n";

TEST(Silence, AnAuditFollowsLinkedFoldersOnce) {
  const Workspace folder;
  folder.write("src/main.c", "int x;\n");
  folder.write("vendor/deep/fill.c", faulty_program);
  folder.run({"ln", "-s", "../vendor", "src/one"});
  folder.run({"ln", "-s", "../vendor/deep", "src/two"});
  folder.run({"ln", "-s", "../../src", "vendor/deep/loop"});
  const Outcome outcome = folder.abiparity({"audit", "--pair", "arm:aarch64", "src"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "1 error and 0 warnings in 2 source files"));
}

TEST(Silence, ALinkThatLeadsNowhereIsNotChecked) {
  const Workspace folder;
  folder.write("src/fill.c", faulty_program);
  folder.write("src/a.h", "struct s { long x; };\n");
  folder.run({"ln", "-s", "../absent", "src/generated"});
  folder.run({"ln", "-s", "../absent", "src/libx.so.1"});
  for (const char* command : {"check", "audit"}) {
    const Words words{command, "--pair", "arm:aarch64", "src"};
    const Outcome outcome = folder.abiparity(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.out, "src/generated: not checked on a"));
    EXPECT_TRUE(contains(outcome.out, "1 error"));
    EXPECT_EQ(folder.abiparity(words + Words{"--skip", "src/generated"}).status, 1) << command;
  }
}

TEST(Silence, ASkipMustLeaveSomething) {
  const Workspace folder;
  folder.write("src/a.h", "struct s { long x; };\n");
  folder.write("src/a.c", "int x;\n");
  folder.abiparity({"dump", "src", "-o", "abi.json"});
  folder.run({"git", "init", "-q"});
  folder.run({"git", "add", "."});
  folder.run({"git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-qm", "a"});
  const Words commands[] = {{"check", "src"},          {"check", "--since", "HEAD", "src"},
                            {"dump", "src"},           {"fix", "src"},
                            {"gen", "asserts", "src"}, {"gen", "compat", "src"},
                            {"audit", "src"},          {"drift", "src", "src"},
                            {"drift", "--git"},        {"drift", "abi.json", "abi.json"}};
  for (const Words& command : commands) {
    const Outcome outcome = folder.abiparity(command + Words{"--skip", "*a.*"});
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(command);
    EXPECT_TRUE(contains(outcome.err, "leaves nothing to check"));
  }
}

TEST(Silence, OptionsAmongKbuildsFlagsAreRead) {
  const Workspace folder;
  folder.write("a.c", "int x;\n");
  const auto call = [&](const Words& given_in_cf) {
    return folder.abiparity(
        Words{"audit", "-D__linux__", "-Wbitwise"} + given_in_cf +
        Words{"--arch=x86", "-m64", "-nostdinc", "-D__KERNEL__", "--param=a=1", "-p", "a.c"});
  };
  EXPECT_TRUE(contains(call({"-Wsparse-all", "-D", "X"}).err, "no configured kernel"));
  EXPECT_TRUE(contains(call({"--fail-on", "eror"}).err, "--fail-on"));
  EXPECT_TRUE(contains(call({"--failon=error"}).err, "did you mean '--fail-on'?"));
  EXPECT_TRUE(contains(call({"--spec", "absent.yaml"}).err, "absent.yaml"));
}

TEST(Silence, AHiddenFolderThatHoldsCodeIsNamed) {
  const Workspace folder;
  for (const std::string place : {"src", "src/.vendor/deep", "src/.git", "src/.env"}) {
    folder.write(place + "/a.h", "struct s { int x; };\n");
    folder.write(place + "/a.c", "int x;\n");
  }
  folder.write("src/.env/pyvenv.cfg", "");
  folder.write("src/.github/ci.yml", "");
  for (const char* command : {"check", "audit"}) {
    const Words words{command, "--pair", "arm:aarch64", "src"};
    const Outcome outcome = folder.abiparity(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.out, "src/.vendor: not checked on a"));
    EXPECT_TRUE(contains(outcome.out, "it is a hidden folder"));
    EXPECT_EQ(folder.abiparity(words + Words{"src/.vendor"}).status, 0) << command;
    EXPECT_EQ(folder.abiparity(words + Words{"--skip", "src/.vendor"}).status, 0) << command;
  }
}

}  // namespace
}  // namespace abiparity::test
