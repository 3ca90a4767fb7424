#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

const std::string original = R"(#include <linux/types.h>
struct span { long start; __u16 width; };
struct job { __u32 id; void *data; long delta; __u64 total; struct span spans[2]; __u8 mode : 2, on : 1; };
)";
const std::string twin = R"(
struct compat_span { __s32 start; __u16 width; };
struct __attribute__((packed, aligned(4))) compat_job {
  __u32 id; __u32 data; __s32 delta; __u64 total; struct compat_span spans[2]; __u8 mode : 2, on : 1;
};
)";
const std::string claim =
    "{record: struct compat_job, abi: x86_64, equals: struct job, equals-abi: i386";

std::string replaced(std::string whole, const std::string& part, const std::string& by) {
  return whole.replace(whole.find(part), part.size(), by);
}

class Twins : public testing::Test, public Workspace {
 protected:
  Outcome check(const std::string& copy, const std::string& entry) const {
    write("api.h", original + copy);
    write(".abiparity.yaml",
          "schema: 1\nheaders: [api.h]\nrules: {member-width: off, member-alignment: off, "
          "tail-padding: off}\ntwins:\n- " +
              entry + "\n");
    return abiparity({"check", "--format", "json"});
  }

  /// "RULE MEMBER" of each error, and the pairs that it holds on.
  static Words errors(const Outcome& outcome) {
    Words found;
    for (const llvm::json::Object& finding : objects(outcome.json(), "findings")) {
      if (string(finding, "severity") != "error") continue;
      found.push_back(string(finding, "rule") + " " + string(finding, "member"));
      for (const std::string& pair : strings(finding, "pairs")) found.back() += " " + pair;
    }
    EXPECT_EQ(outcome.status, found.empty() ? 0 : 1) << outcome.err;
    return found;
  }
};

TEST_F(Twins, ARightTwinPasses) { EXPECT_EQ(errors(check(twin, claim + "}")), Words{}); }

TEST_F(Twins, OnePlantedMistakeFailsAndNamesTheMember) {
  const std::array<std::string, 3> mistakes[] = {
      {"__u32 data", "__u64 data", "data"},
      {"__s32 delta", "__u32 delta", "delta"},
      {"__u32 data", "__s32 data", "data"},
      {"__u32 id", "float id", "id"},
      {"packed, ", "", "total"},
      {"__u32 id; __u32 data", "__u32 data; __u32 id", "data"},
      {"__s32 delta", "__s32 unused", "delta"},
      {"__u16 width", "__u32 width", "spans.width"},
      {"spans[2]", "spans[3]", "spans"},
      {"mode : 2", "mode : 3", "mode"},
      {"on : 1;", "on : 1; __u8 extra;", "extra"},
      {"on : 1;", "on : 1; __u32 pad;", ""}};
  for (const auto& [right, wrong, member] : mistakes) {
    EXPECT_EQ(errors(check(replaced(twin, right, wrong), claim + "}")),
              Words{"twin-mismatch " + member + " i386:x86_64"})
        << wrong;
  }
}

TEST_F(Twins, UserAndKernelStandForEachPair) {
  EXPECT_EQ(
      errors(check(twin, replaced(replaced(claim, "x86_64", "kernel"), "i386", "user") + "}")),
      Words{"twin-mismatch total arm:aarch64 ppc:ppc64"});
}

TEST_F(Twins, MembersMayHaveOtherNames) {
  const std::string renamed = replaced(twin, "__u32 data", "__u32 data32");
  EXPECT_EQ(errors(check(renamed, claim + "}")).size(), 1U);
  EXPECT_EQ(errors(check(renamed, claim + ", members: {data32: data}}")), Words{});
  EXPECT_EQ(errors(check(twin, claim + ", members: {data32: data}}")),
            Words{"twin-mismatch data32 i386:x86_64"});
}

TEST_F(Twins, PaddingMayWaitForAMemberOfALaterVersion) {
  const std::string copy = "struct copy { int id; int reserved; };\n";
  const std::string entry =
      "{record: struct copy, equals: struct task, members: {reserved: action}";
  const std::string older = copy + "struct task { int id; int pad; };\n";
  const std::string newer = copy + "struct task { int id; int action; };\n";
  EXPECT_EQ(errors(check(older, entry + ", may-be-longer: true}")), Words{});
  EXPECT_EQ(errors(check(newer, entry + ", may-be-longer: true}")), Words{});
  EXPECT_EQ(errors(check(older, entry + "}")).size(), 1U);
}

TEST_F(Twins, AClaimThatCannotBeCheckedFails) {
  for (const char* name : {"struct compat_job", "struct job"}) {
    EXPECT_EQ(errors(check(twin, replaced(claim, name, "struct gone") + "}")),
              Words{"unmatched-twin  i386:x86_64"});
  }
  EXPECT_EQ(errors(check(twin, replaced(claim, "i386", "mips") + "}")).size(), 1U);
  EXPECT_EQ(check(twin, claim + ", system-header: linux/gone.h}").status, 2);
  EXPECT_TRUE(contains(check(twin, "{record: a, equals: b, abi: i386}").err, "or neither"));
}

const Words every_abi = {"--pair",
                         "i386:x86_64,x32:x86_64,arm:aarch64,ppc:ppc64,i386:ppc64le,mips:mips64,"
                         "mipsn32:mips64,mipsel:mips64el,sparc:sparc64,riscv32:riscv64,s390:s390x"};

using SlowTwins = Twins;

TEST_F(SlowTwins, Pmu64sWireTypesAreTheKernelsOnEveryAbi) {
  const Outcome outcome =
      abiparity(Words{"check", "--spec", source_path("abi-specs/pmu64.yaml")} + every_abi);
  if (contains(outcome.out, "install lib")) GTEST_SKIP() << outcome.out;
  EXPECT_TRUE(succeeds(outcome));
}

TEST_F(SlowTwins, AMistakeInPmu64sWireTypesFails) {
  const std::string wire = "shim/include/pmu64/wire.hpp";
  write("abi-specs/pmu64.yaml", read(source_path("abi-specs/pmu64.yaml")));
  write(wire,
        replaced(read(source_path(wire)), "std::uint64_t data_head;\n  std::uint64_t data_tail;",
                 "std::uint64_t data_tail;\n  std::uint64_t data_head;"));
  EXPECT_EQ(errors(abiparity({"check", "--spec", "abi-specs/pmu64.yaml", "--pair", "i386:x86_64",
                              "--format", "json", wire})),
            Words{"twin-mismatch data_tail i386:x86_64"});
}

}  // namespace
}  // namespace abiparity::test
