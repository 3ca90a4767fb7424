// The audit held against execution: GCC compiles generated drivers as plain programs, and both
// handlers are run on random inputs.

#include <llvm/ADT/StringExtras.h>

#include "audit/kernels.hpp"
#include "audit/random_driver.hpp"
#include "audit/tiny_kernel.hpp"

namespace abiparity::test {
namespace {

constexpr int ioctls_a_driver = 100;

void hold_against_execution(unsigned first_seed, unsigned drivers) {
  if (!has_program("i686-linux-gnu-gcc")) GTEST_SKIP() << "i686-linux-gnu-gcc is not installed";
  std::map<std::string, int> counts;
  for (unsigned seed = first_seed; seed < first_seed + drivers; ++seed) {
    const Workspace folder;
    write_tiny_kernel(folder);
    const RandomDriver made = random_driver(seed, ioctls_a_driver);
    folder.write("m/api.h", made.api);
    folder.write("m/driver.c", made.driver);
    folder.write("cases.h", made.cases);
    const Words flags{"-w",  "-fwrapv",          "-I.",
                      "-Im", "-Ikernel/include", audit_data("both_callers.c")};
    for (const Words& command :
         {Words{"i686-linux-gnu-gcc", "-fsyntax-only"}, Words{"gcc", "-no-pie", "-o", "both"}}) {
      const Outcome compiled = folder.run(command + flags);
      ASSERT_EQ(compiled.status, 0) << compiled.err;
    }
    const Outcome truths = folder.run({folder.path("both")});
    const Outcome audited = folder.abiparity(
        {"audit", "--kernel", "kernel", "--no-fixes", "--format", "json", "m/driver.c"});
    std::map<std::string, llvm::json::Object> calls;
    for (const llvm::json::Object& call : objects(audited.json(), "ioctls"))
      calls[string(call, "name")] = call;
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(truths.out).trim(), '\n')) {
      const auto [name, truth] = line.split(' ');
      const llvm::json::Object& call = calls[name.str()];
      const std::string verdict = call.empty() ? "missing" : string(call, "verdict");
      ++counts[verdict == "unknown" ? verdict : truth.str()];
      if (verdict == "unknown") std::cout << "seed " << seed << ": " << string(call, "why") << "\n";
      if (verdict == "unknown" || truth == "untried") continue;
      const bool is_broken = verdict == "rejected" || verdict == "misread";
      EXPECT_TRUE(verdict != "missing" && is_broken == (truth == "broken") &&
                  is_broken == (call.get("witness") != nullptr))
          << "seed " << seed << ": " << line.str() << ", but " << verdict << ": "
          << llvm::formatv("{0}", llvm::json::Value(llvm::json::Object(call))).str();
    }
  }
  const int total = static_cast<int>(drivers) * ioctls_a_driver;
  std::cout << total << " ioctls: " << counts["works"] << " work, " << counts["broken"]
            << " are broken, " << counts["unknown"] << " unknown\n";
  EXPECT_LT(counts["unknown"] * 100, total);
  EXPECT_GT(counts["works"] * 4, total);
  EXPECT_GT(counts["broken"] * 4, total);
}

TEST(SlowDifferential, TwoHundredGeneratedIoctls) { hold_against_execution(1, 2); }

TEST(RareDifferential, TwoThousandGeneratedIoctls) { hold_against_execution(100, 20); }

}  // namespace
}  // namespace abiparity::test
