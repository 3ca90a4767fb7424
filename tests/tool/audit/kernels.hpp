// What the tests of the kernel audit share: Debian's kernels, and ways to read a report.

#pragma once

#include <map>

#include "support/workspace.hpp"

namespace abiparity::test {

/// `part` is "headers" or "image", and `series` is "default", "newest" or one of Debian's other
/// architectures.
inline Outcome fetch_kernel(const std::string& part, const std::string& series) {
  return Workspace().run({source_path("tests/tool/audit/fetch-kernel"), part, series});
}

class NeedsDebianKernel : public testing::Test {
  void SetUp() override {
    const Outcome fetched = fetch_kernel("headers", "default");
    if (fetched.status == 77) GTEST_SKIP() << fetched.err;
  }
};

inline std::string debian_kernel(const std::string& part = "headers",
                                 const std::string& series = "default") {
  const Outcome fetched = fetch_kernel(part, series);
  EXPECT_EQ(fetched.status, 0) << fetched.err;
  return llvm::StringRef(fetched.out).trim().str();
}

inline std::string audit_data(const std::string& name) {
  return source_path("tests/tool/audit/data/" + name);
}

inline Outcome audit(const Workspace& folder, const Words& arguments) {
  return folder.abiparity(Words{"audit", "--kernel", debian_kernel()} + arguments);
}

inline std::vector<llvm::json::Object> all_calls(const Outcome& outcome) {
  std::vector<llvm::json::Object> calls = objects(outcome.json(), "calls");
  llvm::append_range(calls, objects(outcome.json(), "ioctls"));
  return calls;
}

using Verdicts = std::map<std::string, std::string>;

inline Verdicts verdicts_on(const std::string& pair, const Outcome& outcome) {
  Verdicts verdicts;
  for (const llvm::json::Object& call : all_calls(outcome)) {
    if (string(call, "pair") == pair) verdicts[string(call, "name")] += string(call, "verdict");
  }
  return verdicts;
}

}  // namespace abiparity::test
