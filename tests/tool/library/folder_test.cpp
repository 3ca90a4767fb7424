// A library's headers, as they are shipped.

#include <llvm/Support/FormatVariadic.h>

#include <random>

#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

class Folder : public testing::Test {
 protected:
  /// Into old/ and new/, with `@` as nothing in the one and as another member in the other.
  void write(const std::string& name, const std::string& content) {
    const auto [head, tail] = llvm::StringRef(content).split('@');
    folder.write("old/" + name, (head + tail).str());
    folder.write("new/" + name,
                 content.size() == head.size() ? content : (head + "int n; " + tail).str());
  }
  Words changes(const Words& more = {}) {
    return changes_in(drift_json(folder, Words{"--abi", "arm"} + more + Words{"old", "new"}));
  }

  Workspace folder;
  const Words broken{"breaking member-inserted struct info.n -> use"};
};

TEST_F(Folder, APartIsReadThroughItsUmbrella) {
  write("lib.h", "#define INSIDE\ntypedef int word;\n#include \"a.h\"\n#include \"b.h\"\n");
  write("a.h", "#ifndef INSIDE\n#error Include lib.h\n#endif\nstruct info { @int a; };\n");
  write("b.h", "word use(struct info *);\n");
  EXPECT_EQ(changes(), broken);
  EXPECT_EQ(changes({"--isolated"}), broken);
  EXPECT_EQ(folder.abiparity({"check", "old"}).status, 0);
}

TEST_F(Folder, AHeaderThatCompilesNowhereIsUnchecked) {
  write("a.h", "struct info { @int a; };\nint use(struct info *);\n");
  write("b.h", "#include <absent.h>\n");
  write("c.h", "#include \"b.h\"\nint other(void);\n");
  EXPECT_EQ(changes(), (broken + Words{"unchecked b.h", "unchecked c.h"}));
}

TEST_F(Folder, APartForAnotherPlatformIsNoFault) {
  write("lib.h",
        "#ifdef _WIN32\n#include \"win.h\"\n#endif\nstruct info { @int a; };\nint use(struct info "
        "*);\n");
  write("win.h", "#include <windows.h>\n");
  EXPECT_EQ(changes(), broken);
}

TEST_F(Folder, AHeaderMayRelyOnAnotherOrOnTheCLibrary) {
  write("a.h", "result use(struct info *);\nint print(FILE *);\n");
  write("b.h", "typedef int result;\nstruct info { int a; };\n");
  EXPECT_EQ(changes_in(drift_json(folder, {"--abi", "arm", "--time64", "old"})), Words{});
}

TEST_F(Folder, IncludesAreFoundInTheTree) {
  write("lib-1.0/lib/a.h", "#include <lib/b.h>\nint use(struct info *);\n");
  write("lib-1.0/lib/b.h", "#pragma once\nstruct info { @int a; };\n");
  EXPECT_EQ(changes(), broken);
  EXPECT_EQ(changes_in(drift_json(folder, {"--abi", "arm", "old/lib-1.0/lib", "new/lib-1.0/lib"})),
            broken);
}

TEST_F(Folder, SkipHidesNoTypeThatACallReaches) {
  write("a.h",
        "#include \"b.h\"\nstruct ops { int (*open)(struct info *); };\nint use(struct ops *);\n");
  write("b.h", "struct info { @int a; };\n");
  EXPECT_EQ(changes({"--skip", "b.h"}), broken);
  ASSERT_EQ(folder.abiparity({"dump", "--abi", "arm", "old", "-o", "old.json"}).status, 0);
  EXPECT_EQ(changes_in(drift_json(folder, {"--skip", "b.h", "old.json", "new"})), broken);
}

TEST_F(Folder, ASnapshotTakesBackItsSeveralHeaders) {
  write("a.h", "struct info { @int a; };\n");
  write("b.h", "struct info;\nint use(struct info *);\n");
  ASSERT_EQ(
      folder.abiparity({"dump", "--abi", "arm", "old/a.h", "old/b.h", "-o", "old.json"}).status, 0);
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", "old/a.h", "old/b.h"})), Words{});
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", "new/a.h", "new/b.h"})), broken);
  EXPECT_EQ(drift_json(folder, {"old/a.h", "old/b.h", "old.json"}).status, 0);
  EXPECT_EQ(drift_json(folder, {"old/a.h", "old/b.h", "new/a.h"}).status, 2);
}

TEST_F(Folder, AFunctionOfAnUnchangedHeaderStillReachesARecord) {
  for (int number = 0; number < 40; ++number) write(llvm::formatv("h{0}.h", number), "\n");
  write("a.h", "struct info { int a; @};\n");
  write("b.h", "struct info;\nstruct outer { struct info *info; };\n");
  write("c.h", "struct outer;\nint use(struct outer *);\n");
  EXPECT_EQ(changes(), Words{"breaking tail-growth struct info.n -> use"});
}

TEST_F(Folder, PkgConfigGivesFlagsAndFolders) {
  if (!has_program("pkg-config")) GTEST_SKIP() << "pkg-config is not installed";
  folder.write("dep/dep.h", "#include <time.h>\ntime_t dep_now(void);\n");
  folder.write("lib/lib.h", "#include <dep.h>\nRESULT lib_get(void);\n");
  const std::string head = "Name: x\nDescription: x\nVersion: 1\n";
  folder.write("dep.pc", head + "Cflags: -I" + folder.path("dep") + "\n");
  const auto ask = [&](const std::string& result) {
    folder.write("lib.pc", head + "Requires: dep\nCflags: -I" + folder.path("lib") +
                               " -DRESULT=" + result + "\n");
    return folder
        .run({"env", "PKG_CONFIG=pkg-config", "PKG_CONFIG_LIBDIR=" + folder.path(),
              ABIPARITY_PROGRAM, "drift", "--abi", "arm", "--time64", "--pkg-config", "lib"})
        .status;
  };
  EXPECT_EQ(ask("int"), 0);
  EXPECT_EQ(ask("time_t"), 1);
  EXPECT_TRUE(contains(folder.abiparity({"dump", "--pkg-config", "no-such-library"}).err,
                       "no-such-library"));
}

/// Headers that share guards, macros and names, so that one parse of them all could mislead.
std::string entangled_header(int number, std::mt19937& random) {
  const auto pick = [&](unsigned count) { return random() % count; };
  std::string text = llvm::formatv("#ifndef G{0}_H\n#define G{0}_H\n", pick(8) ? number : 0);
  if (pick(3) == 0) text += llvm::formatv("#define M{0} {1}\n", pick(3), pick(2));
  if (pick(4) == 0) text += llvm::formatv("#undef M{0}\n", pick(3));
  if (pick(6) == 0) text += "#pragma pack(1)\n";
  const bool is_first_changed = pick(2) == 0;
  text += llvm::formatv(
      "#if M{0}\nstruct s{1} {{ {2}int a; };\n#else\nstruct s{1} {{ {3}char a; };\n#endif\n",
      pick(3), number, is_first_changed ? "@" : "", is_first_changed ? "" : "@");
  return text + llvm::formatv("int f{0}(struct s{0} *);\n#endif\n", number).str();
}

TEST_F(Folder, OneParseOfAllFindsWhatEachAloneShows) {
  std::mt19937 random(22);
  for (int round = 0; round < 8; ++round) {
    for (int number = 0; number < 5; ++number)
      write(llvm::formatv("h{0}.hpp", number), entangled_header(number, random));
    const Words decided{"-UM0", "-UM1", "-UM2"};
    EXPECT_EQ(changes(decided), changes(decided + Words{"--isolated"})) << "round " << round;
  }
}

}  // namespace
}  // namespace abiparity::test
