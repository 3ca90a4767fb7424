// Shared libraries: where their debug information may be, and what holds without it. The verdicts
// on each kind of change are in pairs.txt.

#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

class SharedLibrary : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("old/lib.h", old_pair + "int sum(struct pair *);\nint gone(void);\n");
    folder.write("new/lib.h", new_pair + "int sum(struct pair *);\n");
    const std::string sum = "#include \"lib.h\"\nint sum(struct pair *p) { return p->a + p->b; }\n";
    folder.write("old/lib.c", sum + "int gone(void) { return 0; }\n");
    folder.write("new/lib.c", sum);
  }

  void must_run(const Words& command) {
    const Outcome outcome = folder.run(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  void build(const Words& flags, const std::string& compiler = "gcc") {
    for (const std::string side : {"old", "new"})
      must_run(Words{compiler, "-shared", "-fPIC", side + "/lib.c", "-o", side + ".so"} + flags);
  }
  Words changes(const Words& arguments = {"old.so", "new.so"}) {
    return changes_in(drift_json(folder, arguments));
  }

  Workspace folder;
  const Words both{"breaking member-inserted struct pair.c -> sum", "breaking symbol-removed gone"};
  const Words with_headers{"old.so", "new.so", "--old-headers", "old", "--new-headers", "new"};
};

TEST_F(SharedLibrary, IsReadInEveryFormOfDwarf) {
  for (const Words& flags : {Words{"-gdwarf-2"},
                             {"-gdwarf-5", "-O2"},
                             {"-g", "-gz"},
                             {"-g", "-O2", "-flto"},
                             {"-g", "-gsplit-dwarf"},
                             {"-g", "-fdebug-types-section"}}) {
    build(flags);
    EXPECT_EQ(changes(), both) << flags.back();
  }
}

TEST_F(SharedLibrary, IsReadForOtherMachines) {
  for (const char* compiler : {"arm-linux-gnueabihf-gcc", "powerpc64-linux-gnu-gcc"}) {
    if (!has_program(compiler)) GTEST_SKIP() << compiler << " is not installed";
    build({"-g", "-O2"}, compiler);
    EXPECT_EQ(changes(), both) << compiler;
  }
}

TEST_F(SharedLibrary, WithoutTypesItsSymbolsAreComparedAndTheRestIsReported) {
  for (const char* flag : {"-s", "-g1"}) {
    build({flag});
    EXPECT_EQ(changes(), (Words{both[1], "unchecked new.so", "unchecked old.so"})) << flag;
  }
  EXPECT_EQ(folder.abiparity({"drift", "old.so", "old.so"}).status, 2);
}

TEST_F(SharedLibrary, HeadersStandInForDebugInformation) {
  build({"-s"});
  EXPECT_EQ(changes(with_headers), both);
}

TEST_F(SharedLibrary, HeadersRepeatNoFinding) {
  build({"-g"});
  EXPECT_EQ(changes(with_headers), both);
  EXPECT_EQ(objects(drift_json(folder, with_headers).json(), "findings").size(), 2U);
}

TEST_F(SharedLibrary, FindsTheDebugFileOfAnUnpackedPackage) {
  for (const std::string side : {"old", "new"}) {
    const std::string library = side + "/usr/lib/lib.so";
    const std::string debug = side + "/usr/lib/debug/.build-id/ab/cdef01.debug";
    folder.write(debug, "");
    must_run({"gcc", "-g", "-shared", "-fPIC", "-Wl,--build-id=0xabcdef01", side + "/lib.c", "-o",
              library});
    must_run({"objcopy", "--only-keep-debug", library, debug});
    must_run({"strip", library});
  }
  EXPECT_EQ(changes({"old/usr/lib/lib.so", "new/usr/lib/lib.so"}), both);
}

TEST_F(SharedLibrary, ASnapshotHoldsAllOfIt) {
  build({"-g"});
  ASSERT_EQ(folder.abiparity({"dump", "old.so", "-o", "plain.json"}).status, 0);
  EXPECT_EQ(changes({"plain.json", "old.so"}), Words{});
  EXPECT_EQ(changes({"plain.json", "new.so"}), both);
  ASSERT_EQ(folder.abiparity({"dump", "old.so", "--headers", "old", "-o", "all.json"}).status, 0);
  EXPECT_EQ(changes({"all.json", "old.so", "--new-headers", "old"}), Words{});
  EXPECT_EQ(changes({"all.json", "new.so", "--new-headers", "new"}), both);
  EXPECT_EQ(changes({"all.json", "old.so"}), Words{"unchecked (headers)"});
}

TEST_F(SharedLibrary, AStoredSnapshotStillOpens) {
  build({"-g"});
  EXPECT_EQ(changes({source_path("tests/tool/snapshot/data/library-1.json"), "new.so",
                     "--new-headers", "new"}),
            both);
}

TEST_F(SharedLibrary, DamagedDwarfIsReportedAndLeavesTheSymbols) {
  build({"-g"});
  folder.write("junk", std::string(64, '\x7f'));
  must_run({"objcopy", "--update-section", ".debug_info=junk", "new.so"});
  EXPECT_EQ(changes(), (Words{both[1], "unchecked new.so"}));
}

TEST_F(SharedLibrary, HeadersGoOnlyWithLibraries) {
  EXPECT_EQ(folder.abiparity({"drift", "old", "new", "--old-headers", "old"}).status, 2);
  EXPECT_EQ(folder.abiparity({"dump", "old", "--headers", "old"}).status, 2);
}

}  // namespace
}  // namespace abiparity::test
