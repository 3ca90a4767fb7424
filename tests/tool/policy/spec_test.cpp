#include "check/findings.hpp"
#include "support/error.hpp"

namespace abiparity::test {
namespace {

const std::string head = "schema: 1\nheaders: [a.h]\n";
const std::string two_pointers = "struct request {\n  void *in;\n  void *out;\n};\n";
const std::string in_finding = "error member-width struct request.in all";
const std::string out_finding = "error member-width struct request.out all";

class SpecTest : public testing::Test {
 protected:
  Outcome check(const std::string& header, const std::string& spec, const Words& arguments = {}) {
    folder.write("a.h", header);
    folder.write(".abiparity.yaml", spec);
    return check_json(folder, arguments);
  }

  Words findings(const std::string& header, const std::string& spec, const Words& arguments = {}) {
    return findings_in(check(header, spec, arguments));
  }

  Workspace folder;
};

using Specs = SpecTest;

TEST_F(Specs, AreFoundUpwardWithPathsRelativeToThem) {
  folder.write("include/types.h", "typedef WORD word;\n");
  folder.write("api/a.h", "#include <types.h>\nstruct a { word w; };\n");
  folder.write("api/private/b.h", "#error not for users\n");
  folder.write("src/deep/unused", "");
  folder.write(".abiparity.yaml",
               "schema: 1\nheaders: [api]\nflags: [-Iinclude, -DWORD=long]\n"
               "skip: ['private/*']\npairs: [armhf:arm64]\n");
  const Outcome outcome =
      folder.run({"env", "-C", "src/deep", ABIPARITY_PROGRAM, "check", "--format", "json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(findings_in(outcome), Words{"error member-width struct a.w arm"});
}

TEST_F(Specs, YieldToTheCommandLine) {
  const std::string spec = head + "pairs: [arm:aarch64]\n";
  EXPECT_EQ(check(tail_padded, spec).status, 0);
  EXPECT_EQ(findings(tail_padded, spec, {"--pair", "i386:x86_64"}), Words{tail_finding});
  EXPECT_EQ(findings(tail_padded, spec, {"--no-spec", "a.h"}), Words{tail_finding});
  EXPECT_EQ(check(tail_padded, spec, {"--spec", ""}).status, 2);
}

TEST_F(Specs, SetLevels) {
  const Outcome demoted = check(tail_padded, head + "rules:\n  tail-padding: warning\n");
  EXPECT_EQ(demoted.status, 0);
  EXPECT_EQ(findings_in(demoted), Words{"warning tail-padding struct meter i386"});
  EXPECT_EQ(findings(tail_padded, head + "rules: {tail-padding: off}\n"), Words{});
  EXPECT_EQ(findings(tail_padded, head + "rules:\nwaivers:\n"), Words{tail_finding});
}

TEST_F(Specs, ReadTheSameAsEditorsSaveThem) {
  const std::string spec = head + "rules:\n  tail-padding: warning\n";
  std::string windows = "\xEF\xBB\xBF";
  std::string utf16 = "\xFF\xFE";
  for (const char byte : spec) {
    windows += byte == '\n' ? "\r\n" : std::string(1, byte);
    utf16 += {byte, '\0'};
  }
  for (const std::string& saved : {windows, utf16, "---\n# caf\xE9\n" + spec + "...\n"}) {
    EXPECT_EQ(findings(tail_padded, saved), Words{"warning tail-padding struct meter i386"});
  }
}

TEST_F(Specs, NameTheCauseAndLineOfAMistake) {
  const std::string waiver = head + "waivers:\n  - rule: tail-padding\n    subject: struct a\n";
  const std::pair<std::string, std::string> mistakes[] = {
      {head + "waviers: []\n", ":3:1: unknown key 'waviers'; did you mean 'waivers'?"},
      {waiver + "    reasn: x\n", ":6:5: unknown key 'reasn'; did you mean 'reason'?"},
      {waiver, ":4:5: a waiver needs a 'reason'"},
      {waiver + "    reason:\n", ":6:5: 'reason' has no value"},
      {waiver + "    reason: ~\n", ":6:13: the value is empty"},
      {waiver + "    reason: see: this\n", "quote a value that holds ': '"},
      {waiver + "    reason: x\n    abis: [i386]\n", "is narrowed by 'pairs'"},
      {waiver + "    member: *\n", ":6:13: a YAML alias"},
      {head + "waivers: [{rule: tail-paddin}]\n", "did you mean 'tail-padding'?"},
      {head + "rules:\n  tail-pading: off\n", ":4:3: unknown key 'tail-pading'; did you mean"},
      {head + "rules:\n  tail-padding: fatal\n", ":4:17: expected error, warning"},
      {head + "roles: [{record: struct a}]\n", "a role needs"},
      {head + "pairs: [i386:vax]\n", ":3:9: "},
      {head + "flags: [-DA -DB]\n", ":3:9: '-DA -DB' is several flags"},
      {head + "headers: [b.h]\n", ":3:1: duplicated mapping key"},
      {head + "strict:\u00a0true\n", "no-break space"},
      {head + "roles: [{record: struct\u00a0a}]\n", "no-break space"},
      {head + "---\nstrict: true\n", "a spec is one YAML document"},
      {head + "skip: " + std::string(100'000, '['), "levels deep"},
      {"schema: 1\nheaders: a.h\n", ":2:10: expected a list"},
      {"schema: 1\nheaders: [a.h, b", ":2:"},
      {"schema: 1\n", "has no 'headers'"},
      {"schema: 2\nnovelty: 1\n", "has schema 2, newer than"},
      {"headers: [a.h]\n", "must state its format"},
      {"# Nothing yet.\n", "the spec is empty"},
      {"", "the spec is empty"},
  };
  for (const auto& [spec, message] : mistakes) {
    const Outcome outcome = check(tail_padded, spec);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

using Waivers = SpecTest;

std::string waiving(const std::string& keys) {
  return head + "waivers:\n  - {reason: It has a compat handler., " + keys + "}\n";
}

TEST_F(Waivers, AcceptWhatTheyNameAndNoMore) {
  const std::string rule = "rule: member-width, ";
  const Outcome outcome =
      check(two_pointers, waiving(rule + "subject: struct request, member: in"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(findings_in(outcome), Words{out_finding});
  const auto suppressed = objects(outcome.json(), "suppressed");
  ASSERT_EQ(suppressed.size(), 1U);
  EXPECT_EQ(string(suppressed[0], "reason"), "It has a compat handler.");

  EXPECT_EQ(findings(two_pointers, waiving(rule + "subject: 'struct req*'")), Words{});
  EXPECT_EQ(findings(two_pointers + tail_padded, waiving(rule + "file: a.h")), Words{tail_finding});
}

TEST_F(Waivers, HoldOnTheirPairsAlone) {
  EXPECT_EQ(findings("struct a { long x; };",
                     waiving("rule: member-width, subject: struct a, pairs: [i686:amd64]")),
            Words{"error member-width struct a.x arm,ppc"});
}

TEST_F(Waivers, AreStaleOnlyInARunThatCouldHaveUsedThem) {
  const std::string spec = waiving("rule: tail-padding, subject: struct meter");
  const std::string mended = "struct meter { __u32 resets; };";
  const Words stale{"warning stale-waiver waiver at line 4 all"};
  EXPECT_EQ(findings(mended, spec), stale);
  EXPECT_EQ(findings(mended, spec, {"a.h"}), stale);
  EXPECT_EQ(check(mended, spec + "rules: {stale-waiver: error}\n").status, 1);

  folder.write("b.h", "struct b { int x; };");
  EXPECT_EQ(findings(tail_padded, spec, {"b.h"}), Words{});
  EXPECT_EQ(findings(tail_padded, spec, {"--pair", "arm:aarch64"}), Words{});
  EXPECT_EQ(findings("#error broken\n", spec), Words{"unchecked a.h"});
  EXPECT_EQ(findings(mended, waiving("rule: implicit-padding, subject: struct meter")), Words{});
}

TEST_F(Waivers, ThatMissPointToTheNearestFinding) {
  const std::string header = tail_padded + "#define READ _IOR(1, 1, struct meter)\n";
  for (const char* keys :
       {"rule: tail-padding, subject: meter", "rule: ioctl-number, subject: READ"}) {
    EXPECT_TRUE(contains(check(header, waiving(keys)).out,
                         "has the rule tail-padding and the subject 'struct meter'"));
  }
}

TEST_F(Waivers, TakeAReasonOfSeveralLines) {
  const std::string spec =
      head + "waivers:\n- rule: tail-padding\n  file: a.h\n  reason: |\n    Too\n    old.\n";
  EXPECT_TRUE(contains(check(tail_padded, spec).out, "\"Too old.\""));
}

TEST_F(Waivers, ServeDriftToo) {
  folder.write("old/a.h", "#define MAGIC 4\n#define OTHER 1\n");
  folder.write("new/a.h", "#define MAGIC 8\n#define OTHER 1\n");
  folder.write("s.yaml", waiving("rule: value-changed, subject: MAGIC"));
  EXPECT_EQ(folder.abiparity({"drift", "old", "new"}).status, 1);
  EXPECT_EQ(folder.abiparity({"drift", "--spec", "s.yaml", "old", "new"}).status, 0);
  folder.write("new/a.h", "#define MAGIC 8\n#define OTHER 2\n");
  EXPECT_EQ(folder.abiparity({"drift", "--spec", "s.yaml", "old", "new"}).status, 1);
}

using Comments = SpecTest;

TEST_F(Comments, WaiveTheFindingOnOrBelowTheirLine) {
  for (const char* member : {
           "void *in; /* abiparity: waive member-width: translated */\n",
           "void *in; // abiparity: waive member-width: translated\r\n",
           "/*\n * Input.\n * abiparity: waive member-width: it is\n * translated\n */\nvoid "
           "*in;\n",
       }) {
    EXPECT_EQ(findings(std::string("struct request {\n") + member + "void *out;\n};\n", head),
              Words{out_finding})
        << member;
  }
  EXPECT_EQ(findings("// abiparity: waive tail-padding: never in an array\n" + tail_padded, head),
            Words{});
  EXPECT_EQ(
      findings("#define GET _IOR(1, 1, char *) /* abiparity: waive ioctl-pointer: old */\n", head),
      Words{});
}

TEST_F(Comments, ThatWaiveNothingAreReported) {
  const std::pair<std::string, std::string> comments[] = {
      {"waive member-width", "a waiver needs a reason"},
      {"waive member-widht: old", "did you mean 'member-width'?"},
      {"ignore", "it must read"},
      {"waive member-width: both", "it fits several"},
      {"waive tail-padding: old", "matches no finding"},
  };
  for (const auto& [words, message] : comments) {
    const Outcome outcome = check(text("// abiparity: {0}\n{1}", words, two_pointers), head);
    EXPECT_TRUE(contains(outcome.out, message));
    EXPECT_TRUE(llvm::is_contained(findings_in(outcome), in_finding)) << words;
  }
}

TEST_F(Comments, AcceptNoSecondFaultOnTheirLine) {
  EXPECT_EQ(check("struct s {\nlong a, b; // abiparity: waive member-width: old\n};", head).status,
            1);
}

TEST_F(Comments, InAStringAreNoWaivers) {
  EXPECT_EQ(findings("#define S \"/* abiparity: waive tail-padding: no */\"\n" + tail_padded, head),
            Words{tail_finding});
}

using Roles = SpecTest;

std::string with_role(const std::string& role) {
  return head + "roles:\n  - {record: struct s, " + role + ": [x]}\n";
}

TEST_F(Roles, CatchNarrowMembersOnWhichBothSidesAgree) {
  const Words narrow{"error role-width struct s.x all"};
  EXPECT_EQ(findings("struct s { __u32 x; };", head), Words{});
  for (const char* role : {"address", "counter", "bitmask"}) {
    EXPECT_EQ(findings("struct s { __u32 x; };", with_role(role)), narrow) << role;
    EXPECT_EQ(findings("struct s { __aligned_u64 x[2]; };", with_role(role)), Words{}) << role;
  }
  for (const char* member :
       {"__u32 x[2]", "__u64 x : 48, y : 16", "double x", "struct { __u32 low, high; } x"}) {
    EXPECT_EQ(findings(std::string("struct s { ") + member + "; };", with_role("bitmask")), narrow)
        << member;
  }
}

TEST_F(Roles, WantCountersAligned) {
  EXPECT_EQ(
      findings("struct s { __u32 a; __u64 x; } __attribute__((packed));", with_role("counter")),
      Words{"error role-alignment struct s.x all"});
  EXPECT_EQ(findings("struct s { __u64 x; };", with_role("counter")),
            Words{"warning role-alignment struct s.x i386"});
  EXPECT_EQ(findings("struct s { __u64 x; };", with_role("address")), Words{});
}

TEST_F(Roles, SurviveNoRenameUnnoticed) {
  const Words unmatched{"error unmatched-role struct s.x all"};
  EXPECT_EQ(findings("struct s { __u32 y; };", with_role("address")), unmatched);
  EXPECT_EQ(findings("struct t { __u32 x; };", with_role("address")), unmatched);
  EXPECT_EQ(findings("struct t { __u32 x; };", with_role("address"), {"a.h"}), Words{});
}

std::string shipped(const std::string& name) { return source_path("abi-specs/" + name + ".yaml"); }

TEST(ShippedSpecs, PerfEventWaivesItsFourTranslatedIoctls) {
  const Outcome outcome = check_json(Workspace(), {"--spec", shipped("perf_event")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(findings_in(outcome), Words{});
  Words waived;
  for (const auto& entry : objects(outcome.json(), "suppressed")) {
    waived.push_back(string(entry, "subject"));
  }
  EXPECT_EQ(waived, (Words{"PERF_EVENT_IOC_SET_FILTER", "PERF_EVENT_IOC_ID",
                           "PERF_EVENT_IOC_QUERY_BPF", "PERF_EVENT_IOC_MODIFY_ATTRIBUTES"}));
}

TEST(ShippedSpecs, Perfmon2PassesOnlyWithItsCure) {
  const Workspace folder;
  const Words spec{"--spec", shipped("perfmon2")};
  EXPECT_EQ(findings_in(check_json(folder, spec)), Words{});
  const Words before =
      findings_in(check_json(folder, spec + Words{source_path("abi-specs/perfmon2/before.h")}));
  for (const char* expected : {"error role-width struct pfm_smpl_entry.ip all",
                               "error word-order struct pfarg_pmd.reg_smpl_pmds ppc"}) {
    EXPECT_TRUE(contains(llvm::join(before, "\n"), expected));
  }
}

TEST(ShippedSpecs, Pmu64IsCleanUnderStrict) {
  const Outcome outcome = check_json(Workspace(), {"--strict", "--spec", shipped("pmu64")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(findings_in(outcome, /*with_notes=*/true), Words{});
  EXPECT_EQ(outcome.json().getInteger("headers"), 2);
  EXPECT_TRUE(objects(outcome.json(), "suppressed").empty());
}

TEST(ShippedSpecs, MatchTheirSnapshots) {
  for (const std::string name : {"perf_event", "perfmon2", "pmu64"}) {
    // The installed kernel headers may be newer, and so hold more.
    const char* failing = name == "perf_event" ? "review" : "compatible";
    const std::string snapshot = source_path("abi-specs/snapshots/" + name + ".json");
    const Outcome outcome =
        Workspace().abiparity({"drift", "--spec", shipped(name), "--fail-on", failing, snapshot});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err
                                 << "If that is meant: abiparity dump --spec " << shipped(name)
                                 << " -o " << snapshot;
  }
}

}  // namespace
}  // namespace abiparity::test
