// Runs `audit` on the files in data/, whose comments say what each line must give.

#include <llvm/ADT/StringExtras.h>

#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

Words expected_in(const std::string& source) {
  Words lines;
  int number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    const llvm::StringRef expectation = line.split("// => ").second;
    if (!expectation.empty()) lines.push_back(std::to_string(number) + ": " + expectation.str());
  }
  return lines;
}

Words found_in(const llvm::json::Object& report) {
  Words lines;
  for (const llvm::json::Object& finding : objects(report, "findings")) {
    Words users = strings(finding, "pairs");
    for (std::string& pair : users) pair.resize(pair.find(':'));
    lines.push_back(std::to_string(*finding.getInteger("line")) + ": " +
                    string(finding, "severity") + " " + string(finding, "rule") +
                    (users.size() == 3 ? "" : " on " + llvm::join(users, ",")));
  }
  return lines;
}

class Programs : public testing::TestWithParam<std::string> {};

TEST_P(Programs, HaveTheFindingsThatTheirCommentsName) {
  const Workspace folder;
  const std::string path = source_path("tests/tool/program_audit/data/" + GetParam());
  const Outcome outcome = folder.abiparity({"audit", "--format", "json", "--no-fixes", path});
  EXPECT_EQ(outcome.status, 1) << outcome.err << outcome.out.substr(outcome.out.rfind("unchecked"));
  EXPECT_EQ(llvm::join(found_in(outcome.json()), "\n"),
            llvm::join(expected_in(folder.read(path)), "\n"));
}

INSTANTIATE_TEST_SUITE_P(Audited, Programs,
                         testing::Values("narrowing.c", "widening.c", "loads.c", "system_calls.c",
                                         "classes.cpp", "containers.cpp"),
                         [](const auto& info) {
                           return info.param.substr(0, info.param.find('.'));
                         });

}  // namespace
}  // namespace abiparity::test
