#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

TEST(Folders, OneChangeIsReportedOnceForAllIncluders) {
  const Workspace folder;
  for (const std::string side : {"old", "new"}) {
    folder.write(side + "/pair.h", side == "old" ? old_pair : new_pair);
    folder.write(side + "/a.h", "#include \"pair.h\"\n");
    folder.write(side + "/b.h", "#include \"pair.h\"\n");
  }
  const Outcome outcome = drift_json(folder, {"old", "new/"});
  EXPECT_EQ(changes_in(outcome), pair_broken);
  EXPECT_EQ(all_changes(outcome.json()).size(), 1);
}

TEST(Folders, AMovedDefinitionIsComparedWithItsOldSelf) {
  const Workspace folder;
  folder.write("old/a.h", old_pair + "#define KEPT 1\n");
  folder.write("old/gone.h", "#define LOST 7\n");
  folder.write("new/a.h", "");
  folder.write("new/b.h", new_pair + "#define KEPT 1\n#define FRESH 2\n");
  EXPECT_EQ(
      changes_in(drift_json(folder, {"old", "new"})),
      (Words{pair_broken[0], "compatible definition-moved KEPT",
             "compatible definition-moved struct pair", "compatible header-added b.h -> FRESH",
             "review header-removed gone.h -> LOST"}));
}

TEST(Folders, NamesakesInTwoHeadersAreKeptApart) {
  const Workspace folder;
  for (const std::string side : {"old", "new"}) {
    folder.write(side + "/a.h", old_pair + "#define ID 1\n");
    folder.write(side + "/b.h", new_pair + "#define ID 2\n");
  }
  EXPECT_EQ(changes_in(drift_json(folder, {"old", "new"})), Words{});
  ASSERT_EQ(folder.abiparity({"dump", "old", "-o", "old.json"}).status, 0);
  folder.write("new/a.h", new_pair + "#define ID 2\n");
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", "new"})),
            (Words{pair_broken[0], "breaking value-changed ID"}));
}

TEST(Folders, AHeaderThatFailsIsUncheckedAndNotRemoved) {
  const Workspace folder;
  folder.write("old/a.h", old_pair);
  folder.write("new/a.h", new_pair);
  folder.write("old/b.h", "#define B 1\n");
  folder.write("new/b.h", "#error no\n");
  const Outcome outcome = drift_json(folder, {"old", "new"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(changes_in(outcome), (Words{pair_broken[0], "unchecked b.h"}));
  EXPECT_TRUE(contains(outcome.out, "on the new side: "));
  EXPECT_EQ(drift_json(folder, {"--skip", "b.h", "old", "new"}).status, 1);
}

TEST(Sides, AMissingOneIsNoAllClear) {
  const Workspace folder;
  folder.write("a.h", old_pair);
  for (const Words& sides : {Words{"a.h", "typo.h"}, {"typo.h", "a.h"}, {"typo.json", "a.h"}}) {
    const Outcome outcome = folder.abiparity(Words{"drift"} + sides);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.out + outcome.err, "typo."));
  }
  EXPECT_TRUE(contains(folder.abiparity({"drift", "a.h"}).err, "name OLD and NEW"));
}

TEST(Sides, ASnapshotChoosesTheAbis) {
  const Workspace folder;
  folder.write("a.h", old_pair);
  folder.abiparity({"dump", "--abi", "s390x", "--abi", "mips", "a.h", "-o", "a.abi"});
  folder.write("a.h", new_pair);
  EXPECT_EQ(strings(drift_json(folder, {"a.abi", "a.h"}).json(), "abis"), (Words{"mips", "s390x"}));

  const Outcome lacking = drift_json(folder, {"--abi", "mips,arm", "a.abi", "a.h"});
  EXPECT_EQ(lacking.status, 2);
  EXPECT_EQ(changes_in(lacking), (Words{pair_broken[0] + " on mips", "unchecked a.abi"}));
}

TEST(Sides, SkipAppliesToASnapshot) {
  const Workspace folder;
  folder.write("include/a.h", old_pair);
  folder.write("include/b.h", "#define B 1\n");
  folder.write("include/c.h", "");
  folder.abiparity({"dump", "include", "-o", "a.json"});
  EXPECT_EQ(changes_in(drift_json(folder, {"--skip", "b.h", "a.json", "include"})), Words{});
}

TEST(Policy, ASpecNamesTheNewSideAndWaivesChanges) {
  const Workspace folder;
  folder.write("a.h", old_pair);
  const std::string spec = "schema: 1\nheaders: [a.h]\n";
  folder.write(".abiparity.yaml", spec);
  ASSERT_EQ(folder.abiparity({"dump", "-o", "a.json"}).status, 0);
  folder.write("a.h", new_pair);
  EXPECT_EQ(changes_in(drift_json(folder, {"a.json"})), pair_broken);
  folder.write(".abiparity.yaml",
               spec + "waivers:\n- {rule: member-inserted, subject: struct pair, reason: new}\n");
  EXPECT_EQ(drift_json(folder, {"a.json"}).status, 0);
}

TEST(Policy, ABaselineAcceptsOnlyTheChangesThatItLists) {
  const Workspace folder;
  folder.write("old.h", old_pair + "#define A 1\n");
  folder.write("new.h", new_pair + "#define A 1\n");
  EXPECT_EQ(drift_json(folder, {"old.h", "new.h", "--write-baseline", "known"}).status, 0);
  folder.write("new.h", new_pair + "#define A 2\n");
  EXPECT_EQ(changes_in(drift_json(folder, {"old.h", "new.h", "--baseline", "known"})),
            Words{"breaking value-changed A"});
}

TEST(Output, QuietPrintsFailuresAlone) {
  const Workspace folder;
  folder.write("old.h", old_pair + "#define GONE 1\n");
  folder.write("new.h", old_pair);
  const Outcome passing = folder.abiparity({"drift", "-q", "old.h", "new.h"});
  EXPECT_EQ(passing.status, 0);
  EXPECT_EQ(passing.out + passing.err, "");
  const Outcome failing = folder.abiparity({"drift", "-q", "--fail-on=review", "old.h", "new.h"});
  EXPECT_EQ(failing.status, 1);
  EXPECT_EQ(llvm::StringRef(failing.out).count('\n'), 1);
}

class SmallLinux : public testing::Test {
 protected:
  SmallLinux() {
    for (const std::string tree : {"old", "new"}) {
      folder.write(tree + "/include/uapi/asm-generic/Kbuild", "mandatory-y += word.h\n");
      folder.write(tree + "/include/uapi/asm-generic/word.h", "typedef unsigned long word;\n");
      folder.write(tree + "/arch/x86/include/uapi/asm/own.h", "#define OWN 1\n");
      folder.write(
          tree + "/arch/x86/entry/syscalls/syscall_64.tbl",
          tree == "old" ? "0\tcommon\tread\tsys_read\n" : "# moved\n5 common read sys_read\n");
      folder.write(tree + "/include/linux/internal.h", "#error not for user space\n");
      folder.write(tree + "/include/uapi/linux/kvm.h", "#include <asm/kvm.h>\n");
      folder.write(tree + "/include/uapi/linux/device.h",
                   "#include <linux/compiler.h>\n#include <asm/word.h>\n"
                   "#ifdef __KERNEL__\n#include <linux/internal.h>\n#endif\n"
                   "struct device { word __user *words; } __packed;\n");
    }
  }

  Workspace folder;
};

TEST_F(SmallLinux, CheckPointsIntoTheTree) {
  for (const char* path : {"new", "new/include/uapi", "new/include/uapi/linux/device.h"}) {
    const Outcome outcome = folder.abiparity({"check", "-q", "--pair", "i386:x86_64", path});
    EXPECT_EQ(outcome.status, 1) << outcome.out;
    EXPECT_TRUE(outcome.out.starts_with("new/include/uapi/linux/device.h:6:")) << outcome.out;
  }
}

TEST_F(SmallLinux, OnlyTheKernelBranchesThatTheExportKeepsAreRead) {
  const std::string path = "new/include/uapi/linux/job.h";
  const auto status = [&](const std::string& test, const Words& flags = {}) {
    folder.write(path, "struct job {\n" + test + "\n  int id;\n#else\n  short id;\n#endif\n};\n");
    return folder.abiparity(Words{"check", "--pair", "i386:x86_64", path} + flags).status;
  };
  for (const char* removed : {"#ifdef __KERNEL__", "# ifndef\t__KERNEL__ /* a || b */\r",
                              "#if defined(__KERNEL__) && defined(__linux__)",
                              "#if 0\n#elif (1 && 0) || !defined __KERNEL__ // why"}) {
    EXPECT_EQ(status(removed), 0) << removed;
    EXPECT_EQ(status(removed, {"--kernel-flags=-D__KERNEL__"}), 1) << removed;
  }
  for (const char* kept : {"#if defined(__KERNEL__) || defined(_WIN32)",
                           "#if (defined(_WIN32) || 1) && !defined(__KERNEL__)",
                           "#if !defined(__KERNEL__) /* and */ && defined(__linux__)"}) {
    EXPECT_EQ(status(kept), 2) << kept;
  }
}

TEST_F(SmallLinux, SystemCallTablesAreCompared) {
  // The x32 header's numbers count from a constant that this tree lacks.
  EXPECT_EQ(changes_in(drift_json(folder, {"--abi", "x86_64", "old", "new"})),
            (Words{"breaking value-changed __NR_read", "review value-unknown __NR_read"}));
}

TEST_F(SmallLinux, WhatTheTreeLacksIsUnchecked) {
  EXPECT_TRUE(contains(folder.abiparity({"dump", "--abi", "arm", "new"}).err,
                       "the Linux tree has no arch/arm/include/uapi"));
  folder.write("new/include/uapi/linux/user.h", "#include <linux/fs.h>\n");
  EXPECT_TRUE(contains(folder.abiparity({"dump", "--abi", "i386", "new"}).err,
                       "'linux/fs.h' file not found"));
}

TEST_F(SmallLinux, AHeaderListedAsUnfitIsUncheckedOnlyOnceItChanges) {
  const auto status = [&] { return drift_json(folder, {"--abi", "i386", "old", "new"}).status; };
  for (const std::string tree : {"old", "new"}) {
    folder.write(tree + "/include/uapi/linux/part.h", "struct part { unknown a; };\n");
    folder.write(tree + "/arch/x86/entry/syscalls/syscall_64.tbl", "");
  }
  EXPECT_EQ(status(), 2);
  for (const std::string tree : {"old", "new"}) {
    folder.write(tree + "/usr/include/Makefile", "no-header-test += linux/part.h\n");
  }
  EXPECT_EQ(status(), 0);
  folder.write("new/include/uapi/linux/part.h", "struct part { unknown a, b; };\n");
  EXPECT_EQ(status(), 2);
}

}  // namespace
}  // namespace abiparity::test
