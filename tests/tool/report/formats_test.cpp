#include <set>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

using llvm::StringRef;
using llvm::json::Object;

class FormatTest : public testing::Test {
 protected:
  Outcome check(const char* format, const std::string& name, const std::string& header,
                const Words& arguments = {}) {
    folder.write(name, header);
    return folder.abiparity(Words{"check", "--format", format, name} + arguments);
  }

  Outcome drift(const char* format) {
    folder.write("old/a.h", "#define MAGIC 4\n");
    folder.write("new/a.h", "#define MAGIC 8\n#define ADDED 1\n");
    return folder.abiparity({"drift", "--format", format, "old", "new"});
  }

  Workspace folder;
};

using Formats = FormatTest;

TEST_F(Formats, AllKeepTheExitStatusAndNameWhatWasNotChecked) {
  for (const char* format : {"sarif", "github", "gitlab", "markdown", "html"}) {
    SCOPED_TRACE(format);
    EXPECT_EQ(check(format, "good.h", "struct s { int x; };").status, 0);
    EXPECT_EQ(check(format, "a.h", tail_padded).status, 1);
    const Outcome outcome = check(format, "broken.h", "#error no good\n", {"a.h"});
    EXPECT_EQ(outcome.status, 2);
    for (const char* part : {"broken.h", "no good", "struct meter"}) {
      EXPECT_TRUE(contains(outcome.out, part));
    }
    const Outcome changed = drift(format);
    EXPECT_EQ(changed.status, 1);
    EXPECT_TRUE(contains(changed.out, "changed from 4 to 8"));
  }
}

using Sarif = FormatTest;

Object run_of(const Outcome& outcome) { return objects(outcome.json(), "runs").at(0); }
Object first_result(const Outcome& outcome) { return objects(run_of(outcome), "results").at(0); }

Object place_of(const Object& result) {
  return *objects(result, "locations").at(0).getObject("physicalLocation");
}

std::string fingerprint_of(const Object& result, const char* key) {
  return string(*result.getObject("partialFingerprints"), key);
}

TEST_F(Sarif, PlacesAFindingByUriLineAndCharacter) {
  const Object result =
      first_result(check("sarif", "a #1%.h", "\n/* \u00e9 */ struct s { long x; };"));
  EXPECT_EQ(string(result, "ruleId"), "member-width");
  EXPECT_EQ(string(result, "level"), "error");
  const Object place = place_of(result);
  EXPECT_EQ(string(*place.getObject("artifactLocation"), "uri"), "a%20%231%25.h");
  EXPECT_EQ(*place.getObject("region"), (Object{{"startLine", 2}, {"startColumn", 25}}));
}

TEST_F(Sarif, FingerprintsFollowTheFaultAndNotItsLine) {
  const auto fingerprint = [&](const std::string& header) {
    return fingerprint_of(first_result(check("sarif", "a.h", header)), "abiparity/v1");
  };
  EXPECT_EQ(fingerprint("struct s { long x; };"), fingerprint("\n\nstruct s {\nlong x; };"));
  EXPECT_NE(fingerprint("struct s { long x; };"), fingerprint("struct s { long y; };"));
}

TEST_F(Sarif, FaultsOfOneFunctionKeepFingerprintsOfTheirOwn) {
  const auto fingerprints = [&](const std::string& body) {
    folder.write("a.c", "struct r { unsigned long long n; };\nvoid f(struct r *r, int *p) {\n" +
                            body + "}\n");
    Words names;
    for (const Object& result :
         objects(run_of(folder.abiparity({"audit", "--format", "sarif", "a.c"})), "results")) {
      names.push_back(fingerprint_of(result, "abiparity/v1"));
    }
    return names;
  };
  const std::string second = "r[1].n = (long)p;\n";
  const Words all = fingerprints("r[0].n = (long)p;\n" + second + second);
  ASSERT_EQ(std::set(all.begin(), all.end()).size(), 3U);
  EXPECT_EQ(fingerprints("\n  " + second), Words{all[1]});
}

TEST_F(Sarif, HashesLinesAsGithubDoes) {
  // GitHub's upload action gives the empty last line of any file this hash.
  const std::uint64_t end_of_file = 0xc129715d7a2bc9a3;
  std::uint64_t weight = 1;
  for (int place = 1; place < 100; ++place) weight *= 37;
  ASSERT_EQ(weight * 0xffff, end_of_file);

  std::uint64_t hash = 0;
  const std::u16string kept = u"structs{longx;};\n//\u00e9\n\uffff";
  for (std::size_t at = 0; at < 100; ++at) hash = hash * 37 + (at < kept.size() ? kept[at] : 0);
  for (const char* header :
       {"struct s { long x; };\n// \u00e9\n", "\r\n\tstruct s {long x;};\r\n//\u00e9\r"}) {
    EXPECT_EQ(
        fingerprint_of(first_result(check("sarif", "a.h", header)), "primaryLocationLineHash"),
        llvm::formatv("{0:x-}:1", hash).str());
  }
}

TEST_F(Sarif, GivesVerdictsAsLevels) {
  const std::vector<Object> results = objects(run_of(drift("sarif")), "results");
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(string(results[0], "level"), "error");
  EXPECT_EQ(string(*results[0].getObject("properties"), "verdict"), "breaking");
  EXPECT_EQ(string(*place_of(results[0]).getObject("artifactLocation"), "uri"), "new/a.h");
}

TEST_F(Sarif, ListsWaivedFindingsOnlyOnRequest) {
  const std::string header = "struct s { long x; }; // abiparity: waive member-width: it is old\n";
  EXPECT_TRUE(objects(run_of(check("sarif", "a.h", header)), "results").empty());
  const Object result = first_result(check("sarif", "a.h", header, {"--notes"}));
  EXPECT_EQ(string(objects(result, "suppressions").at(0), "justification"), "it is old");
}

TEST_F(Sarif, KeepsAHeadersWordsFromBeingLinksOrPlaceholders) {
  const Outcome outcome = check("sarif", "a.h", "#error [here](there) {0}\n");
  const Object invocation = objects(run_of(outcome), "invocations").at(0);
  EXPECT_EQ(invocation.getBoolean("executionSuccessful"), false);
  EXPECT_TRUE(contains(outcome.out, "[here] (there) {{0}}"));
}

TEST_F(Sarif, CarriesFixesThatMendTheHeader) {
  const std::string header = "#include <linux/types.h>\nstruct s {\n  long a;\n  long b;\n};\n";
  const Object fix = objects(first_result(check("sarif", "a.h", header)), "fixes").at(0);
  const auto offset_of = [&](const Object& region, const char* line, const char* column) {
    std::size_t offset = 0;
    for (auto n = *region.getInteger(line); n > 1; --n) offset = header.find('\n', offset) + 1;
    return static_cast<std::int64_t>(offset) + *region.getInteger(column) - 1;
  };
  std::string mended = header;
  const auto replacements = objects(objects(fix, "artifactChanges").at(0), "replacements");
  for (const Object& replacement : llvm::reverse(replacements)) {
    const Object& region = *replacement.getObject("deletedRegion");
    const std::int64_t begin = offset_of(region, "startLine", "startColumn");
    const std::int64_t length = offset_of(region, "endLine", "endColumn") - begin;
    EXPECT_EQ(region.getInteger("byteOffset"), begin);
    EXPECT_EQ(region.getInteger("byteLength"), length);
    mended.replace(begin, length, string(*replacement.getObject("insertedContent"), "text"));
  }
  EXPECT_EQ(check("text", "a.h", mended).status, 0) << mended;
}

using SlowSarif = FormatTest;

TEST_F(SlowSarif, KeepsToGithubsLimitsAndSaysWhatItLeftOut) {
  std::string members;
  for (int i = 0; i < 1003; ++i) members += "long m" + std::to_string(i) + ";\n";
  const Object result = first_result(check("sarif", "a.h", "struct s {" + members + "};",
                                           {"--no-fixes", "--pair", "arm:aarch64"}));
  EXPECT_EQ(objects(result, "relatedLocations").size(), 999U);
  EXPECT_EQ(result.getObject("properties")->getInteger("omittedLocations"), 3);
  EXPECT_TRUE(contains(string(*result.getObject("message"), "text"), "Left out: 3 locations"));

  std::string added;
  for (int i = 0; i < 25'001; ++i) added += "#define M" + std::to_string(i) + " 1\n";
  folder.write("old/a.h", "#define MAGIC 4\n");
  folder.write("new/a.h", added + "#define MAGIC 8\n");
  const std::string log =
      folder.abiparity({"drift", "--format", "sarif", "--notes", "--abi", "arm", "old", "new"}).out;
  EXPECT_EQ(StringRef(log).count("\"ruleId\""), 25'000U);
  EXPECT_TRUE(StringRef(log).contains("Left out: 2 results"));
  EXPECT_TRUE(StringRef(log).contains("changed from 4 to 8"));
}

using Gitlab = FormatTest;

TEST_F(Gitlab, GivesEachIssueWhatCodeQualityRequires) {
  folder.write("broken.h", "#error no good\n");
  Outcome outcome = check("gitlab", "include/a.h", "\nstruct s { long x; };\n", {"broken.h"});
  outcome.out = "{\"issues\":" + outcome.out + "}";
  Words lines;
  for (const Object& issue : objects(outcome.json(), "issues")) {
    EXPECT_EQ(string(issue, "fingerprint").size(), 32U);
    EXPECT_FALSE(string(issue, "description").empty());
    const Object& place = *issue.getObject("location");
    lines.push_back(llvm::formatv("{0} {1} {2}:{3}", string(issue, "severity"),
                                  string(issue, "check_name"), string(place, "path"),
                                  *place.getObject("lines")->getInteger("begin")));
  }
  EXPECT_EQ(lines, (Words{"critical not-checked broken.h:1", "major member-width include/a.h:2"}));
}

using Github = FormatTest;

TEST_F(Github, KeepsEachAnnotationOnOneLineWhateverThePath) {
  const Outcome outcome = check("github", "a,b:50%\n::warning::c.h", tail_padded);
  EXPECT_TRUE(outcome.out.starts_with(
      "::error file=a%2Cb%3A50%25%0A%3A%3Awarning%3A%3Ac.h,line=1,col=8,"
      "title=abiparity%3A tail-padding::'struct meter' is 12 bytes on i386 but 16 on x86_64%0A"))
      << outcome.out;
  EXPECT_EQ(StringRef(outcome.out).count('\n'), 2U) << outcome.out;
}

class Markdown : public FormatTest {
 protected:
  void SetUp() override {
    if (!has_program("cmark-gfm")) GTEST_SKIP() << "cmark-gfm is not installed";
  }

  /// By GitHub's own parser, with raw HTML let through.
  std::string rendered(const Outcome& outcome) {
    folder.write("report.md", outcome.out);
    return folder
        .run({"cmark-gfm", "--unsafe", "-e", "autolink", "-e", "strikethrough", "report.md"})
        .out;
  }
};

TEST_F(Markdown, ShowsAFindingWithItsLayouts) {
  const std::string html = rendered(check("markdown", "a.h", tail_padded));
  for (const char* part : {"<h4>error: <code>struct meter</code></h4>", "<code>a.h:1</code>",
                           "<code>litres</code> (<code>__u64</code>) is aligned to 4",
                           "<pre><code class=\"language-text\">", "12..16"}) {
    EXPECT_TRUE(contains(html, part));
  }
}

TEST_F(Markdown, SetsQuotedCodeAsCodeOnce) {
  folder.write("a.c",
               "struct r { unsigned long long n; };\nlong f(struct r *r) { return r->n + 1; }\n");
  const std::string html = rendered(folder.abiparity({"audit", "--format", "markdown", "a.c"}));
  EXPECT_TRUE(contains(html, "<code>r-&gt;n + 1</code> loses"));
  EXPECT_FALSE(contains(html, "`"));
}

TEST_F(Markdown, KeepsNamesAndPathsText) {
  const std::string words = "<img> [a](b) *c* __d__ ~~e~~ `f ``g www.example.com @h 'i` <img>'";
  folder.write("b.h", "#error \"" + words + "\"\n");
  const std::string html = rendered(
      check("markdown", words + ".h",
            "struct __s__ { long __x__, *y; };\n// abiparity: waive tail-padding: " + words + "\n" +
                tail_padded,
            {"b.h", "--notes"}));
  for (const char* markup : {"<img", "<a ", "<em>", "<del>", "<strong>d", "<strong>x"}) {
    EXPECT_FALSE(contains(html, markup));
  }
  EXPECT_TRUE(contains(html, "<code>struct __s__</code>"));
  EXPECT_TRUE(contains(html, "<code>@h</code>"));
  EXPECT_TRUE(contains(html, "<code>&lt;img&gt; [a](b) *c* __d__ ~~e~~ `f ``g www.example.com"));
}

TEST_F(Markdown, FitsInAComment) {
  std::string header;
  for (int i = 0; i < 1000; ++i) header += "struct s" + std::to_string(i) + " { long x; };\n";
  const Outcome outcome = check("markdown", "a.h", header);
  EXPECT_LT(outcome.out.size(), 65'536U);
  const std::size_t left_out = 1000 - StringRef(outcome.out).count("#### error");
  EXPECT_TRUE(contains(outcome.out, "\n" + std::to_string(left_out) + " more did not fit"));
}

}  // namespace
}  // namespace abiparity::test
