#include <unistd.h>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

using llvm::StringRef;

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

TEST_F(Html, StaysSmallForAHugeRecord) {
  std::string members;
  for (int i = 0; i < 500; ++i) members += "char m" + std::to_string(i) + "[1000000];\n";
  const std::string page = page_of_header("struct s {\n" + members + "long last; };");
  EXPECT_TRUE(contains(page, "bytes not drawn"));
  EXPECT_TRUE(contains(page, "First divergence at byte 500000000: last"));
  EXPECT_LT(page.size(), 20'000U);
}

class SlowBrowser : public Html {
 protected:
  void SetUp() override {
    if (!has_program("chromium")) GTEST_SKIP() << "chromium is not installed";
  }

  std::string dom_of(const std::string& name) {
    Words command{"chromium",
                  "--headless",
                  "--disable-gpu",
                  "--disable-background-networking",
                  "--dump-dom",
                  "--window-size=1200,900",
                  "--user-data-dir=" + folder.path("profile")};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    return folder.run(command + Words{"file://" + folder.path(name)}).out;
  }

  /// Without the page's content policy, which would stop the probe and hide faults of escaping.
  llvm::json::Object probe(std::string page, const std::string& filters) {
    const std::size_t policy = page.find("<meta http-equiv");
    page.erase(policy, page.find('\n', policy) - policy);
    const std::string script = folder.read(source_path("tests/tool/report/probe.js"));
    folder.write("probed.html", page + "<script>" + script + "</script>");
    const std::string dom = dom_of("probed.html#" + filters);
    return Outcome{.out =
                       StringRef(dom).rsplit("id=\"probe\">").second.split("</script>").first.str()}
        .json();
  }
};

TEST_F(SlowBrowser, DrawsAndFiltersOneHeader) {
  const std::string name = "<img src=x onerror=\"a\">&amp;'.h";
  folder.write(name,
               "struct reading { __u32 id; __u64 litres; }; // </pre><img src=y>\n"
               "struct request { long timeout; };\n"
               "struct reply { void *data; };\n");
  const std::string page = page_of({"check", name});
  const llvm::json::Object seen = probe(page, "words=REQUEST+a&rule=member-width&scope=ppc:ppc64");
  EXPECT_EQ(strings(seen, "rows"), (Words{"same id 0..4 | moved first named litres 4..8",
                                          "same id 0..4 | hole first  4..8",
                                          "moved named … litres 0..4", "moved named litres 0..8"}));
  EXPECT_EQ(seen.getBoolean("sideBySide"), true);
  EXPECT_EQ(seen.getInteger("shown"), 3);
  EXPECT_EQ(seen.getInteger("words"), 1);
  EXPECT_EQ(seen.getInteger("rule"), 2);
  EXPECT_EQ(seen.getInteger("scope"), 2);
  EXPECT_EQ(seen.getInteger("firstGroupUnticked"), 0);
  EXPECT_EQ(seen.getInteger("foreignElements"), 0);
  EXPECT_EQ(strings(seen, "places"), (Words{name + ":1", name + ":2", name + ":3"}));
}

TEST_F(SlowBrowser, RunsTheScriptOfADriftReportUnderItsContentPolicy) {
  folder.write("old/a.h", "struct s { int a; int c; };\n");
  folder.write("new/a.h", "struct s { int a; int b; int c; };\n#define ADDED 1\n");
  EXPECT_FALSE(contains(page_of({"drift", "old", "new"}), "1 unticked"));
  const std::string dom = dom_of("page.html");
  EXPECT_TRUE(contains(dom, "1 shown, 1 unticked"));
  EXPECT_TRUE(contains(dom, "<strong>old i386, old x86_64"));
}

TEST_F(SlowBrowser, FiltersTheWholeKernel) {
  const Words command{"check", "--system", "--pair", "i386:x86_64",
                      "linux", "drm",      "sound",  "rdma"};
  const llvm::json::Object report = folder.abiparity(command + Words{"--format", "json"}).json();
  std::int64_t errors = 0;
  std::int64_t warnings = 0;
  for (const llvm::json::Object& finding : objects(report, "findings")) {
    errors += string(finding, "severity") == "error";
    warnings += string(finding, "severity") == "warning";
  }
  ASSERT_GT(errors, 100);

  const llvm::json::Object seen =
      probe(page_of(command), "words=PERF_EVENT_IOC_&rule=&scope=i386:x86_64");
  EXPECT_EQ(seen.getInteger("shown"), errors + warnings);
  EXPECT_EQ(seen.getInteger("firstGroupUnticked"), warnings);
  EXPECT_EQ(seen.getInteger("words"), 4);
  EXPECT_EQ(seen.getBoolean("overflows"), false);
  EXPECT_EQ(seen.getInteger("foreignElements"), 0);
}

}  // namespace
}  // namespace abiparity::test
