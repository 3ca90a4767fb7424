// Applies the edits that `mirror` offers, and has the copy's own compiler judge them.

#include <random>

#include "mirror/mirroring.hpp"

namespace abiparity::test {
namespace {

class Cures : public testing::Test {
 protected:
  /// Whether there were edits. The compiler must write `copy.o`.
  bool mend(const std::string& name, std::string source, const Words& compile) {
    folder.write(name, source);
    EXPECT_TRUE(succeeds(folder.run(compile))) << source;
    const llvm::json::Object log =
        folder.abiparity({"mirror", "--format", "sarif", "copy.o", "kernel.h"}).json();
    for (const llvm::json::Object& result : objects(objects(log, "runs").at(0), "results")) {
      for (const llvm::json::Object& fix : objects(result, "fixes")) {
        const auto edits = objects(objects(fix, "artifactChanges").at(0), "replacements");
        for (const llvm::json::Object& edit : llvm::reverse(edits)) {
          const llvm::json::Object& region = *edit.getObject("deletedRegion");
          source.replace(*region.getInteger("byteOffset"), *region.getInteger("byteLength"),
                         string(*edit.getObject("insertedContent"), "text"));
        }
        folder.write(name, source);
        EXPECT_TRUE(succeeds(folder.run(compile))) << source;
        EXPECT_EQ(mirror_findings(mirror_json(folder, {"copy.o", "kernel.h"})), Words{}) << source;
        return true;
      }
    }
    return false;
  }

  void SetUp() override {
    folder.write(
        "kernel.h",
        "#include <linux/types.h>\nstruct hit { __u32 pid; __aligned_u64 ip; __u16 cpu; };\n");
  }

  Workspace folder;
};

TEST_F(Cures, MendRandomCopiesInC) {
  REQUIRE_PROGRAMS(Words{"i686-linux-gnu-gcc"});
  const char* fixed[] = {"__u8", "__u16", "__u32", "__aligned_u64"};
  const char* copied[] = {"unsigned char", "unsigned short", "unsigned long", "unsigned long long"};
  std::mt19937 random(26);
  int mended = 0;
  for (int turn = 0; turn < 20; ++turn) {
    std::string original = "#include <linux/types.h>\nstruct hit {\n";
    std::string copy = "struct hit {\r\n";
    for (const char* name : {"pid", "ip", "cpu", "flags"}) {
      const unsigned width = random() % 4;
      original += llvm::formatv("{0} {1};\n", fixed[width], name);
      copy += llvm::formatv("\t{0} {1}; /* so */\r\n",
                            copied[random() % 4 == 0 ? random() % 4 : width], name);
    }
    folder.write("kernel.h", original + "};\n");
    mended += mend("copy.c", copy + "} in_use;\r\n", {"i686-linux-gnu-gcc", "-g", "-c", "copy.c"});
  }
  EXPECT_GE(mended, 10);
}

TEST_F(Cures, AreNotOfferedWhereTheOriginalDiffersByAbi) {
  REQUIRE_PROGRAMS(Words{"i686-linux-gnu-gcc"});
  folder.write("kernel.h", "struct hit { long ip; };\n");
  EXPECT_FALSE(mend("copy.c", "struct hit {\n  long ip;\n} in_use;\n",
                    {"i686-linux-gnu-gcc", "-g", "-c", "copy.c"}));
}

using SlowCures = Cures;

TEST_F(SlowCures, MendACopyInGo) {
  REQUIRE_PROGRAMS(Words{"go"});
  EXPECT_TRUE(mend(
      "main.go",
      "package main\n\ntype Hit struct {\n\tPid uint32 `json:\"pid\"`\n\tIp  uintptr // where\n"
      "\tCpu uint16\n}\n\nvar hit *Hit\n\nfunc main() { println(&hit) }\n",
      {"env", "GOARCH=arm", "go", "build", "-o", "copy.o", "main.go"}));
}

TEST_F(SlowCures, MendACopyInRust) {
  REQUIRE_PROGRAMS(Words{"rustc"});
  EXPECT_TRUE(mend("copy.rs",
                   "pub struct Hit {\n    pub pid: u32,\n    pub ip: u32,\n    pub cpu: u16,\n}\n"
                   "#[no_mangle]\npub fn first(hit: &Hit) -> u32 { hit.pid }\n",
                   {"rustc", "-g", "--crate-type", "lib", "--emit", "obj", "copy.rs"}));
}

}  // namespace
}  // namespace abiparity::test
