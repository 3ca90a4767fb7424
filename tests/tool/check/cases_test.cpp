// Cases that others wrote and measured with GCC: folders with case.json, bad.h and good.h.

#include <filesystem>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

Words named_by_errors(const Outcome& outcome) {
  Words names;
  for (const llvm::json::Object& finding : objects(outcome.json(), "findings")) {
    if (string(finding, "severity") != "error") continue;
    names = names + Words{string(finding, "subject")} + strings(finding, "affects");
  }
  return names;
}

TEST(SlowOutsideCases, GetTheirAnswers) {
  const char* cases = std::getenv("ABIPARITY_CASES_DIR");
  if (!cases) GTEST_SKIP() << "ABIPARITY_CASES_DIR does not name a folder of cases";
  const Workspace folder;
  int judged = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases)) {
    const std::string home = std::filesystem::absolute(entry.path());
    if (!std::filesystem::exists(home + "/bad.h")) continue;
    const llvm::json::Object answer = Outcome{.out = folder.read(home + "/case.json")}.json();
    const Words flags = Words{"--"} + strings(answer, "flags");
    for (const auto& [pair, differs] : *answer.getObject("differs")) {
      SCOPED_TRACE(home + " " + pair.str());
      const Words options{"--pair", pair.str()};
      const Outcome bad = check_json(folder, options + Words{home + "/bad.h"} + flags);
      EXPECT_EQ(bad.status, *differs.getAsBoolean() ? 1 : 0);
      if (*differs.getAsBoolean()) {
        for (const auto& name :
             Words{string(answer, "subject")} + strings(answer, "also_affected")) {
          EXPECT_TRUE(llvm::is_contained(named_by_errors(bad), name)) << name;
        }
      }
      EXPECT_EQ(findings_in(check_json(folder, options + Words{home + "/good.h"} + flags)),
                Words{});
      ++judged;
    }
  }
  EXPECT_GT(judged, 0);
}

}  // namespace
}  // namespace abiparity::test
