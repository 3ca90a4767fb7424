#include "check/findings.hpp"

namespace abiparity::test {
namespace {

struct Case {
  const char* name;
  const char* header;
  Words expected;
  Words arguments;
};

const Case c_cases[] = {
    {"FixedWidthIsClean",
     "struct a { __u64 x; __u32 y; __s16 z; char c[2]; double d; };\n"
     "#define A_GET _IOR('a', 1, struct a)\n#define A_MASK (~0ULL)",
     {}},
    {"Long", "struct a { long n; };", {"error member-width struct a.n all"}},
    {"PointerAndSizeT",
     "struct a { void __user *p; size_t n; };",
     {"error member-width struct a.p all", "error member-width struct a.n all"}},
    {"TimeT", "#include <time.h>\nstruct a { time_t t; };", {"error member-width struct a.t all"}},
    {"TimeAndOffsetOf64Bits",
     "#include <sys/time.h>\n#include <sys/types.h>\nstruct a { time_t t; off_t o; };",
     {},
     {"--", "-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"}},
    {"LongDouble", "struct a { long double d; };", {"error member-width struct a.d i386,arm"}},
    {"PointerBeforeAHole",
     "struct a { void *p; __aligned_u64 x; };",
     {"error member-width struct a.p all"}},
    {"UntaggedTypedef", "typedef struct { long n; } a_t;", {"error member-width a_t.n all"}},
    {"UntaggedBehindPointerTypedef",
     "typedef struct { long n; } *a_p;",
     {"error member-width a_p.n all"}},
    {"NestedAnonymous",
     "struct a { int k; union { int i; struct { long n; } s; }; };",
     {"error member-width struct a.s.n all"}},
    {"LibcStructIsBlamedOnItsUser",
     "#include <sys/time.h>\nstruct a { struct timeval t; };\n#define A _IOW(1, 1, struct timeval)",
     {"error member-width struct a.t all", "error ioctl-number A all"}},
    {"SocketStorageIsClean",
     "#include <sys/socket.h>\nstruct a { struct sockaddr_storage s; };",
     {}},
    {"FloatAgainstInteger",
     "struct a {\n#ifdef __LP64__\nfloat v;\n#else\nint v;\n#endif\n};",
     {"error member-type struct a.v all"}},
    {"Alignment", "struct a { __u32 x; __u64 y; };", {"error member-alignment struct a.y i386"}},
    {"AlignedU64", "struct a { __u32 x; __aligned_u64 y; __u32 z; };", {}},
    {"Packed", "struct a { __u32 x; __u64 y; } __packed;", {}},
    {"PragmaPack", "#pragma pack(push, 4)\nstruct a { __u32 x; __u64 y; };\n#pragma pack(pop)", {}},
    {"EqualRecordPlacedTwice",
     "struct in { __u64 v; };\nstruct a { __u32 x; struct in i; };",
     {"error member-alignment struct a.i i386"}},
    {"Reordered",
     "struct a {\n#ifdef __LP64__\nint x, y;\n#else\nint y, x;\n#endif\n};",
     {"error member-offset struct a.x all"}},
    {"TailWithDependents",
     "struct in { __u64 v; __u32 n; };\nstruct mid { struct in i[2]; };\n"
     "struct out { struct mid m; };\n#define GET _IOR(1, 1, struct out)\n"
     "#define SIZE sizeof(struct in)",
     {"error tail-padding struct in i386 -> struct mid, struct out, GET, SIZE"}},
    {"UnionTail", "union a { __u64 v; char c[12]; };", {"error tail-padding union a i386"}},
    {"Stride",
     "struct a { struct { __u64 v; __u32 n; } rows[]; };",
     {"error array-stride struct a.rows i386"},
     {"--pair", "i386:x86_64"}},
    {"ArrayLength",
     "struct a { char name[sizeof(long) * 2]; };",
     {"error array-length struct a.name all"}},
    {"FlexibleArray",
     "struct a { __u32 n; __u64 v[]; };",
     {"error flexible-array-offset struct a.v i386"}},
    {"FlexibleArrayOfLongs",
     "struct a { __u64 n; long v[]; };",
     {"error member-width struct a.v all"}},
    {"BitField",
     "struct a { __u64 x : 40; __u64 y : 32; __u64 z : 24; } __aligned(8);",
     {"error bit-field-placement struct a.y i386"}},
    {"LongBitFields",
     "struct a { unsigned long x : 20, y : 20; } __aligned(8);",
     {"error bit-field-placement struct a.y all"}},
    {"ZeroWidthBitField",
     "struct a { char x; long : 0; char y; } __aligned(16);",
     {"error member-offset struct a.y all"}},
    {"LongBitFieldsThatAgree", "struct a { unsigned long x : 8, y : 24; __u32 z; };", {}},
    {"PointerInUnion",
     "struct a { union { void *p; __aligned_u64 raw; }; };\n#define A _IOW(1, 1, struct a)",
     {"warning padded-pointer struct a.p i386,arm", "error padded-pointer struct a.p ppc"}},
    {"PointerBeforeFiller",
     "struct a { void *p; char pad[8 - sizeof(void *)]; };",
     {"warning padded-pointer struct a.p i386,arm", "error padded-pointer struct a.p ppc"}},
    {"PointerBeforeReserved",
     "struct a { void *p; __u32 reserved; __u32 x; };",
     {"error member-width struct a.p all"}},
    {"Bitmap",
     "#define A_LONGS (128 / (8 * sizeof(long)))\nstruct a { unsigned long m[A_LONGS]; };\n"
     "struct b { struct a a; };",
     {"error word-order struct a.m ppc -> struct b"}},
    {"BitmapOfOddLength",
     "struct a { unsigned long m[(96 + 8 * sizeof(long) - 1) / (8 * sizeof(long))]; };",
     {"error member-width struct a.m all"}},
    {"PointersOfOneTotalSize",
     "struct a { void *p[16 / sizeof(void *)]; };",
     {"error member-width struct a.p all"}},
    {"ReservedLongs", "struct a { __u64 v; unsigned long reserved[16 / sizeof(long)]; };", {}},
    {"ReservedLongThatMoves",
     "struct a { unsigned long reserved; __u32 v, w; };",
     {"error member-width struct a.reserved all"}},
    {"ReservedLongBeforeAHole",
     "struct a { unsigned long reserved; __aligned_u64 v; };",
     {"warning member-width struct a.reserved all"}},
    {"PaddingOnOneSide",
     "struct a { __u32 x;\n#ifndef __LP64__\n__u32 pad;\n#endif\n__u64 y; };",
     {}},
    {"EnumSize",
     "enum e { E_ALL = ~0UL };\nstruct a { enum e v; };",
     {"error enum-size enum e all -> struct a, E_ALL"}},
    {"MemberOnOneSide",
     "struct a { __aligned_u64 x; __u32 y;\n#ifdef __LP64__\n__u32 more;\n#endif\n};",
     {"error one-sided-member struct a.more all"}},
    {"RecordOnOneSide",
     "#ifdef __LP64__\nstruct a { int x; };\n#endif",
     {"error one-sided-record struct a all"}},
    {"IoctlOfLong",
     "#define A _IOW(1, 1, long)\n#define OLD_A A",
     {"error ioctl-number A all -> OLD_A"}},
    {"IoctlOfPointer",
     "struct a { int x; };\n#define A _IOW(1, 1, struct a *)",
     {"error ioctl-pointer A all"}},
    {"IoctlAsEnumerator", "enum { A = _IOW(1, 1, char *) };", {"error ioctl-pointer A all"}},
    {"IoctlOfLibcBitmap",
     "#include <signal.h>\n#define A _IOW(1, 1, sigset_t)",
     {"error ioctl-argument A ppc"}},
    {"IoctlOfUnknownType",
     "#define A _IOW(1, 1, struct a)",
     {"warning ioctl-unresolved struct a all -> A", "unchecked a.h"}},
    {"IoctlOnOneSide",
     "#ifdef __LP64__\n#define A _IO(1, 1)\n#define B 2\n#endif",
     {"error one-sided-constant A all", "warning one-sided-constant B all"}},
    {"ShiftPastLong", "#define A (1UL << 40)", {"error one-sided-constant A all"}},
    {"BitMacroPastLong", "#define A BIT(32)", {"error one-sided-constant A all"}},
    {"EnumeratorPastLong", "enum { A = 1UL << 40 };", {"error one-sided-constant A all"}},
    {"ShiftInDeadBranch", "#define A (sizeof(char) == 1 ? 1 : 1UL << 40)", {}},
    {"ShiftBySum",
     "#define A (1UL << (15 + 16))\n#define B (1UL << (16 + 16))\n#define C (1UL << (16 + 16) - "
     "1)\n"
     "#define D (1UL << (1 + 5 + 16) + (1 + 9))\n#define E (1UL << (16 16))",
     {"error one-sided-constant B all", "error one-sided-constant D all"}},
    {"WarningsThatClangMakesErrors",
     "static count;\nstatic char *place = 1;\nstruct a { long v; };",
     {"error member-width struct a.v all"}},
    {"ConstantValue", "#define A (~0UL)\n#define B (A >> 1)", {"error constant-value A all -> B"}},
    {"AlignmentConstant", "#define A_ALIGN sizeof(long)", {"error constant-value A_ALIGN all"}},
    {"MacrosThatAreNoConstants",
     "#define A do { } while (0)\n#define B \"text\"\n#define C __LINE__\n#define D (\n"
     "#define E unsigned long\n#define F 1.5\n#define G call(1)\n#define H ((void *)-1)\n"
     "#define I(x) x\n#define J I(\n#define K (~0UL)",
     {"warning constant-unresolved call all -> G", "error constant-value K all"}},
    {"ParameterLeavesScope",
     "enum { N = sizeof(long) };\nvoid f(int N);\nstatic inline void g(int N) {}\n"
     "struct a { char c[N]; };",
     {"error constant-value N all", "error array-length struct a.c all"}},
    {"PlainCharSign", "struct a { char c; };", {}},
    {"Strict",
     "struct a { __u8 x; __u32 y; };\nstruct b { __u8 x; __u32 : 24; __u32 y; };",
     {"error implicit-padding struct a.x all"},
     {"--strict"}},
};

const Case cxx_cases[] = {
    {"Namespace", "namespace n { struct A { long v; }; }", {"error member-width n::A.v all"}},
    {"Base",
     "struct B { uint64_t v; uint32_t n; };\nstruct D : B { uint64_t w; };",
     {"error tail-padding B i386 -> D"}},
    {"VirtualTable", "struct A { virtual void f(); };", {"error member-width A.(vptr) all"}},
    {"Reference", "struct A { int& r; };", {"error member-width A.r all"}},
    {"InstanceAsMember",
     "template <class T> struct C { int k; T v; };\nstruct A { C<uint64_t> c; C<int> d; };",
     {"error member-alignment C<uint64_t>.v i386 -> A"}},
    {"InstanceAsAlias",
     "template <class T> struct C { T v; };\nusing L = C<size_t>;\nusing W = C<uint64_t>;",
     {"error member-width C<size_t>.v all"}},
    {"InstanceInExpression",
     "template <class T> struct C { T v; };\nstatic_assert(sizeof(C<size_t>) > 0);",
     {"error member-width C<unsigned long>.v all"}},
    {"UnusedTemplate", "template <class T> struct C { long v; };", {}},
    {"AtomicOfFixedWidth",
     "#include <atomic>\nstruct A { uint32_t k; std::atomic<uint64_t> v; };",
     {},
     {"--pair", "i386:x86_64"}},
    {"AtomicOfSizeT",
     "#include <atomic>\nstruct A { std::atomic<size_t> v; };",
     {"error member-width A.v i386"},
     {"--pair", "i386:x86_64"}},
    {"ArrayAsBitmap",
     "#include <array>\nstruct A { std::array<unsigned long, 16 / sizeof(long)> m; };",
     {"error word-order A.m ppc"},
     {"--pair", "ppc:ppc64"}},
    {"EnumOnLong", "enum class E : long { X };", {"error enum-size E all"}},
    {"Constexpr",
     "struct A { static constexpr unsigned long all = ~0UL; };",
     {"error constant-value A::all all"}},
};

void expect_findings(const Case& given, const std::string& file) {
  const Workspace folder;
  folder.write(file, given.header + std::string("\n"));
  const Outcome outcome = check_json(folder, Words{file} + given.arguments);
  EXPECT_EQ(findings_in(outcome), given.expected) << outcome.out;
  const auto expects = [&](const char* level) {
    return llvm::any_of(given.expected, [&](const auto& line) { return line.starts_with(level); });
  };
  EXPECT_EQ(outcome.status, expects("unchecked") ? 2 : int{expects("error")});
  for (const llvm::json::Object& finding : objects(outcome.json(), "findings")) {
    EXPECT_EQ(folder.abiparity({"explain", string(finding, "rule")}).status, 0);
  }
}

std::string case_name(const testing::TestParamInfo<Case>& info) { return info.param.name; }

using CRules = testing::TestWithParam<Case>;
TEST_P(CRules, Give) { expect_findings(GetParam(), "a.h"); }
INSTANTIATE_TEST_SUITE_P(, CRules, testing::ValuesIn(c_cases), case_name);

using CxxRules = testing::TestWithParam<Case>;
TEST_P(CxxRules, Give) { expect_findings(GetParam(), "a.hpp"); }
INSTANTIATE_TEST_SUITE_P(, CxxRules, testing::ValuesIn(cxx_cases), case_name);

TEST(Rules, NotesDoNotFail) {
  const Workspace folder;
  folder.write(
      "a.h",
      "struct a { __u64 v; };\n#define FLAG (1UL << 3)\n"
      "#define A_BITS_PER_LONG (8 * sizeof(long))\n#define MAP_LONGS (320 / A_BITS_PER_LONG)\n");
  const Outcome outcome = check_json(folder, {"a.h"});
  EXPECT_EQ(findings_in(outcome, /*with_notes=*/true),
            (Words{"note record-alignment struct a i386", "note constant-type FLAG all",
                   "note arch-constant A_BITS_PER_LONG all", "note arch-constant MAP_LONGS all"}));
  EXPECT_EQ(outcome.status, 0);
}

TEST(Rules, HeaderOnOneSide) {
  const Workspace folder;
  folder.write("arm/both.h", "struct b { int x; };\n");
  folder.write("arm64/both.h", "struct b { int x; };\n");
  folder.write("arm64/more.h", "struct m { int x; };\n");
  EXPECT_EQ(findings_in(check_json(folder, {"--pair", "arm:arm64", "{arch}"})),
            Words{"error one-sided-header more.h arm -> struct m"});
}

TEST(Rules, Perfmon2MasksAreWrongOnBigEndianAlone) {
  const Workspace folder;
  const Words pairs{"--pair", "mips:mips64", "--pair", "mipsel:mips64el"};
  const Words before =
      findings_in(check_json(folder, pairs + Words{source_path("abi-specs/perfmon2/before.h")}));
  EXPECT_EQ(before, (Words{"error word-order struct pfarg_pmd.reg_smpl_pmds mips",
                           "error word-order struct pfarg_pmd.reg_reset_pmds mips",
                           "error member-width struct pfm_smpl_hdr.hdr_cur_offs mips,mipsel",
                           "error member-width struct pfm_smpl_hdr.hdr_buf_size mips,mipsel",
                           "error member-width struct pfm_smpl_entry.ip mips,mipsel"}));
  EXPECT_EQ(
      findings_in(check_json(folder, pairs + Words{source_path("abi-specs/perfmon2/after.h")})),
      Words{});
}

TEST(Rules, PerfEventDiffersInFourIoctls) {
  const Workspace folder;
  EXPECT_EQ(findings_in(check_json(folder, {"--system", "linux/perf_event.h"})),
            (Words{"error ioctl-pointer PERF_EVENT_IOC_SET_FILTER all",
                   "error ioctl-pointer PERF_EVENT_IOC_ID all",
                   "error ioctl-pointer PERF_EVENT_IOC_QUERY_BPF all",
                   "error ioctl-pointer PERF_EVENT_IOC_MODIFY_ATTRIBUTES all"}));
}

}  // namespace
}  // namespace abiparity::test
