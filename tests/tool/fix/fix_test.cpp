#include <filesystem>

#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

namespace fs = std::filesystem;

const std::string kernel_types = "#include <linux/types.h>\n#include <linux/ioctl.h>\n";
const std::string short_tail = kernel_types +
                               "struct tank {\n\t__u64 level;\n\t__u32 valve;\n};\n" +
                               "#define TANK_READ _IOR('t', 1, struct tank)\n";

class Fix : public testing::Test, public Workspace {
 protected:
  /// The header after `fix --write`, which must leave nothing for `check` or a second run.
  std::string mended(const std::string& header, const Words& options = {}) const {
    write("api.h", header);
    EXPECT_TRUE(succeeds(abiparity(Words{"fix", "--write", "api.h"} + options)));
    EXPECT_TRUE(succeeds(abiparity({"check", "--fail-on", "warning", "api.h"})));
    const Outcome again = abiparity(Words{"fix", "api.h"} + options);
    EXPECT_EQ(again.out + again.err, "nothing to mend\n");
    return read("api.h");
  }

  /// Why `fix --write` leaves the header as it is.
  std::string reason_to_leave(const std::string& header, const Words& options = {}) const {
    write("api.h", header);
    const Outcome outcome = abiparity(Words{"fix", "--write", "api.h"} + options);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_EQ(read("api.h"), header);
    return outcome.err;
  }

  /// Pins x86-64's layouts before the fix, and asks every GCC for them afterwards.
  void expect_gcc_agrees(const std::string& header) const {
    write("api.h", header);
    std::string pins = abiparity({"gen", "asserts", "--abi", "x86_64", "api.h"}).out;
    ASSERT_TRUE(contains(pins, "\nABIPARITY_MEMBER(struct"));
    pins.insert(pins.find("#if (defined(__x86_64__)") + 4, "1 || ");
    // PowerPC has other direction bits.
    pins.insert(pins.find("#include \"api.h\""),
                "#ifdef __powerpc__\n#undef ABIPARITY_IOCTL\n#define ABIPARITY_IOCTL(name, number) "
                "_Static_assert(_IOC_SIZE(name) == _IOC_SIZE(number), #name)\n#endif\n");
    write("pins.c", pins);
    EXPECT_TRUE(succeeds(run({"x86_64-linux-gnu-gcc", "-fsyntax-only", "pins.c"})));
    EXPECT_NE(mended(header), header);
    for (const std::string& gcc : cross_compilers) {
      EXPECT_TRUE(succeeds(run(Words{gcc, "-fsyntax-only", "pins.c"} + strict_flags)))
          << gcc << "\n"
          << read("api.h");
    }
  }
};

TEST_F(Fix, LeavesWhatCodeOrAStandardReliesOn) {
  const std::string map = "struct s { unsigned long bits[16 / sizeof(long)]; };\n";
  for (const std::string& header :
       Words{map + "#define SET(p, n) ((p)->bits[(n) / (8 * sizeof(long))] |= 1UL << (n) % (8 * "
                   "sizeof(long)))\n",
             "struct s { void *data; };\nstatic inline char first(struct s *p) { return *(char "
             "*)p->data; }\n",
             "struct message { long mtype; char mtext[8]; };\n"}) {
    EXPECT_TRUE(contains(reason_to_leave(kernel_types + header), "left 'struct")) << header;
  }
}

TEST_F(Fix, AddsNoMemberWhereAnInitializerGoesByPosition) {
  for (const char* use :
       {"#define S_INIT { 1, 2 }\n", "static const struct s none = { 1, 2 };\n"}) {
    const std::string header = mended(kernel_types + "struct s { __u32 a; __u64 b; };\n" + use);
    EXPECT_TRUE(contains(header, "{ __u32 a; __aligned_u64 b; }"));
  }
}

TEST_F(Fix, LeavesARecordThatAStructuredBindingTakesApart) {
  const std::string header =
      "#include <stdint.h>\nstruct S { uint32_t a; uint64_t b; };\n"
      "inline uint64_t sum(S s) { auto [a, b] = s; return a + b; }\n";
  write("api.hpp", header);
  abiparity({"fix", "--write", "api.hpp"});
  EXPECT_TRUE(succeeds(run({"g++", "-std=c++17", "-fsyntax-only", "api.hpp"}))) << read("api.hpp");
}

TEST_F(Fix, MendsARecordThatCodeUsesByName) {
  EXPECT_TRUE(contains(
      mended(short_tail + "static inline int is_open(struct tank *t) { return t->valve; }\n"),
      "reserved"));
}

struct Shape {
  const char* name;
  const char* declarations;
};

class FixShape : public Fix, public testing::WithParamInterface<Shape> {};

TEST_P(FixShape, EveryGccGivesTheLayoutThatX8664Had) {
  REQUIRE_PROGRAMS(cross_compilers)
  expect_gcc_agrees("#include <stddef.h>\n" + kernel_types + GetParam().declarations + "\n");
}

INSTANTIATE_TEST_SUITE_P(
    Each, FixShape,
    testing::Values(
        Shape{"Hole", "struct s { __u8 a; __s64 b; __u16 c[4]; };"},
        Shape{"Tail", "struct s { __u64 a; __u16 b; };\n#define GET _IOR(1, 2, struct s)"},
        Shape{"Words", "struct s { int a; const char *p; size_t n; long d; int (*f[2])(int); };"},
        Shape{"SharedDeclaration", "struct s { int a, *p, b; unsigned long x, y; };"},
        Shape{"Nested", "struct in { __u64 a; __u32 b; };\nstruct s { int k; struct in i[3]; };"},
        Shape{"Inline",
              "struct s { int k; struct { long a; char b; } rows[2]; union { double d; }; };"},
        Shape{"PointerInUnion", "struct s { union { void *p; __aligned_u64 room; }; };"},
        Shape{"FlexibleArray", "struct s { __u32 count; __u64 items[]; };"},
        Shape{"Packed", "struct s { char a; long b; } __attribute__((packed));"},
        Shape{"Bitmap", "struct s { unsigned long bits[32 / sizeof(long)]; };"},
        Shape{"ArrayTypedef", "typedef long pair[2];\nstruct s { int a; pair p; };"},
        Shape{"Conditional",
              "struct s {\nint a;\n#ifdef __LP64__\n__u64 b;\n#else\n__u32 b;\n#endif\n};"},
        Shape{"Ioctls",
              "struct s { int a; };\n#define A _IOW(1, 2, struct s *)\n#define B _IOR(1, 3, long)"},
        Shape{"NameTaken", "#define reserved1 7\nstruct s { int reserved; __u64 b; int c; };"}),
    [](const auto& info) { return info.param.name; });

TEST_F(Fix, MendsPerfmon2) {
  REQUIRE_PROGRAMS(cross_compilers)
  expect_gcc_agrees(read(source_path("abi-specs/perfmon2/before.h")));
  EXPECT_TRUE(contains(read("api.h"), "(PFM_MAX_PMDS / (8 * sizeof(uint64_t)))"));
}

TEST_F(Fix, KeepsDialectColumnsAndComments) {
  EXPECT_EQ(mended(kernel_types + "struct s {\n\t__u32\t\tid;\t/* first */\n\t/* how many */\n" +
                   "\tunsigned long\tcount;\t// second\n};\n"),
            kernel_types + "struct s {\n\t__u32\t\tid;\t/* first */\n\t__u32\t\treserved;\n" +
                "\t/* how many */\n\t__aligned_u64\tcount;\t// second\n};\n");
}

TEST_F(Fix, KeepsAByteOrderMarkLineEndsAndOldEncodings) {
  EXPECT_EQ(
      mended("\xef\xbb\xbf#pragma once\r\n/* \xe9 */\r\nstruct s {\r\n  long a;\r\n  int b;\r\n};"),
      "\xef\xbb\xbf#pragma once\r\n\r\n#include <stdint.h>\r\n/* \xe9 */\r\nstruct s {\r\n"
      "  int64_t a __attribute__((aligned(8)));\r\n  int b;\r\n  uint32_t reserved;\r\n};");
}

TEST_F(Fix, PrintsADiffThatGitAppliesAndSaysWhatChanges) {
  const std::string header = short_tail + "\n\n\n\n\n\n\n\nstruct pipe { void *to; };";
  const std::string expected = mended(header);
  write("my api.h", header);
  const Outcome outcome = abiparity({"fix", "my api.h"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(read("my api.h"), header);
  EXPECT_TRUE(contains(outcome.err, "'struct tank' goes from 12 to 16 bytes on i386\n"));
  EXPECT_TRUE(contains(outcome.err, "'TANK_READ' goes from 0x800c7401 to 0x80107401 on i386\n"));
  EXPECT_TRUE(contains(outcome.err, "users of 'to' need a cast"));
  write("fix.diff", outcome.out);
  EXPECT_TRUE(succeeds(run({"git", "apply", "fix.diff"})));
  EXPECT_EQ(read("my api.h"), expected);
}

TEST_F(Fix, NamesThePointeeOnlyOnRequest) {
  const std::string header =
      kernel_types + "struct s { int a; };\n#define A _IOW(1, 2, struct s *)\n";
  EXPECT_TRUE(contains(mended(header), "_IOW(1, 2, __u64 /* struct s * */)"));
  EXPECT_TRUE(contains(mended(header, {"--pointee"}), "_IOW(1, 2, struct s)"));
}

TEST_F(Fix, UsesNoTypeThatTheHeaderCannotSee) {
  mended("typedef unsigned __u32;\nstruct s { __u32 a; long b; };\n");
  EXPECT_TRUE(succeeds(run({"gcc", "-fsyntax-only", "api.h"})));
}

TEST_F(Fix, AddsNoMemberThatWouldShiftAnInitializer) {
  for (const char* list : {"static const struct s one = {1, 2};", "#define ONE {1, 2}"}) {
    EXPECT_TRUE(contains(mended(kernel_types + "struct s { int a; __u64 b; };\n" + list + "\n"),
                         "struct s { int a; __aligned_u64 b; };"));
  }
}

TEST_F(Fix, KeepsThe64BitLayoutUnderOtherFlags) {
  mended(kernel_types + "struct s {\nint a;\n#ifdef MORE\nint z;\n#endif\n__u64 b;\n};\n");
  write("use.c", "#include \"api.h\"\n_Static_assert(sizeof(struct s) == 16, \"\");\n");
  EXPECT_TRUE(succeeds(run({"gcc", "-DMORE", "-fsyntax-only", "use.c"})));
}

TEST_F(Fix, WidensConstants) {
  EXPECT_EQ(mended("#define NONE (~0UL)\n"), "#define NONE (~0ULL)\n");
}

TEST_F(Fix, FillsHarmlessHolesOnlyWhenStrict) {
  const std::string header = kernel_types + "struct s { __u8 a; __u32 b; };\n";
  EXPECT_EQ(mended(header), header);
  EXPECT_TRUE(contains(mended(header, {"--strict"}), "__u8 a; __u8 reserved[3]; __u32 b;"));
}

TEST_F(Fix, SaysWhyItLeavesSomething) {
  const std::pair<const char*, const char*> cases[] = {
      {"#define WORD(n) long n;\nstruct s { WORD(a) };", "inside a macro"},
      {"#include <sys/time.h>\nstruct s { struct timeval t; };", "someone else's header"},
      {"#include <array>\nstruct s { std::array<long, 2> a; };", "no fixed-width integer"},
      {"struct s { long double d; };", "no fixed-width integer"},
      {"struct s { char *p; };\nstatic inline char f(struct s *s) { return s->p[0]; }",
       "the function at api.h:2 uses 'p'"},
      {"struct s { int *p; };\n#define NEXT(s) ((s)->p + 1)", "the macro at api.h:2 uses 'p'"},
      {"struct s { long a; };\n_Static_assert(sizeof(struct s) == sizeof(long), \"\");",
       "after the edit, api.h fails on"},
      {"struct s { long a; };\ntypedef long word;\nenum { SPARE = sizeof(struct s) - sizeof(word) "
       "};",
       "left 'struct s': after the edit, 'SPARE'"},
      {"#define WORD(n) ((n) / (8 * sizeof(long)))\n#define MAP(m) long m[16 / sizeof(long)];\n"
       "struct a { long m[16 / sizeof(long)]; };\nstruct b { MAP(m) };",
       "the macro 'MAP' may index it"}};
  for (const auto& [header, reason] : cases) {
    EXPECT_TRUE(contains(reason_to_leave(std::string(header) + "\n"), reason));
  }
}

TEST_F(Fix, DropsOnlyTheFixThatBreaksAnotherHeader) {
  write("all/a.h", "struct one { long a; };\nstruct two { long b; };\nstruct three { long c; };\n");
  write("all/b.h", "#include \"a.h\"\n_Static_assert(sizeof(struct two) == sizeof(long), \"\");\n");
  const Outcome outcome = abiparity({"fix", "--write", "all"});
  EXPECT_TRUE(contains(outcome.err, "left 'struct two': after the edit, b.h fails"));
  EXPECT_TRUE(contains(outcome.err, "mended 2 of 3"));
  EXPECT_TRUE(contains(read("all/a.h"), "struct two { long b; };"));
}

TEST_F(Fix, LeavesAHeaderFromASystemFolder) {
  const std::string theirs = "struct theirs { long a; };\n";
  write("vendor/theirs.h", theirs);
  EXPECT_TRUE(contains(reason_to_leave("#include <theirs.h>\nstruct s { struct theirs t; };\n",
                                       {"--", "-isystem", "vendor"}),
                       "someone else's header"));
  EXPECT_EQ(read("vendor/theirs.h"), theirs);
}

TEST_F(Fix, LeavesWhatAWaiverAccepts) {
  write(".abiparity.yaml",
        "schema: 1\nwaivers: [{rule: tail-padding, subject: struct tank, reason: released}]\n");
  EXPECT_EQ(mended(short_tail), short_tail);
}

TEST_F(Fix, WritesThroughLinksAndKeepsPermissions) {
  write("real/api.h", short_tail);
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path("real/api.h"), mode);
  fs::create_symlink("real/api.h", path("link.h"));
  EXPECT_TRUE(succeeds(abiparity({"fix", "--write", "link.h"})));
  EXPECT_TRUE(fs::is_symlink(path("link.h")));
  EXPECT_TRUE(contains(read("real/api.h"), "reserved"));
  EXPECT_EQ(fs::status(path("real/api.h")).permissions(), mode);
  EXPECT_EQ(std::distance(fs::directory_iterator(path("real")), {}), 1);
}

TEST_F(Fix, ChangesNoFileIfOneCannotBeWritten) {
  write("all/a.h", short_tail);
  // Its name leaves no room for that of a temporary file.
  write("all/" + std::string(250, 'z') + ".h", "struct z { long a; };\n");
  const Outcome outcome = abiparity({"fix", "--write", "all"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "no file was changed"));
  EXPECT_EQ(read("all/a.h"), short_tail);
  EXPECT_EQ(std::distance(fs::directory_iterator(path("all")), {}), 2);
}

TEST_F(Fix, ExitsWithTwoForAHeaderThatDoesNotParse) {
  write("api.h", "struct s { long a\n");
  EXPECT_EQ(abiparity({"fix", "--write", "api.h"}).status, 2);
}

TEST_F(Fix, ShowsInTextOnlyWhatItHasProven) {
  write("api.h", short_tail);
  const std::string shown = abiparity({"check", "api.h"}).out;
  EXPECT_TRUE(contains(shown, "add '__u32 reserved;' after 'valve'"));
  EXPECT_TRUE(contains(shown,
                       "4:   - \t__u64 level;\n              + \t__aligned_u64 level;\n"
                       "         6:   + \t__u32 reserved;\n\n"));
  EXPECT_FALSE(contains(abiparity({"check", "--no-fixes", "api.h"}).out, "reserved"));
  write("api.h", short_tail + "_Static_assert(_Alignof(struct tank) == _Alignof(__u64), \"\");\n");
  EXPECT_FALSE(contains(abiparity({"check", "--fixes", "api.h"}).out, "reserved"));
}

TEST_F(Fix, ShowsFixesInALargeRunOnlyOnRequest) {
  write("all/api.h", short_tail);
  for (int i = 0; i < 8; ++i) write("all/" + std::to_string(i) + ".h", "");
  EXPECT_FALSE(contains(abiparity({"check", "all"}).out, "reserved"));
  EXPECT_TRUE(contains(abiparity({"check", "--fixes", "all"}).out, "reserved"));
}

TEST_F(Fix, EachSarifFixStandsAlone) {
  const std::string header =
      "struct a { long x; };\nstruct b { int k; struct a a; long y; };\n"
      "struct c { void *p; };\n";
  write("api.h", header);
  const auto runs = objects(abiparity({"check", "--format", "sarif", "api.h"}).json(), "runs");
  const auto results = objects(runs.at(0), "results");
  ASSERT_EQ(results.size(), 3U);
  for (const auto [result, left] : llvm::zip(results, std::array{1U, 1U, 2U})) {
    const auto changes = objects(objects(result, "fixes").at(0), "artifactChanges");
    const auto replacements = objects(changes.at(0), "replacements");
    std::string edited = header;
    for (const llvm::json::Object& replacement : llvm::reverse(replacements)) {
      const llvm::json::Object& region = *replacement.getObject("deletedRegion");
      const auto offset = [&](const char* line, const char* column) {
        std::size_t start = 0;
        for (auto n = region.getInteger(line).value(); n > 1; --n)
          start = header.find('\n', start) + 1;
        return start + region.getInteger(column).value() - 1;
      };
      const std::size_t begin = offset("startLine", "startColumn");
      edited.replace(begin, offset("endLine", "endColumn") - begin,
                     string(*replacement.getObject("insertedContent"), "text"));
    }
    write("edited.h", edited);
    EXPECT_TRUE(
        contains(abiparity({"check", "edited.h"}).out, "\n" + std::to_string(left) + " error"));
  }
}

}  // namespace
}  // namespace abiparity::test
