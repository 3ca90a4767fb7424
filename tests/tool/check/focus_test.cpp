// --crossing and --record.

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

class Focus : public testing::Test, public Workspace {
 protected:
  Focus() {
    write("a.h",
          "struct cache { long hits; };\nstruct held { long n; };\nstruct far { long n; };\n"
          "struct request { struct held h; struct far *next; };\nstruct state { struct held h; };\n"
          "#define MASK (~0UL)\n#define SEND _IOW(1, 2, struct request)\n");
  }

  Outcome run_check(const Words& options) const {
    return check_json(*this, Words{"--pair", "arm:aarch64", "a.h"} + options);
  }

  const std::string cache = "error member-width struct cache.hits arm";
};

TEST_F(Focus, CrossingFollowsMembersAndPointers) {
  const Outcome outcome = run_check({"--crossing"});
  EXPECT_EQ(findings_in(outcome),
            (Words{"error member-width struct held.n arm -> struct request, SEND",
                   "error member-width struct far.n arm",
                   "error member-width struct request.next arm -> SEND"}));
  EXPECT_EQ(outcome.json().getInteger("left_out"), 2);
}

TEST_F(Focus, RecordTakesWhatItHolds) {
  EXPECT_EQ(findings_in(run_check({"--record", "sta*"})),
            Words{"error member-width struct held.n arm -> struct state"});
  EXPECT_EQ(findings_in(run_check({"--record", "struct cache"})), Words{cache});
}

TEST_F(Focus, ARoleMakesARecordCross) {
  write(".abiparity.yaml",
        "schema: 1\ncrossing: true\nroles:\n- {record: struct cache, counter: [hits]}\n");
  EXPECT_TRUE(llvm::is_contained(findings_in(run_check({})), cache));
}

TEST_F(Focus, OnNothingIsNoPass) {
  EXPECT_TRUE(contains(run_check({"--record", "cachet"}).err, "no record matches 'cachet'"));
  write("a.h", "struct cache { long hits; };\n");
  EXPECT_EQ(run_check({"--crossing"}).status, 2);
}

TEST_F(Focus, CallsNoBaselineEntryStale) {
  EXPECT_EQ(run_check({"--write-baseline", "base.json"}).status, 0);
  EXPECT_EQ(findings_in(run_check({"--crossing", "--baseline", "base.json"}), /*with_notes=*/true),
            Words{});
}

}  // namespace
}  // namespace abiparity::test
