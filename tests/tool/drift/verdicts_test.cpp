#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

struct Case {
  const char* name;
  std::string before;
  std::string after;
  /// Sorted.
  Words changes;
};

std::string s(const std::string& members) { return "struct s { " + members + " };\n"; }
const std::string read_s = "#define READ _IOR('x', 1, struct s)\n";

const Case record_cases[] = {
    {"Unchanged", s("int a;"), "/* Now with words. */\n\n" + s("int  a;"), {}},
    {"Inserted",
     s("__u32 a, b, c;"),
     s("__u32 a, n, b, c;"),
     {"breaking member-inserted struct s.n"}},
    {"Swapped", s("int a, b;"), s("int b, a;"), {"breaking member-moved struct s.a"}},
    {"Widened",
     s("__u16 a; __u16 b;"),
     s("__u32 a; __u16 b;"),
     {"breaking member-resized struct s.a"}},
    {"WidenedIntoPadding",
     s("__u32 a; __u16 b;"),
     s("__u32 a; __u32 b;"),
     {"breaking member-resized struct s.b"}},
    {"ResizedOnSomeAbis",
     s("long a;"),
     s("__s64 a;"),
     {"breaking member-resized struct s.a on i386,arm,ppc",
      "compatible member-retyped struct s.a on x86_64,aarch64,ppc64"}},
    {"Removed", s("int a, b, c;"), s("int a, c;"), {"breaking member-removed struct s.b"}},
    {"RemovedAtTheEnd", s("int a, b;"), s("int a;"), {"breaking member-removed struct s.b"}},
    {"HoleNamed",
     s("__u32 a; __u64 b;"),
     s("__u32 a; __u32 pad; __u64 b;"),
     {"breaking member-inserted struct s.pad on i386",
      "compatible reserved-used struct s.pad on x86_64,arm,aarch64,ppc,ppc64"}},
    {"Packed",
     s("char a; int b;"),
     "struct s { char a; int b; } __packed;",
     {"breaking member-moved struct s.b"}},
    {"BitFieldsSwapped",
     s("unsigned a:1, b:1;"),
     s("unsigned b:1, a:1;"),
     {"breaking member-moved struct s.a"}},
    {"BitFieldInserted",
     s("unsigned a:1, b:1, reserved:30;"),
     s("unsigned a:1, n:1, b:1, reserved:29;"),
     {"breaking member-inserted struct s.n"}},
    {"ReservedShrankTooLittle",
     s("int reserved[2]; int z;"),
     s("int n; int reserved[2]; int z;"),
     {"breaking member-inserted struct s.n"}},
    {"ReservedDropped",
     s("int a; int reserved;"),
     s("int a;"),
     {"breaking record-shrunk struct s"}},
    {"ArrayFollowsSentinel",
     "enum { A, N_MAX };" + s("int v[N_MAX]; int z;"),
     "enum { A, B, N_MAX };" + s("int v[N_MAX]; int z;"),
     {"breaking member-resized struct s.v", "compatible name-added B",
      "compatible sentinel-grown N_MAX"}},
    {"FlexibleElementResized",
     s("int n; short v[];"),
     s("int n; int v[];"),
     {"breaking member-resized struct s.v"}},
    {"OneElementBecameFlexible",
     s("int n; int v[1];"),
     s("int n; int v[];"),
     {"breaking member-resized struct s.v"}},
    {"SwappedWhileWrapped",
     s("int a, b;"),
     s("struct { int b, a; } w;"),
     {"breaking member-moved struct s.a"}},
    {"TaggedAndChanged",
     "typedef struct { int a, b; } s_t;",
     "typedef struct s { int b, a; } s_t;",
     {"breaking member-moved struct s.a", "review name-changed s_t -> struct s"}},

    {"ReservedUsed",
     s("__aligned_u64 a; __u32 b; __u32 reserved;"),
     s("__aligned_u64 a; __u32 b; __u16 n; __u16 reserved;"),
     {"compatible reserved-used struct s.n"}},
    {"ReservedUsedUp",
     s("int a; int __spare0;"),
     s("int a; int n;"),
     {"compatible reserved-used struct s.n"}},
    {"ResArrayUsed",
     s("int res[3]; int z;"),
     s("int n; int res[2]; int z;"),
     {"compatible reserved-used struct s.n", "review name-assumed struct s.res"}},
    {"ResultIsData",
     s("int res; int z;"),
     s("short n, m; int z;"),
     {"breaking member-removed struct s.res"}},
    {"ReservedBitUsed",
     s("unsigned a:1, __reserved_1:31;"),
     s("unsigned a:1, n:1, __reserved_1:30;"),
     {"compatible reserved-used struct s.n"}},
    {"UnnamedBitUsed",
     s("unsigned a:1, :3, z:1;"),
     s("unsigned a:1, n:1, :2, z:1;"),
     {"compatible reserved-used struct s.n"}},
    {"PaddingUsed",
     s("char a; int b;"),
     s("char a, n; int b;"),
     {"compatible reserved-used struct s.n"}},
    {"ZeroBecameFlexible",
     s("int n; int v[0];"),
     s("int n; int v[];"),
     {"compatible flexible-array struct s.v"}},
    {"WrappedInUnion",
     s("int a, b;"),
     s("int a; union { int b; float n; };"),
     {"compatible member-added struct s.n", "compatible member-wrapped struct s.b"}},
    {"WrappedInStructGroup",
     s("int a, b;"),
     "#include <linux/stddef.h>\n" + s("__struct_group(, head, , int a;); int b;"),
     {"compatible member-added struct s.head.a", "compatible member-wrapped struct s.a"}},
    {"SizedGrowth",
     s("__u32 type, size;"),
     s("__u32 type, size, n;"),
     {"compatible sized-growth struct s.n"}},
    {"SizedGrowthBehindFixedIoctl",
     s("__u32 argsz;") + "#define GET _IO('x', 1)\n",
     s("__u32 argsz, n;") + "#define GET _IO('x', 1)\n",
     {"compatible sized-growth struct s.n"}},

    {"SizedGrowthChangesIoctl",
     s("__u32 size;") + read_s,
     s("__u32 size, n;") + read_s,
     {"breaking tail-growth struct s.n -> READ"}},
    {"GrowthMovesOuterMember",
     s("__u32 size;") + "struct o { struct s in; int z; };",
     s("__u32 size, n;") + "struct o { struct s in; int z; };",
     {"breaking tail-growth struct s.n -> struct o"}},
    {"GrowthChangesStride",
     s("int a;") + "struct o { int n; struct s v[]; };",
     s("int a, n;") + "struct o { int n; struct s v[]; };",
     {"breaking tail-growth struct s.n -> struct o"}},
    {"InnerChangeIsReportedOnce",
     s("int a, b;") + "struct o { struct s x, y; };\n" + read_s,
     s("int b, a;") + "struct o { struct s x, y; };\n" + read_s,
     {"breaking member-moved struct s.a -> READ, struct o"}},
    {"ArgumentRenamedAndChanged",
     "struct t { int a, b; };\n#define READ _IOR('x', 1, struct t)\n",
     s("int b, a;") + read_s,
     {"breaking member-moved struct s.a -> READ", "compatible name-added struct s",
      "review ioctl-retyped READ", "review name-removed struct t"}},
    {"UnsizedGrowth", s("int a;"), s("int a, n;"), {"review tail-growth struct s.n"}},
    {"SizeOfABuffer",
     s("__u32 size; __u32 addr;"),
     s("__u32 size; __u32 addr; __u32 n;"),
     {"review tail-growth struct s.n"}},
    {"Renamed", s("int a;"), s("int b;"), {"review member-renamed struct s.a"}},
    {"OtherByteOrder", s("__le32 a;"), s("__be32 a;"), {"review member-retyped struct s.a"}},
    {"OtherPointee", s("__u32 *p;"), s("__u64 *p;"), {"review member-retyped struct s.p"}},
    {"PointeeMadeConst",
     s("int *p;"),
     s("const int *p;"),
     {"compatible member-retyped struct s.p"}},
    {"OtherSign", s("int a;"), s("unsigned a;"), {"review member-retyped struct s.a"}},
    {"Realigned",
     s("__u64 a;"),
     s("__aligned_u64 a;"),
     {"review record-realigned struct s on i386"}},
    {"RecordRemoved", s("int a;"), "", {"review name-removed struct s"}},
    {"NewMismatch",
     "",
     s("__u64 a; __u32 b;") + read_s,
     {"compatible name-added READ", "review new-mismatch struct s on i386,x86_64 -> READ"}},
    {"OldMismatchIsNoNews",
     s("long a; char reserved[8];"),
     s("long a; char n; char reserved[7];"),
     {"compatible reserved-used struct s.n"}},
};

const Case constant_cases[] = {
    {"Macro", "#define A 1\n", "#define A 2\n", {"breaking value-changed A"}},
    {"Respelt", "#define A 16\n", "enum { A = 1 << 4 };\n", {}},
    {"OnOneAbi",
     "#define A 1\n",
     "#ifdef __aarch64__\n#define A 2\n#else\n#define A 1\n#endif\n",
     {"breaking value-changed A on aarch64", "review new-mismatch A on arm,aarch64"}},
    {"EnumeratorInserted",
     "enum e { A, B, C, D };",
     "enum e { A, N, B, C, D };",
     {"breaking value-changed B -> C, D", "compatible name-added N"}},
    {"Derived",
     "#define A 1\n#define B (A + 1)\n",
     "#define A 2\n#define B (A + 1)\n",
     {"breaking value-changed A -> B"}},
    {"IoctlRenumbered",
     "#define GET _IOR('x', 1, int)\n",
     "#define GET _IOR('x', 2, int)\n",
     {"breaking ioctl-changed GET"}},
    {"IoctlNamedLikeASentinel",
     "#define X_MAX _IO('x', 1)\n",
     "#define X_MAX _IO('x', 2)\n",
     {"breaking ioctl-changed X_MAX"}},
    {"EnumWidened",
     "enum e { A };",
     "enum e { A, N = 1ULL << 40 };",
     {"breaking enum-resized enum e", "compatible name-added N"}},
    {"SentinelGrown",
     "enum e { A, __E_MAX };\n#define E_MAX (__E_MAX - 1)\n",
     "enum e { A, N, __E_MAX };\n#define E_MAX (__E_MAX - 1)\n",
     {"compatible name-added N", "compatible sentinel-grown E_MAX",
      "compatible sentinel-grown __E_MAX"}},
    {"MacroSentinelGrown",
     "#define A 9\n#define NSIGSEGV 9\n",
     "#define A 9\n#define N 10\n#define NSIGSEGV 10\n",
     {"compatible name-added N", "compatible sentinel-grown NSIGSEGV"}},
    {"BitSentinelGrown",
     "enum { A = 4, __E_MAX = 8 };",
     "enum { A = 4, N = 8, __E_MAX = 16 };",
     {"compatible name-added N", "compatible sentinel-grown __E_MAX"}},
    {"AliasOfTheLastFlag",
     "enum { A = 2, LAST = A, MASK = 3 };",
     "enum { A = 2, N = 4, LAST = N, MASK = 3 };",
     {"compatible name-added N", "compatible sentinel-grown LAST"}},
    {"PrivateLastEnumerator",
     "enum e { A, __INTERNAL };",
     "enum e { A, N, __INTERNAL };",
     {"compatible name-added N", "compatible sentinel-grown __INTERNAL"}},
    {"SentinelFell",
     "#define NAME_MAX_LEN 32\n",
     "#define NAME_MAX_LEN 16\n",
     {"breaking value-changed NAME_MAX_LEN"}},
    {"EntryNamedLikeASentinel",
     "enum e { A, RATE_MAX, Z };",
     "enum e { A, N, RATE_MAX, Z };",
     {"breaking value-changed RATE_MAX -> Z", "compatible name-added N"}},
    {"NumberedEntryNamedLikeASentinel",
     "enum e { RATE_MAX = 1, Z = 2 };",
     "enum e { N = 1, Z = 2, RATE_MAX = 3 };",
     {"breaking value-changed RATE_MAX", "compatible name-added N"}},
    {"CommandThatAsksForACount",
     "#define GET_COUNT 1\n",
     "#define GET_COUNT 2\n",
     {"breaking value-changed GET_COUNT"}},
    {"SystemCallNamedLikeASentinel",
     "#define __NR_sched_get_priority_max 1\n",
     "#define __NR_sched_get_priority_max 2\n",
     {"breaking value-changed __NR_sched_get_priority_max"}},
    {"SizeThatMayCount",
     "enum e { A, ID_SIZE };",
     "enum e { A, N, ID_SIZE };",
     {"compatible name-added N", "review limit-changed ID_SIZE"}},
    {"LimitRaised",
     "#define MAX_CPUS 8\n",
     "#define MAX_CPUS 64\n",
     {"review limit-changed MAX_CPUS"}},
    {"MaskWidened",
     "#define A 1\n#define B 2\n#define X_IOCTLS (A | B)\n",
     "#define A 1\n#define B 2\n#define N 4\n#define X_IOCTLS (A | B | N)\n",
     {"compatible name-added N", "review mask-widened X_IOCTLS"}},
    {"FieldMaskWidened",
     "#define ID_MASK 0xf\n",
     "#define ID_MASK 0xff\n",
     {"breaking value-changed ID_MASK"}},
    {"ReservedMaskUsed",
     "#define CAP_RESERVED 0xe\n",
     "#define N 2\n#define CAP_RESERVED 0xc\n",
     {"compatible name-added N", "compatible reserved-used CAP_RESERVED"}},
    {"Version",
     "#define X_ABI_PATCH 3\n",
     "#define X_ABI_PATCH 0\n",
     {"review version-changed X_ABI_PATCH"}},
    {"DeviceMinor",
     "#define X_MINOR 3\n",
     "#define X_MINOR 4\n",
     {"breaking value-changed X_MINOR"}},
    {"SignBitMadeUnsigned",
     "#define A ((int)0x80000000)\n",
     "#define A (1U << 31)\n",
     {"compatible constant-retyped A"}},
    {"Renamed",
     "#define MODE_OLD 1\n",
     "#define MODE_NEW 1\n",
     {"review name-changed MODE_OLD -> MODE_NEW"}},
    {"UnrelatedWithTheSameValue",
     "#define GONE 1\n",
     "#define FRESH 1\n",
     {"compatible name-added FRESH", "review name-removed GONE"}},
    {"ArgumentLost",
     s("int a;") + read_s,
     read_s,
     {"review name-removed struct s", "review value-unknown READ"}},
};

const Case name_cases[] = {
    {"DataNamedLikePadding",
     s("__u32 id; __u32 bytes_reserved;"),
     s("__u32 id; __u16 a, b;"),
     {"breaking member-removed struct s.bytes_reserved"}},
    {"ValueNamedLikeAnEnd",
     "enum { SEEK_START, TAPE_SEEK_END };\n",
     "enum { SEEK_START, SEEK_MARK, TAPE_SEEK_END };\n",
     {"compatible name-added SEEK_MARK", "review limit-changed TAPE_SEEK_END"}},
    {"AttributeNamedLikeALimit",
     "enum { NIC_ATTR_ID, NIC_ATTR_MAX_QP };\n",
     "enum { NIC_ATTR_ID, NIC_ATTR_MTU, NIC_ATTR_MAX_QP };\n",
     {"compatible name-added NIC_ATTR_MTU", "review limit-changed NIC_ATTR_MAX_QP"}},
    {"FlagNamedLikeAnEnd",
     "enum { F_SYNC = 4, F_MAX = 8 };",
     "enum { F_SYNC = 4, F_NEW = 8, F_MAX = 16 };",
     {"compatible name-added F_NEW", "review limit-changed F_MAX"}},
    {"ShiftedFlagNamedLikeAnEnd",
     "#define F_LAST (1 << 0)\n",
     "#define F_NEW (1 << 0)\n#define F_LAST (1 << 1)\n",
     {"compatible name-added F_NEW", "review limit-changed F_LAST"}},
    {"MacroWithACounterpart",
     "#define GO_FIRST 1\n#define GO_LAST 2\n",
     "#define GO_FIRST 1\n#define GO_UP 2\n#define GO_LAST 3\n",
     {"compatible name-added GO_UP", "review limit-changed GO_LAST"}},
    {"EntryThatEndsLikeACount",
     "enum { DEV_ID, DEV_QUEUE_NUM };",
     "enum { DEV_ID, DEV_MTU, DEV_QUEUE_NUM };",
     {"compatible name-added DEV_MTU", "review limit-changed DEV_QUEUE_NUM"}},
    {"EntryThatEndsLikeALimit",
     "#define REG_ID 4\n#define REG_TEMP_MAX 5\n",
     "#define REG_ID 4\n#define REG_FAN 5\n#define REG_TEMP_MAX 6\n",
     {"compatible name-added REG_FAN", "review limit-changed REG_TEMP_MAX"}},
    {"EntryThatStartsLikeACount",
     "enum option { TIMEOUT, NUM_RETRIES };",
     "enum option { TIMEOUT, PORT, NUM_RETRIES };",
     {"compatible name-added PORT", "review limit-changed NUM_RETRIES"}},
    {"TypeNamedNum",
     "enum { T_STR, T_NUM };",
     "enum { T_STR, T_LIST, T_NUM };",
     {"compatible name-added T_LIST", "review limit-changed T_NUM"}},
    {"CountOfItsEnum",
     "enum colour { RED, NUM_COLOURS };",
     "enum colour { RED, BLUE, NUM_COLOURS };",
     {"compatible name-added BLUE", "compatible sentinel-grown NUM_COLOURS"}},
    {"CountOfItsMacros",
     "#define LED_A 1\n#define LED_MAX 2\n",
     "#define LED_A 1\n#define LED_B 2\n#define LED_MAX 3\n",
     {"compatible name-added LED_B", "compatible sentinel-grown LED_MAX"}},
    {"KernelEndMarker",
     "enum { NIC_ATTR_ID, __NIC_ATTR_MAX };\n",
     "enum { NIC_ATTR_ID, NIC_ATTR_MTU, __NIC_ATTR_MAX };\n",
     {"compatible name-added NIC_ATTR_MTU", "compatible sentinel-grown __NIC_ATTR_MAX"}},
    {"BeforeAClosingMarker",
     "struct s { __u32 a; char end[]; } __attribute__((aligned(32)));\n",
     "struct s { __u32 a, b; char end[]; } __attribute__((aligned(32)));\n",
     {"compatible reserved-used struct s.b"}},
};

const Case symbol_cases[] = {
    {"ThroughAKnownMacro",
     "#define A GENMASK(3, 0)\n",
     "#define A GENMASK(7, 4)\n",
     {"breaking value-changed A"}},
    {"ThroughAnUnknownMacro",
     "#define A SCALE(3)\n",
     "#define A SCALE(4)\n",
     {"review value-unknown A"}},
    {"UnknownMacroRespaced", "#define A SCALE(3)\n", "#define A SCALE( 3 ) /* as before */\n", {}},
    {"Typedef",
     "typedef __u16 handle;\n",
     "typedef __u32 handle;\n",
     {"breaking typedef-changed handle"}},
    {"ByteOrderBehindATypedef",
     "typedef __le32 word;\n" + s("word a;"),
     "typedef __be32 word;\n" + s("word a;"),
     {"review member-retyped struct s.a", "review typedef-changed word"}},
    {"Parameter",
     "int open_it(int mode);\n",
     "int open_it(int mode, int flags);\n",
     {"breaking signature-changed open_it"}},
    {"ParameterRenamed", "int open_it(int mode);\n", "int open_it(int how);\n", {}},
    {"FunctionRemoved", "int open_it(void);\n", "", {"breaking symbol-removed open_it"}},
    {"Variable",
     "extern int count;\n",
     "extern long long count;\n",
     {"breaking variable-changed count"}},
    {"String",
     "#define PATH \"/dev/a\"\n",
     "#define PATH \"/dev/b\"\n",
     {"review definition-changed PATH"}},
    {"FunctionLikeMacro",
     "#define UNIT(x) ((x) >> 4)\n",
     "#define UNIT(x) ((x) >> 5)\n",
     {"review definition-changed UNIT"}},
    {"MacroParameterRenamed", "#define UNIT(x) ((x) >> 4)\n", "#define UNIT(n) ((n)>>4)\n", {}},
    {"Pointee", s("__u16 *p;"), s("__u32 *p;"), {"review member-retyped struct s.p"}},
    {"Callback",
     s("int (*done)(int);"),
     s("int (*done)(void *, int);"),
     {"breaking signature-changed struct s.done"}},
};

class Verdicts : public testing::TestWithParam<Case> {};

TEST_P(Verdicts, AreTheSameFromHeadersAndFromSnapshots) {
  const Workspace folder;
  const std::string includes = "#include <linux/ioctl.h>\n#include <linux/types.h>\n";
  folder.write("old.h", includes + GetParam().before);
  folder.write("new.h", includes + GetParam().after);
  const Words& expected = GetParam().changes;
  const Outcome outcome = drift_json(folder, {"old.h", "new.h"});
  EXPECT_EQ(changes_in(outcome), expected);
  EXPECT_EQ(outcome.status, !expected.empty() && expected.front().starts_with("breaking") ? 1 : 0);

  ASSERT_EQ(folder.abiparity({"dump", "old.h", "-o", "old.json"}).status, 0);
  ASSERT_EQ(folder.abiparity({"dump", "new.h", "-o", "new.json"}).status, 0);
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", "new.json"})), expected);
  EXPECT_EQ(changes_in(drift_json(folder, {"new.json", "new.h"})), Words{});

  for (const auto& change : all_changes(outcome.json())) {
    EXPECT_EQ(folder.abiparity({"explain", string(change, "rule")}).status, 0);
  }
}

std::string case_name(const testing::TestParamInfo<Case>& info) { return info.param.name; }
INSTANTIATE_TEST_SUITE_P(Records, Verdicts, testing::ValuesIn(record_cases), case_name);
INSTANTIATE_TEST_SUITE_P(Constants, Verdicts, testing::ValuesIn(constant_cases), case_name);

INSTANTIATE_TEST_SUITE_P(Names, Verdicts, testing::ValuesIn(name_cases), case_name);
INSTANTIATE_TEST_SUITE_P(Symbols, Verdicts, testing::ValuesIn(symbol_cases), case_name);

TEST(Symbols, VirtualFunctionsKeepTheirOrder) {
  const Workspace folder;
  folder.write("old.hpp", "struct Port { virtual void open(); virtual void close(); };\n");
  folder.write("new.hpp", "struct Port { virtual void close(); virtual void open(); };\n");
  EXPECT_EQ(changes_in(drift_json(folder, {"old.hpp", "new.hpp"})),
            Words{"breaking virtuals-changed Port"});
}

TEST(Symbols, QuietNamesTheAbiWhereOnlyOneBreaks) {
  const Workspace folder;
  folder.write("old.h", s("long a;"));
  folder.write("new.h", s("int a;"));
  EXPECT_TRUE(
      contains(folder.abiparity({"drift", "-q", "--abi", "i386,x86_64", "old.h", "new.h"}).out,
               "only on x86_64"));
}

// As when perf's CoreSight packet learnt of A32 and T32.
TEST(Report, CollapsesShiftedMembersUnderTheInsertion) {
  const Workspace folder;
  const std::string rest = "__u64 first; __u64 last; __u8 taken; __u8 trap; int cpu; };\n";
  folder.write("old.h", "struct packet { __u64 kind; " + rest);
  folder.write("new.h", "struct packet { __u64 kind; __u32 isa; __u32 count; " + rest);
  const Outcome outcome = folder.abiparity({"drift", "old.h", "new.h"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "'isa' was inserted in 'struct packet' before 'first'"));
  EXPECT_TRUE(contains(outcome.out, "'first' to 'cpu' (5 members) move 8 bytes later"));
  EXPECT_EQ(changes_in(drift_json(folder, {"old.h", "new.h"})),
            Words{"breaking member-inserted struct packet.isa"});
}

TEST(Report, KeepsANewMismatchApartFromOtherChanges) {
  const Workspace folder;
  folder.write("old.h", s("__u64 a;"));
  folder.write("new.h", s("__u64 a; __u32 n;"));
  EXPECT_EQ(objects(drift_json(folder, {"old.h", "new.h"}).json(), "findings").size(), 2);
}

TEST(Limits, RecordsThatDoubleFortyTimesAreComparedOnce) {
  const Workspace folder;
  std::string levels;
  for (int level = 1; level <= 40; ++level) {
    levels += llvm::formatv("struct r{0} {{ struct r{1} x, y; };\n", level, level - 1);
  }
  folder.write("old.h", "struct r0 { char a, b; };\n" + levels);
  folder.write("new.h", "struct r0 { char b, a; };\n" + levels);
  const auto changes =
      all_changes(drift_json(folder, {"--abi", "x86_64", "old.h", "new.h"}).json());
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(strings(changes.front(), "affects").size(), 40);
}

}  // namespace
}  // namespace abiparity::test
