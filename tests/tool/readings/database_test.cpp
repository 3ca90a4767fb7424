// Which commands of a compile database a header is read with.

#include "readings/headers.hpp"

namespace abiparity::test {
namespace {

class Database : public testing::Test, public Workspace {
 protected:
  Database() {
    write("include/job.h", "struct job {\n#ifdef COOKIE\nvoid *cookie;\n#endif\nint id; };\n");
    write("app/main.c", "#include \"all.h\"\n");
    write("app/all.h", "#include <job.h>\n");
    write("include/job.c", "int unrelated;\n");
  }

  /// Each command ends with its source.
  void list(const Words& commands) const {
    Words entries;
    for (const std::string& command : commands) {
      entries.push_back(text(R"({{"directory": "{0}", "file": "{1}", "command": "{2}"})", path(),
                             command.substr(command.rfind(' ') + 1), command));
    }
    write("compile_commands.json", "[" + llvm::join(entries, ",") + "]");
  }

  Words findings(const Words& commands) const {
    list(commands);
    return findings_with_readings(
        check_json(*this, {"--no-fixes", "--pair", "i386:x86_64", "-p", ".", "include"}));
  }

  const std::string cookie = "error member-width struct job.cookie i386";
};

TEST_F(Database, OnlyASourceThatIncludesTheHeaderCounts) {
  EXPECT_EQ(findings({"cc -c include/job.c", "cc -Iinclude -DCOOKIE -c app/main.c"}),
            Words{cookie});
  EXPECT_EQ(findings({"cc -DCOOKIE -c include/job.c", "cc -Iinclude -c app/main.c"}), Words{});
  EXPECT_EQ(findings({"cc -DCOOKIE -include include/job.h -c include/job.c"}), Words{cookie});
}

TEST_F(Database, EveryCommandCounts) {
  EXPECT_EQ(findings({"cc -Iinclude -DNAME=a -c app/main.c",
                      "cc -Iinclude -DNAME=b -DCOOKIE -c app/main.c"}),
            Words{cookie + " with the compile command that has -DCOOKIE"});
}

TEST_F(Database, WhatASourceDefinesIsStillAnOption) {
  write("app/main.c", "#define COOKIE\n#include <job.h>\n");
  EXPECT_EQ(findings({"cc -Iinclude -c app/main.c"}), Words{cookie + " with -DCOOKIE"});
}

TEST_F(Database, AHeaderIsReadInTheLanguageOfEachSource) {
  write("include/job.h",
        "struct job {\n#ifdef __cplusplus\nvirtual void run();\n#endif\nint id; };\n");
  write("app/main.cc", "#include <job.h>\n");
  EXPECT_EQ(findings({"cc -Iinclude -c app/main.c"}), Words{});
  for (const char* command : {"cc -Iinclude -c app/main.cc", "ccache g++ -Iinclude -c app/main.c",
                              "cc -Iinclude -x c++ -c app/main.c"}) {
    EXPECT_EQ(findings({"cc -Iinclude -c app/main.c", command}).size(), 1) << command;
  }
}

TEST_F(Database, AProgramIsAuditedWithEveryCommand) {
  write("app/main.c",
        "#include <linux/perf_event.h>\n"
        "WORD head(struct perf_event_attr *a) { return a->bp_addr; }\n");
  list({"cc -DWORD=__u64 -c app/main.c", "cc -DWORD=long -c app/main.c"});
  EXPECT_TRUE(
      contains(abiparity({"audit", "--pair", "i386:x86_64", "-p", ".", "app"}).out, "main.c:2"));
}

}  // namespace
}  // namespace abiparity::test
