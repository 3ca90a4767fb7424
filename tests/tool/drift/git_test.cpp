#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

class Git : public testing::Test {
 protected:
  Git() {
    git({"init", "-b", "main"});
    folder.write("include/pair.h", old_pair);
    commit();
  }

  std::string git(const Words& arguments) const {
    const Outcome outcome =
        folder.run(Words{"GIT_CONFIG_GLOBAL=/dev/null", "git", "-c", "user.name=Test", "-c",
                         "user.email=test@example.invalid"} +
                   arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  void commit(const std::string& repository = ".") const {
    git({"-C", repository, "add", "-A"});
    git({"-C", repository, "commit", "-m", "Change"});
  }

  Words changes(const Words& words = {}) const {
    return changes_in(drift_json(folder, Words{"--git"} + words));
  }

  std::string refusal(const Words& words) const {
    const Outcome outcome = drift_json(folder, Words{"--git"} + words);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }

  Workspace folder;
};

TEST_F(Git, WorksBeforeTheFirstCommit) {
  git({"checkout", "--orphan", "fresh"});
  EXPECT_EQ(drift_json(folder, {"--git"}).status, 0);
}

TEST_F(Git, ASparseCheckoutRemovesNothing) {
  folder.write("other/far.h", "struct far { int n; };\n");
  commit();
  git({"sparse-checkout", "set", "include"});
  EXPECT_EQ(changes(), Words{});
  folder.write("include/pair.h", new_pair);
  EXPECT_EQ(changes(), pair_broken);
}

TEST_F(Git, EachRevisionHasTheFlagsOfItsOwnSpec) {
  folder.write("include/pair.h", "#ifdef MORE\n" + new_pair + "#else\n" + old_pair + "#endif\n");
  folder.write(".abiparity.yaml", "schema: 1\nflags: [-DLESS]\n");
  commit();
  folder.write(".abiparity.yaml", "schema: 1\nflags: [-DMORE]\n");
  EXPECT_EQ(changes(), pair_broken);
}

TEST_F(Git, ComparesTheWorkTreeWithHeadAndTouchesNothing) {
  EXPECT_EQ(changes(), Words{});
  folder.write("include/pair.h", new_pair);
  const std::string index = folder.read(".git/index");
  EXPECT_EQ(changes(), pair_broken);
  EXPECT_EQ(changes({"include"}), pair_broken);
  EXPECT_EQ(changes({"-j", "4", "main", "include/pair.h"}), pair_broken);
  EXPECT_EQ(folder.read(".git/index"), index);
  EXPECT_EQ(git({"status", "--porcelain"}), " M include/pair.h\n");
}

TEST_F(Git, TwoRevisionsLeaveTheWorkTreeOut) {
  git({"tag", "-a", "v1", "-m", "First"});
  folder.write("include/pair.h", new_pair);
  commit();
  folder.write("include/pair.h", "#error unsaved work\n");
  EXPECT_EQ(changes({"v1", "HEAD"}), pair_broken);
  EXPECT_EQ(changes({"HEAD~1..HEAD", "include"}), pair_broken);
}

TEST_F(Git, ThreeDotsStartAtTheMergeBase) {
  git({"branch", "topic"});
  folder.write("include/pair.h", new_pair);
  commit();
  EXPECT_EQ(changes({"main...topic"}), Words{});
  EXPECT_EQ(changes({"topic...main"}), pair_broken);
}

TEST_F(Git, IncludesComeFromTheSameRevision) {
  folder.write("include/a b.h", "#include <width.h>\nstruct list { char v[WIDTH]; };\n");
  folder.write("private/width.h", "#define WIDTH 1\n");
  commit();
  folder.write("private/width.h", "#define WIDTH 2\n");
  EXPECT_EQ(changes({"include/a b.h", "--", "-Iprivate"}),
            (Words{"breaking member-resized struct list.v", "breaking value-changed WIDTH"}));
}

TEST_F(Git, ANamedHeaderMayComeOrGo) {
  folder.write("include/fresh.h", "#define FRESH 1\n");
  EXPECT_EQ(changes({"include/fresh.h"}), Words{"compatible header-added fresh.h -> FRESH"});
  folder.run({"rm", "-r", "include"});
  EXPECT_EQ(changes({"include"}), Words{"review header-removed pair.h -> struct pair"});
}

TEST_F(Git, IgnoredFilesServeBothSidesAndAreNotListed) {
  folder.write(".gitignore", "build/\n");
  folder.write("build/config.h", "typedef int word;\n");
  folder.write("build/broken.h", "#error generated\n");
  folder.write("include/user.h", "#include <config.h>\nstruct user { word w; };\n");
  commit();
  EXPECT_EQ(changes({"--", "-Ibuild"}), Words{});
  EXPECT_TRUE(contains(refusal({"build"}), "has no history"));
}

TEST_F(Git, LinksAreThoseOfTheRevision) {
  folder.write("versions/1.inc", old_pair);
  folder.write("versions/2.inc", new_pair);
  folder.run({"ln", "-sf", "../versions/1.inc", "include/pair.h"});
  folder.run({"ln", "-s", "loop", "include/loop"});
  commit();
  folder.run({"ln", "-sf", "../versions/2.inc", "include/pair.h"});
  EXPECT_EQ(changes(), pair_broken);
}

TEST_F(Git, WorksFromASubfolderReachedThroughALink) {
  folder.write("include/pair.h", new_pair);
  folder.run({"ln", "-s", folder.path("include"), "../shortcut"});
  const Outcome outcome = folder.run(
      {"sh", "-c", R"(cd ../shortcut && "$0" drift --git --format json)", ABIPARITY_PROGRAM});
  EXPECT_EQ(changes_in(outcome), pair_broken);
  EXPECT_EQ(changes({folder.path("../shortcut/pair.h")}), pair_broken);
}

TEST_F(Git, ASubmoduleIsReadAtItsPinnedCommit) {
  git({"init", "inner"});
  folder.write("inner/id.h", "#define ID 1\n");
  commit("inner");
  commit();
  folder.write("inner/id.h", "#define ID 2\n");
  commit("inner");
  EXPECT_EQ(changes(), Words{"breaking value-changed ID"});
  folder.run({"rm", "-rf", "inner"});
  EXPECT_EQ(changes(), Words{"unchecked inner"});
}

TEST_F(Git, ACommittedSnapshotIsASide) {
  folder.abiparity({"dump", "include", "-o", "abi.json"});
  commit();
  folder.write("include/pair.h", new_pair);
  folder.abiparity({"dump", "include", "-o", "abi.json"});
  EXPECT_EQ(changes({"abi.json"}), pair_broken);
}

TEST_F(Git, MistakesAreNamed) {
  EXPECT_TRUE(contains(refusal({"mian"}), "'mian' is neither a revision nor a path"));
  EXPECT_TRUE(contains(refusal({"HEAD~9..HEAD"}), "'HEAD~9' is not a revision"));
  folder.write("../outside.h", old_pair);
  EXPECT_TRUE(contains(refusal({"../outside.h"}), "outside the repository"));
  folder.run({"rm", "-rf", ".git"});
  EXPECT_TRUE(contains(refusal({}), "git rev-parse failed"));
}

}  // namespace
}  // namespace abiparity::test
