// Does a library change under other flags, and what does a call reach?

#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

const std::string time64 = "-D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64";

struct Case {
  const char* name;
  std::string header;
  /// Those that are not compatible.
  Words changes;
  const char* file = "a.h";
};

Words unharmless(const Outcome& outcome) {
  Words lines = changes_in(outcome);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("compatible"); });
  return lines;
}

const Case cases[] = {
    {"Nothing", "#include <stdio.h>\n#include <time.h>\nint put(FILE *, struct tm *);", {}},
    {"OnlyInlineCode",
     "#include <time.h>\nstatic inline time_t never(void) { return 0; }",
     {"review definition-changed never"}},
    {"ResultAndArgument",
     "#include <time.h>\ntime_t get(void);\nvoid set(const time_t *);\nint other(long);",
     {"breaking typedef-changed time_t -> get, set"}},
    {"TwoCauses",
     "#include <sys/types.h>\nint seek(off_t, time_t);\nextern off_t limit;",
     {"breaking typedef-changed off_t -> limit, seek", "breaking typedef-changed time_t -> seek"}},
    {"OwnTypedef",
     "#include <time.h>\ntypedef time_t stamp;\nstamp now(void);",
     {"breaking typedef-changed time_t -> now, stamp"}},
    {"Callback",
     "#include <time.h>\nint each(int (*visit)(void *, time_t *));",
     {"breaking typedef-changed time_t -> each"}},
    {"OwnRecordBehindTwoPointers",
     "#include <time.h>\nstruct in { time_t at; };\nstruct out { struct in *in; };\n"
     "int use(struct out **);",
     {"breaking member-resized struct in.at -> use"}},
    {"MemberPointsToTime",
     "#include <time.h>\nstruct out { time_t *at; };",
     {"breaking member-retyped struct out.at"}},
    {"Mangled",
     "#include <ctime>\nstruct Log { void set(std::time_t); };",
     {"breaking typedef-changed std::time_t -> Log::set(long long)"},
     "a.hpp"},
    {"TemplateArgument",
     "#include <ctime>\n#include <initializer_list>\nstd::initializer_list<time_t> all();",
     {"breaking typedef-changed time_t -> all()"},
     "a.hpp"},
    {"PureVirtualResult",
     "#include <ctime>\nstruct Clock { virtual time_t now() = 0; };",
     {"breaking typedef-changed time_t -> Clock, Clock::now()"},
     "a.hpp"},
};

class Time64 : public testing::TestWithParam<Case> {};

TEST_P(Time64, FindsEachCause) {
  const Workspace folder;
  folder.write(GetParam().file, GetParam().header + "\n");
  EXPECT_EQ(unharmless(drift_json(folder, {"--abi", "arm", "--time64", GetParam().file})),
            GetParam().changes);
}

INSTANTIATE_TEST_SUITE_P(Headers, Time64, testing::ValuesIn(cases),
                         [](const auto& row) { return row.param.name; });

class Flags : public testing::Test {
 protected:
  Workspace folder;
};

TEST_F(Flags, ARecordOfTheCLibraryIsReportedWhereTheLibraryUsesIt) {
  folder.write("a.h", "#include <sys/stat.h>\n\nint look(struct stat *);\n");
  const Outcome outcome = drift_json(folder, {"--abi", "arm", "--new-flags=" + time64, "a.h"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(string(outcome.json(), "verdict"), "breaking");
  const auto findings = objects(outcome.json(), "findings");
  ASSERT_FALSE(findings.empty());
  for (const llvm::json::Object& finding : findings) {
    EXPECT_EQ(string(finding, "file"), "a.h");
    EXPECT_EQ(finding.getInteger("line"), 3);
    EXPECT_TRUE(llvm::is_contained(strings(finding, "affects"), "look"));
  }
}

TEST_F(Flags, ARecordOfTheCLibraryCountsThoughItIsOnlyDeclared) {
  folder.write("a.h", "struct timeval;\nint wait_for(struct timeval *);\n");
  EXPECT_EQ(folder.abiparity({"drift", "--abi", "arm", "--time64", "a.h"}).status, 1);
}

TEST_F(Flags, EachReachesOneSide) {
  folder.write("a.h", "int get(WORD *);\n");
  const Words old_side{"drift", "--abi", "arm", "a.h", "--old-flags=-DWORD=int"};
  EXPECT_EQ(folder.abiparity(old_side + Words{"--new-flags=-DWORD=long"}).status, 0);
  EXPECT_EQ(folder.abiparity(old_side + Words{"--new-flags=-DWORD=short"}).status, 1);
  const Outcome lacking = folder.abiparity(old_side);
  EXPECT_EQ(lacking.status, 2);
  EXPECT_TRUE(contains(lacking.out, "on the new side"));
}

TEST_F(Flags, ThoseOfBothSidesAreRefusedWhereNothingCanDiffer) {
  folder.write("a.h", "int get(void);\n");
  const Outcome outcome = folder.abiparity({"drift", "--user-flags=-DX", "a.h", "./a.h"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "--new-flags"));
}

TEST_F(Flags, CheckComparesCallsOnAPairOfOneAbi) {
  folder.write("a.h",
               "#include <time.h>\nstruct visit { time_t at; };\nint add(struct visit *);\n"
               "int nap(const struct timespec *);\n#ifdef __KERNEL__\nint inner(void);\n#endif\n");
  const Outcome outcome =
      folder.abiparity({"check", "--pair", "arm:arm", "--user-flags=" + time64, "a.h"});
  EXPECT_EQ(outcome.status, 1);
  for (const char* part : {"add", "nap", "struct timespec", "arm (user)"})
    EXPECT_TRUE(contains(outcome.out, part));
  EXPECT_EQ(
      folder.abiparity({"check", "--pair", "x86_64:x86_64", "--kernel-flags=-D__KERNEL__", "a.h"})
          .status,
      0);
}

TEST_F(Flags, GrowthBreaksOnlyWhatAProgramAllocates) {
  const auto verdict = [&](const std::string& use) {
    folder.write("old.h", "struct s { int a; };\n" + use);
    folder.write("new.h", "struct s { int a, b; };\n" + use);
    return string(drift_json(folder, {"--abi", "arm", "old.h", "new.h"}).json(), "verdict");
  };
  EXPECT_EQ(verdict(""), "review");
  EXPECT_EQ(verdict("const struct s *get(void);\n"), "review");
  EXPECT_EQ(verdict("void each(void (*)(const struct s *));\n"), "review");
  EXPECT_EQ(verdict("void init(struct s *);\n"), "breaking");
  EXPECT_EQ(verdict("struct s get(void);\n"), "breaking");
  EXPECT_EQ(verdict("extern struct s state;\n"), "breaking");
  EXPECT_EQ(verdict("struct all { struct s last; };\nvoid init(struct all *);\n"), "breaking");
}

TEST_F(Flags, ABaselineHoldsWhenAnotherFunctionUsesItsRecord) {
  folder.write("old.h", old_pair + "int one(struct pair *);\nint two(void *);\n");
  folder.write("new.h", new_pair + "int one(struct pair *);\nint two(void *);\n");
  const Words command{"drift", "--abi", "arm", "old.h", "new.h"};
  folder.abiparity(command + Words{"--write-baseline", "known.json"});
  folder.write("old.h", old_pair + "int one(struct pair *);\nint two(struct pair *);\n");
  folder.write("new.h", new_pair + "int one(struct pair *);\nint two(struct pair *);\n");
  EXPECT_EQ(folder.abiparity(command + Words{"--baseline", "known.json"}).status, 0);
}

}  // namespace
}  // namespace abiparity::test
