// What a report of `drift` offers for a breaking change, and where it places one.

#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

/// The new header with the report's edits.
std::string cured(const Workspace& folder, const Words& versions, std::string header) {
  const llvm::json::Object log =
      folder.abiparity(Words{"drift", "--format", "sarif", "--abi", "i386,x86_64"} + versions)
          .json();
  const llvm::json::Object result = objects(objects(log, "runs").at(0), "results").at(0);
  for (const llvm::json::Object& fix : objects(result, "fixes")) {
    const auto edits = objects(objects(fix, "artifactChanges").at(0), "replacements");
    for (const llvm::json::Object& edit : llvm::reverse(edits)) {
      const llvm::json::Object& region = *edit.getObject("deletedRegion");
      header.replace(*region.getInteger("byteOffset"), *region.getInteger("byteLength"),
                     string(*edit.getObject("insertedContent"), "text"));
    }
  }
  return header;
}

TEST(DriftCures, KeepWhatAChangeAddsAndWhatOldProgramsNeed) {
  const std::array<const char*, 3> changes[] = {
      {"struct s {\n  int argsz;\n  int a;\n};\n",
       "struct s {\n  int argsz;\n  int n; /* new */\n  int a;\n};\n",
       "struct s {\n  int argsz;\n  int a;\n  int n; /* new */\n};\n"},
      {"struct s { int a; };\n", "struct s { int n; int a; };\n",
       "struct s { int a; };\n\nstruct s_v2 { int n; int a; };\n"},
      {"enum { A, B };\n", "enum { A, N, B };\n", "enum { A, B, N, };\n"},
      {"enum e {\n  A,\n  B,\n  __E_MAX\n};\n", "enum e {\n  N,\n  A,\n  B,\n  __E_MAX\n};\n",
       "enum e {\n  A,\n  B,\n  N,\n  __E_MAX\n};\n"},
      {"#define A (1 << 2)\n", "#define A 8 /* why */\n", "#define A (1 << 2) /* why */\n"},
      // The old text would not bring the old layout back.
      {"typedef int word;\nstruct s { word a; };\n", "typedef char word;\nstruct s { word a; };\n",
       "typedef char word;\nstruct s { word a; };\n"}};
  const Workspace folder;
  for (const auto& [before, after, wanted] : changes) {
    folder.write("old/a.h", before);
    folder.write("new/a.h", after);
    EXPECT_EQ(cured(folder, {"old", "new"}, after), wanted);
  }
}

TEST(DriftCures, AreProvenInAWorkTreeToo) {
  const Workspace folder;
  const Words git{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"};
  folder.write("a.h", "enum { A, B, };\n");
  for (const Words& step : {Words{"init"}, Words{"add", "a.h"}, Words{"commit", "-m", "start"}}) {
    ASSERT_EQ(folder.run(git + step).status, 0);
  }
  folder.write("a.h", "enum { N, A, B, };\n");
  EXPECT_EQ(cured(folder, {"--git"}, folder.read("a.h")), "enum { A, B, N, };\n");
  EXPECT_TRUE(contains(folder.abiparity({"drift", "--git", "--format", "html"}).out,
                       "<ins>+enum { A, B, N, };"));
}

TEST(DriftPlaces, AreThoseOfTheHeadersAndNotTheSnapshotsNames) {
  const Workspace folder;
  folder.write("include/gone.h", "struct gone { int x; };\n");
  folder.write("include/deep/kept.h", "struct kept { int x; };\n#define OLD 1\n");
  folder.abiparity({"dump", "include", "-o", "abi.json"});
  folder.run({"rm", "include/gone.h"});
  folder.write("include/deep/kept.h", "struct kept { int x; };\n");
  const std::string notes =
      folder.abiparity({"drift", "abi.json", "include", "--format", "github"}).out;
  EXPECT_TRUE(contains(notes, "file=include/gone.h,"));
  EXPECT_TRUE(contains(notes, "file=include/deep/kept.h,"));
}

}  // namespace
}  // namespace abiparity::test
