// The verdicts themselves, on drivers that state them and on those that were run on real kernels.

#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <set>

#include "audit/kernels.hpp"

namespace abiparity::test {
namespace {

/// The header has lines such as `#define NAME ... /* I386 X32 RULE */`.
void expect_stated_verdicts(const std::string& driver, const std::string& series,
                            const Verdicts& streams) {
  const Workspace folder;
  const Outcome outcome = folder.abiparity({"audit", "--kernel", debian_kernel("headers", series),
                                            "--format", "json", audit_data(driver)});
  Verdicts on_i386 = streams;
  Verdicts on_x32 = streams;
  Verdicts rules;
  const std::string header = folder.read(audit_data(driver + "/" + driver + ".h"));
  for (llvm::StringRef line : llvm::split(header, '\n')) {
    if (!line.consume_front("#define ")) continue;
    llvm::SmallVector<llvm::StringRef> stated;
    llvm::SplitString(line.split("/*").second, stated);
    const std::string name = line.split(' ').first.str();
    on_i386[name] = stated[0];
    on_x32[name] = stated[1];
    if (stated[2] != "-") rules[name] = stated[2];
  }
  if (series == "arm64") {
    // ARM aligns as x32 does, but its __kernel_long_t is a long, and its compat_u64 a __u64.
    for (const char* name : {"PLAIN_TIMED", "STAMP_TOO_LONG"}) {
      if (on_x32.contains(name)) on_x32[name] = on_i386[name];
    }
    EXPECT_EQ(verdicts_on("arm:aarch64", outcome), on_x32);
    return;
  }
  EXPECT_EQ(verdicts_on("i386:x86_64", outcome), on_i386);
  EXPECT_EQ(verdicts_on("x32:x86_64", outcome), on_x32);

  Verdicts found;
  for (const llvm::json::Object& finding : objects(outcome.json(), "findings")) {
    for (const std::string& name :
         strings(finding, "affects") + Words{string(finding, "subject")}) {
      if (on_i386.contains(name) && !streams.contains(name)) found[name] += string(finding, "rule");
    }
  }
  EXPECT_EQ(found, rules);
}

Verdicts as_a_guest_sees(Verdicts verdicts) {
  for (auto& [name, verdict] : verdicts) {
    if (verdict == "same" || verdict == "translated") verdict = "works";
  }
  return verdicts;
}

using SlowKernelVerdicts = NeedsDebianKernel;

TEST_F(SlowKernelVerdicts, EachShapeOfHandler) {
  expect_stated_verdicts("shapes", "default", {{"read", "misread"}, {"write", "same"}});
}

TEST_F(SlowKernelVerdicts, ConvertersThatAreAlmostRight) {
  expect_stated_verdicts("knots", "default", {});
}

TEST_F(SlowKernelVerdicts, PremisesHideNoFault) {
  expect_stated_verdicts("premises", "default", {});
}

TEST_F(SlowKernelVerdicts, DoubtsHideNoFault) { expect_stated_verdicts("doubts", "default", {}); }

TEST_F(SlowKernelVerdicts, WhatOnlyTheNativeCodeRefuses) {
  expect_stated_verdicts("refusals", "default", {});
}

TEST_F(SlowKernelVerdicts, AHintIsEnough) { expect_stated_verdicts("hints", "default", {}); }

TEST_F(SlowKernelVerdicts, WhatIsMeantShowsElsewhere) {
  expect_stated_verdicts("depot", "default", {});
}

TEST_F(SlowKernelVerdicts, RecordsByWayOfPlainBytes) {
  expect_stated_verdicts("packer", "default", {});
}

TEST_F(SlowKernelVerdicts, EachWayToTheWork) { expect_stated_verdicts("routes", "default", {}); }

TEST_F(SlowKernelVerdicts, BehindEachCore) {
  for (const char* series : {"default", "newest"}) expect_stated_verdicts("cores", series, {});
}

TEST_F(SlowKernelVerdicts, OnArm64) {
  expect_stated_verdicts("shapes", "arm64", {{"read", "misread"}, {"write", "same"}});
  for (const char* driver : {"knots", "routes", "cores"})
    expect_stated_verdicts(driver, "arm64", {});
}

TEST_F(SlowKernelVerdicts, AgreeWithRunningKernels) {
  const char* drivers = std::getenv("ABIPARITY_DRIVERS_DIR");
  if (!drivers) GTEST_SKIP() << "ABIPARITY_DRIVERS_DIR does not name a folder of drivers";
  const Workspace folder;
  int judged = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(drivers)) {
    const std::string home = std::filesystem::absolute(entry.path());
    if (!std::filesystem::exists(home + "/verdicts.json")) continue;
    Verdicts seen;
    for (const auto& [name, verdict] :
         Outcome{.out = folder.read(home + "/verdicts.json")}.json()) {
      seen[name.str()] = *verdict.getAsString();
    }
    const Outcome outcome =
        audit(folder, {"--pair", "i386:x86_64", "--format", "json", "--no-fixes", home});
    EXPECT_EQ(as_a_guest_sees(verdicts_on("i386:x86_64", outcome)), as_a_guest_sees(seen)) << home;
    ++judged;
  }
  EXPECT_GT(judged, 0);
}

/// An `unknown` is not wrong, but there may be few.
TEST(RareLinuxVerdicts, NoKnownCallOfLinuxIsJudgedWrongly) {
  const char* drivers = std::getenv("ABIPARITY_DRIVERS_DIR");
  if (!drivers) GTEST_SKIP() << "ABIPARITY_DRIVERS_DIR does not name a folder of drivers";
  const Workspace folder;
  const Outcome prepared = folder.run({source_path("scripts/prepare-linux")});
  if (prepared.status == 77) GTEST_SKIP() << prepared.err;
  ASSERT_EQ(prepared.status, 0) << prepared.err;
  const std::string build = llvm::StringRef(prepared.out).trim().str();
  const auto rows = objects(
      Outcome{.out = R"({"rows": )" + folder.read(std::string(drivers) + "/linux-6.12.json") + "}"}
          .json(),
      "rows");
  std::set<std::string> files;
  for (const llvm::json::Object& row : rows) files.insert(build + "/source/" + string(row, "file"));
  const Outcome outcome = folder.abiparity(
      Words{"audit", "--kernel", build, "--pair", "i386:x86_64", "--no-fixes", "--format", "json"} +
      Words(files.begin(), files.end()));
  const auto calls = objects(outcome.json(), "ioctls");
  std::size_t unknown = 0;
  for (const llvm::json::Object& row : rows) {
    const auto call = llvm::find_if(calls, [&](const llvm::json::Object& it) {
      return string(it, "name") == string(row, "ioctl") &&
             string(it, "driver") == string(row, "file");
    });
    ASSERT_NE(call, calls.end()) << string(row, "ioctl");
    if (string(*call, "verdict") == "unknown") {
      ++unknown;
    } else if (string(row, "ioctl") == "FBIOGET_FSCREENINFO") {
      // The row has it working, but the compat twin lacks this member, as the next test shows.
      EXPECT_TRUE(contains(string(*call, "why"), "'capabilities'")) << string(*call, "why");
    } else {
      EXPECT_EQ(as_a_guest_sees({{"", string(*call, "verdict")}}),
                as_a_guest_sees({{"", string(row, "verdict")}}))
          << string(*call, "why");
    }
  }
  EXPECT_LE(unknown * 10, rows.size());
}

using RareGuestVerdicts = NeedsDebianKernel;

// The audit calls both `misread`, although they work with most drivers.
TEST_F(RareGuestVerdicts, TwoCoresOfLinuxAnswerA32BitProgramOtherwise) {
  const Workspace folder;
  folder.write("Kbuild", "obj-m := corners.o\n");
  for (const std::string name : {"corners.c", "ask.c"})
    folder.write(name, folder.read(audit_data("corners/" + name)));
  const Outcome built =
      folder.run({"bash", "-ec",
                  R"sh(make -s -C "$1" M="$PWD" CONFIG_DEBUG_INFO_BTF_MODULES= modules
            gcc -static -o wide ask.c && i686-linux-gnu-gcc -static -o narrow ask.c
            for name in soundcore snd; do xz -dcf "$(find "$2" -name "$name.ko*")" >$name.ko; done)sh",
                  "build", debian_kernel("headers", "newest"), debian_kernel("modules", "newest")});
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome asked = folder.run(
      {source_path("scripts/guest"), "--image", debian_kernel("image", "newest"), "--add",
       folder.path() + "=all", "amd64", "sh", "-c",
       "cd all; for name in soundcore snd corners; do insmod $name.ko; done; ./wide; ./narrow"});
  EXPECT_EQ(asked.out,
            "64-bit: access 0x1, capabilities 1\n32-bit: access 0x2000001, capabilities 0\n")
      << asked.err;
}

}  // namespace
}  // namespace abiparity::test
