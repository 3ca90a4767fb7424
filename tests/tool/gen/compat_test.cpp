#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

class Compat : public testing::Test, public Workspace {
 protected:
  Outcome generate(const std::string& header, const std::string& choices = "",
                   const Words& options = {}) const {
    write("api.h", "#include <linux/types.h>\n#include <linux/ioctl.h>\n" + header + "\n");
    write(".abiparity.yaml", "schema: 1\n" + (choices.empty() ? "" : "compat:\n" + choices));
    return abiparity(Words{"gen", "compat", "api.h", "-o", "compat.h"} + options);
  }

  /// Runs C statements on a little-endian and a big-endian 64-bit machine. `wide` and `narrow`
  /// are a `struct s` and its twin, and start as zeros.
  void expect_holds(const std::string& statements) const {
    write("main.c", R"(#include <assert.h>
#include "compat.h"
static struct s wide;
static struct compat_s narrow;
int main(void) {
  (void)wide, (void)narrow;
)" + statements + "\n}\n");
    for (const Machine& machine : {x86, power}) {
      REQUIRE_PROGRAMS(machine.programs())
      ASSERT_TRUE(
          succeeds(run(Words{machine.kernel_compiler, "-static", "-O2", "main.c"} + strict_flags)))
          << read("compat.h");
      EXPECT_TRUE(succeeds(run(machine.kernel_runner + Words{path("a.out")}))) << read("compat.h");
    }
    EXPECT_TRUE(succeeds(run(Words{"clang-19", "-fsyntax-only", "main.c"} + strict_flags)));
  }
};

TEST_F(Compat, ExtendsBySignOrZeroAndCutsNothing) {
  ASSERT_TRUE(succeeds(generate("struct s { long d; unsigned long n; char *p; const long c; };")));
  expect_holds(R"(
  narrow = (struct compat_s){-2, 0xfffffffe, 0x80000000, -3};
  assert(s_from_compat(&wide, &narrow) == 0);
  const volatile struct s *seen = &wide;
  assert(wide.d == -2 && wide.n == 0xfffffffe && wide.p == (char *)0x80000000 && seen->c == -3);
  assert(s_to_compat(&narrow, &(struct s){.d = INT32_MIN, .n = UINT32_MAX}) == 0);
  assert(s_to_compat(&narrow, &(struct s){.d = INT32_MIN - 1L}) == -EOVERFLOW);
  assert(s_to_compat(&narrow, &(struct s){.d = INT32_MAX + 1L}) == -EOVERFLOW);
  assert(s_to_compat(&narrow, &(struct s){.n = 1UL << 32}) == -EOVERFLOW);
  assert(s_to_compat(&narrow, &(struct s){.p = (char *)(1UL << 32)}) == -EOVERFLOW);)");
}

TEST_F(Compat, ClearsPaddingAtEveryDepth) {
  ASSERT_TRUE(
      succeeds(generate("struct in { char c; int i; };\n"
                        "struct s { char c; long l; struct in in[2]; int bit : 3; struct { long x; "
                        "char y; } t; };")));
  expect_holds(R"(
  static const char zeros[sizeof wide];
  memset(&narrow, 0xff, sizeof narrow);
  memset(&wide, 0xff, sizeof wide);
  wide.c = wide.l = wide.bit = wide.t.x = wide.t.y = 0;
  wide.in[0].c = wide.in[0].i = wide.in[1].c = wide.in[1].i = 0;
  assert(s_to_compat(&narrow, &wide) == 0 && memcmp(&narrow, zeros, sizeof narrow) == 0);
  assert(s_from_compat(&wide, &narrow) == 0 && memcmp(&wide, zeros, sizeof wide) == 0);)");
}

TEST_F(Compat, KeepsDataThatIsNamedLikePadding) {
  ASSERT_TRUE(
      succeeds(generate("struct s { long bytes_reserved, spare_disks, res, pad;\n"
                        "char __pad[16 - sizeof(long)]; };")));
  expect_holds(R"(
  narrow = (struct compat_s){1, 2, 3, 4, {5}};
  assert(s_from_compat(&wide, &narrow) == 0 && wide.__pad[0] == 0);
  assert(wide.bytes_reserved == 1 && wide.spare_disks == 2 && wide.res == 3 && wide.pad == 4);
  assert(s_to_compat(&narrow, &wide) == 0 && narrow.__pad[0] == 0);
  assert(narrow.bytes_reserved == 1 && narrow.spare_disks == 2 && narrow.res == 3 && narrow.pad == 4);)");
}

TEST_F(Compat, CompilesWithAConstTypedefAndMembersThatAreMacros) {
  ASSERT_TRUE(
      succeeds(generate("#include <signal.h>\ntypedef const long fixed_t;\n"
                        "struct s { fixed_t id; struct sigaction action; };")));
  expect_holds(R"(
  narrow.id = -7;
  narrow.action.sa_flags = 3;
  const volatile struct s *seen = &wide;
  assert(s_from_compat(&wide, &narrow) == 0 && seen->id == -7 && wide.action.sa_flags == 3);)");
}

TEST_F(Compat, LeavesOutWhatItsOwnCompilerRefuses) {
  const Outcome outcome =
      generate("typedef const struct { long n; } frozen_t;\nstruct s { long n; };");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "no converters for 'frozen_t': they would not compile"));
  expect_holds("assert(s_from_compat(&wide, &narrow) == 0);");
}

TEST_F(Compat, KeepsBitNumbersInBitmaps) {
  ASSERT_TRUE(
      succeeds(generate("#define BITS (8 * sizeof(long))\nstruct s { unsigned long map[(96 + BITS "
                        "- 1) / BITS]; };")));
  expect_holds(R"(
  narrow = (struct compat_s){{1u << 3, 1u << 31, 1u << 5}};
  assert(s_from_compat(&wide, &narrow) == 0);
  assert(wide.map[0] == (1UL << 3 | 1UL << 63) && wide.map[1] == 1UL << 5);
  assert(s_to_compat(&narrow, &wide) == 0 && narrow.map[0] == 1u << 3 && narrow.map[1] == 1u << 31);
  wide.map[1] = 1UL << 32;
  assert(s_to_compat(&narrow, &wide) == -EOVERFLOW);)");
}

TEST_F(Compat, ConvertsRecordsInsidePackedOnes) {
  ASSERT_TRUE(succeeds(generate(
      "struct in { long a; };\nstruct s { char c; struct in in[2]; } __attribute__((packed));")));
  expect_holds(R"(
  narrow.in[1].a = -7;
  assert(sizeof narrow == 9 && s_from_compat(&wide, &narrow) == 0 && wide.in[1].a == -7);
  wide.in[0].a = 1L << 40;
  assert(s_to_compat(&narrow, &wide) == -EOVERFLOW);)");
}

const std::string tagged =
    "enum { TEXT = 1 };\nunion value { int number; char *text; };\n"
    "struct s { struct { int kind; } head; union value v; };";

TEST_F(Compat, AsksWhichMemberOfAUnionIsInUse) {
  const Outcome outcome = generate(tagged + "\nstruct other { long a; };");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(
      contains(outcome.err, "- record: union value\n      use: MEMBER   # one of number, text"));
  EXPECT_FALSE(contains(read("compat.h"), "s_from_compat"));
  EXPECT_TRUE(contains(read("compat.h"), "other_from_compat"));
}

TEST_F(Compat, FollowsAUnionsTag) {
  ASSERT_TRUE(succeeds(generate(
      tagged,
      "- {record: struct s, member: v, tag: head.kind, cases: {TEXT: text, 2: number, 0: none}}",
      {"--record", "s"})));
  expect_holds(R"(
  narrow = (struct compat_s){.head.kind = TEXT, .v.text = 0x1234};
  assert(s_from_compat(&wide, &narrow) == 0 && wide.v.text == (char *)0x1234);
  narrow = (struct compat_s){.head.kind = 2, .v.number = -5};
  assert(s_from_compat(&wide, &narrow) == 0 && wide.v.number == -5);
  narrow.head.kind = 0;
  assert(s_from_compat(&wide, &narrow) == 0 && wide.v.text == 0);
  narrow.head.kind = 3;
  assert(s_from_compat(&wide, &narrow) == -EINVAL);)");
}

TEST_F(Compat, TakesTheMemberThatTheSpecNames) {
  ASSERT_TRUE(succeeds(generate("struct s { union { void *p; __u64 room; }; };",
                                "- {record: struct s, member: '{p}', use: p}")));
  expect_holds(R"(
  narrow.room = ~0ULL;
  narrow.p = 64;
  assert(s_from_compat(&wide, &narrow) == 0 && wide.p == (void *)64);)");
}

TEST_F(Compat, CountsAFlexibleArrayAsTheSpecSays) {
  const std::string header = "struct s { int n; struct { char c; long v; } items[]; };";
  EXPECT_TRUE(contains(generate(header).err, "member: \"items\"\n      count: MEMBER"));
  ASSERT_TRUE(succeeds(generate(header, "- {record: struct s, member: items, count: n}")));
  expect_holds(R"(
  struct compat_s *from = __builtin_calloc(1, 100);
  struct s *to = memset(__builtin_malloc(100), 0xff, 100);
  from->n = 2;
  from->items[1].v = -9;
  assert(s_from_compat(to, from, 2) == 0 && to->items[1].v == -9 && ((char *)to->items)[1] == 0);
  assert(to->items[2].v == -1 && s_from_compat(to, from, 1) == -EMSGSIZE);
  from->n = -1;
  assert(s_from_compat(to, from, 2) == -EMSGSIZE);)");
}

TEST_F(Compat, AsksAboutAFlexibleArrayInARecordThatIsAlike) {
  const Outcome outcome =
      generate("struct tail { int n; char data[]; };\nstruct s { long a; struct tail t; };");
  EXPECT_TRUE(contains(outcome.err, "how many elements 'data' has"));
  EXPECT_FALSE(contains(read("compat.h"), "s_from_compat"));
}

TEST_F(Compat, RefusesChoicesThatDoNotFit) {
  const std::pair<const char*, const char*> cases[] = {
      {"- {record: struct s, member: w, use: text}", "no member 'w'"},
      {"- {record: struct s, member: v, use: txt}", "no member 'txt'"},
      {"- {record: struct s, member: head, use: kind}", "'head' is not a union"},
      {"- {record: struct s, member: v, tag: kind, cases: {1: text}}", "no integer member 'kind'"},
      {"- {record: struct s, member: v, tag: head.kind, cases: {'1: f()': text}}",
       "a case is a number"},
      {"- {record: struct s, member: v}", "needs a 'record', and 'use'"}};
  for (const auto& [choice, complaint] : cases) {
    const Outcome outcome = generate(tagged, choice);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, complaint));
  }
}

TEST_F(Compat, RefusesWrongOptions) {
  const std::pair<Words, const char*> cases[] = {
      {{"--prefix", "a b"}, "start of a C name"},
      {{"--record", "t"}, "no record matches 't'"},
      {{"--pair", "x86_64:i386"}, "32-bit ABI first"},
      {{"--pair", "i386:x86_64,x32:x86_64"}, "two pairs end in x86_64"}};
  for (const auto& [options, complaint] : cases) {
    EXPECT_TRUE(contains(generate("struct s { long a; };", "", options).err, complaint));
  }
}

TEST_F(Compat, GivesEachPairsIoctlNumbers) {
  ASSERT_TRUE(succeeds(
      generate("struct s { int a; __u64 b; long c; };\n#define GET _IOR(1, 2, struct s)")));
  expect_holds("assert(COMPAT_GET == _IOR(1, 2, struct compat_s));");
}

TEST_F(Compat, GivesEveryPairTheSameNames) {
  ASSERT_TRUE(succeeds(generate("struct s { int only_i386; __u64 moves; };")));
  expect_holds("narrow.moves = 5;\nassert(s_from_compat(&wide, &narrow) == 0 && wide.moves == 5);");
}

TEST_F(Compat, WritesTheKernelsDialect) {
  ASSERT_TRUE(succeeds(generate("struct s { int a; __u64 b; void *p; __kernel_size_t n; long d; };",
                                "", {"--dialect", "kernel", "--prefix", "old_"})));
  EXPECT_TRUE(contains(read("compat.h"),
                       "struct old_s {\n\ts32 a;\n\tcompat_u64 b;\n"
                       "\tcompat_uptr_t p;\n\tcompat_size_t n;\n\tcompat_long_t d;\n}"));
  // Stand-ins for the kernel's own headers.
  write("kernel/linux/string.h", "#include <string.h>\n");
  write("kernel/linux/compat.h", R"(#include <stdint.h>
#define __user
typedef int32_t s32, compat_long_t;
typedef uint32_t u32, compat_uptr_t, compat_size_t;
typedef uint64_t compat_u64 __attribute__((aligned(4)));
#define compat_ptr(p) ((void *)(uintptr_t)(p))
#define ptr_to_compat(p) ((u32)(uintptr_t)(p))
)");
  write("main.c",
        "#include \"compat.h\"\nint main(void) {\n"
        "struct old_s from = {.p = 8, .d = -1};\nstruct s to;\n"
        "return s_from_old(&to, &from) || to.p != (void *)8 || to.d != -1 || s_to_old(&from, "
        "&to);\n}\n");
  ASSERT_TRUE(succeeds(run(Words{"gcc", "-Ikernel", "main.c"} + strict_flags)));
  EXPECT_TRUE(succeeds(run({path("a.out")})));
}

}  // namespace
}  // namespace abiparity::test
