#include "check/findings.hpp"

namespace abiparity::test {
namespace {

class Html : public testing::Test {
 protected:
  std::string page_of(const Words& arguments) {
    folder.abiparity(arguments + Words{"--format", "html", "-o", "page.html"});
    return folder.read("page.html");
  }

  std::string page_of_header(const std::string& header) {
    folder.write("a.h", header);
    return page_of({"check", "--pair", "i386:x86_64", "a.h"});
  }

  Workspace folder;
};

TEST_F(Html, NamesTheFirstDivergence) {
  const std::pair<std::string, std::string> records[] = {
      {"int a; __u64 b;", "First divergence at byte 4: b"},
      {"__u64 a; char b;", "First divergence at byte 12: padding"},
      {"int a, b; union { char c[16]; void *p; };", "First divergence at byte 8: p"},
      {"__u64 a; int b; long rest[];", "rest starts at byte 16"},
  };
  for (const auto& [members, caption] : records) {
    EXPECT_TRUE(contains(page_of_header("struct s { " + members + " };"), caption));
  }
}

TEST_F(Html, MarksAMemberThatDiffersOnlyWithin) {
  folder.write("old.h", "struct s { int a, words[4]; };");
  folder.write("new.h", "struct s { int a; short words[8]; };");
  const std::string page = page_of({"drift", "--abi", "arm", "old.h", "new.h"});
  EXPECT_TRUE(contains(page, "words has the same place on both sides; what it holds differs"));
  EXPECT_TRUE(contains(page, "class=\"changed first named\""));
}

TEST_F(Html, NamesAllThatARecordGrewBy) {
  const std::array<const char*, 3> changes[] = {
      {"struct s { int a; };", "struct s { int a, b, c, pad; };",
       "&apos;b&apos;, &apos;c&apos;, &apos;pad&apos; were appended"},
      {"struct s { int a; };", "struct s { int a, reserved; };",
       "&apos;reserved&apos; was appended"},
      {"union s { int a; };", "union s { char b[8]; int a; };", "&apos;b&apos; was added"}};
  for (const auto& [before, after, cause] : changes) {
    folder.write("old.h", before);
    folder.write("new.h", after);
    EXPECT_TRUE(contains(page_of({"drift", "--abi", "arm", "old.h", "new.h"}), cause));
  }
}

TEST_F(Html, StaysSmallForAHugeRecord) {
  std::string members;
  for (int i = 0; i < 500; ++i) members += "char m" + std::to_string(i) + "[1000000];\n";
  const std::string page = page_of_header("struct s {\n" + members + "long last; };");
  EXPECT_TRUE(contains(page, "bytes not drawn"));
  EXPECT_TRUE(contains(page, "First divergence at byte 500000000: last"));
  EXPECT_LT(page.size(), 40'000U);
}

TEST_F(Html, AdvisesOnEachFaultWhereNoFixIsProven) {
  folder.write("a.h", "struct s { long count; void *data; };");
  const std::string page = page_of({"check", "--no-fixes", "a.h"});
  EXPECT_TRUE(contains(page, "<dd>for &apos;count&apos;, "));
  EXPECT_TRUE(contains(page, "<dd>for &apos;data&apos;, "));
  EXPECT_FALSE(contains(page, "<ins>"));
}

TEST_F(Html, NamesNoFolderOfThisMachineInADiff) {
  const Workspace elsewhere;
  elsewhere.write("a.h", "struct s { long count; };\n");
  const std::string page = page_of({"check", elsewhere.path()});
  EXPECT_TRUE(contains(page, "+++ b/a.h"));
  EXPECT_FALSE(contains(page, elsewhere.path()));
}

TEST_F(Html, WarnsThatADiffOfAnotherEncodingCannotBeCopied) {
  EXPECT_TRUE(contains(page_of_header("struct s { long gr; }; /* Gr\xF6sse */\n"), "is not UTF-8"));
}

TEST_F(Html, NamesRevisionsWithTheirCommits) {
  const Words git{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"};
  folder.write("a.h", "#define A 1\n");
  for (const Words& step : {Words{"init"}, Words{"add", "a.h"}, Words{"commit", "-m", "start"}}) {
    ASSERT_EQ(folder.run(git + step).status, 0);
  }
  const std::string commit = folder.run({"git", "rev-parse", "HEAD"}).out.substr(0, 12);
  EXPECT_TRUE(contains(page_of({"drift", "--git"}), "HEAD (" + commit + ") to the work tree"));
  EXPECT_TRUE(contains(page_of({"drift", "--git", "HEAD...HEAD"}), "drift: " + commit));
}

}  // namespace
}  // namespace abiparity::test
