// Copies in C: each way to be wrong, and each honest habit beside it.

#include "mirror/mirroring.hpp"

namespace abiparity::test {
namespace {

struct CopyCase {
  const char* name;
  /// The members of `struct rec`.
  const char* original;
  const char* copy;
  Words findings;
  const char* compiler = "i686-linux-gnu-gcc";
};

constexpr const char* big_endian_gcc = "powerpc-linux-gnu-gcc";
const Words fine;
/// On i386 the original has no such padding.
const Words kernels_only{"warning mirror-one-side struct rec.frames"};

const CopyCase copy_cases[] = {
    {"Equal", "u64 ip; u32 pid, tid;", "u64 ip; u32 pid, tid;", fine},
    {"Renamed", "u64 ip; u32 pid, tid;", "u64 address; u32 process, thread;", fine},
    {"LongForU64",
     "u64 ip; u32 pid, tid;",
     "unsigned long ip; u32 pid, tid;",
     {"error mirror-type struct rec.ip"}},
    {"RenamedLongForU64",
     "u64 ip; u32 pid, tid;",
     "unsigned long at; u32 p, t;",
     {"error mirror-type struct rec.at"}},
    {"LongAfterAWord",
     "u32 pid; u64 ip;",
     "u32 pid; unsigned long ip;",
     {"error mirror-type struct rec.ip"}},
    {"PaddedLongStillLosesBits",
     "u64 ip;",
     "unsigned long ip; u32 pad;",
     {"error mirror-type struct rec.ip"}},
    {"PaddedShortIsLuck",
     "u32 mode;",
     "unsigned short mode, pad;",
     {"warning mirror-luck struct rec.mode"}},
    {"ZeroesPutToUse", "u8 flags; u8 sa_zero[3];", "u8 sa_zero[4];", fine},
    {"BesideACloserName", "u64 at;",
     "u64 at; }; struct __rec { u32 at; } other; struct last { int x;", fine},
    {"PaddedPointerIsLuck",
     "u64 buffer;",
     "void *buffer; u32 pad;",
     {"warning mirror-luck struct rec.buffer"}},
    {"PaddedPointerInHighHalf",
     "u64 buffer;",
     "void *buffer; u32 pad;",
     {"error mirror-type struct rec.buffer"},
     big_endian_gcc},
    {"PaddedPointerInLowHalf",
     "u64 buffer;",
     "u32 pad; void *buffer;",
     {"warning mirror-luck struct rec.buffer"},
     big_endian_gcc},
    {"NamedHalves", "u64 addr;", "u32 addr_lo, addr_hi;", fine},
    {"NamedHalvesSwapped",
     "u64 addr;",
     "u32 addr_lo, addr_hi;",
     {"error mirror-type struct rec.addr_lo"},
     big_endian_gcc},
    {"OneWordForTwoValues", "u32 pid, tid;", "u64 ids;", {"error mirror-type struct rec.ids"}},
    {"FloatForInteger", "u32 gain;", "float gain;", {"error mirror-type struct rec.gain"}},
    {"OtherSign", "u32 pid;", "int pid;", {"note mirror-sign struct rec.pid"}},
    {"MissingHole",
     "u32 state; u64 frames; u32 a, b;",
     "u32 state; u64 frames; u32 a, b;",
     {"error mirror-offset struct rec.frames"}},
    {"TwoMissingHoles",
     "u32 a; u64 b; u32 c; u64 d;",
     "u32 a; u64 b; u32 c; u64 d;",
     {"error mirror-offset struct rec.b", "error mirror-offset struct rec.d"}},
    {"RenamedAndSlipped",
     "u32 state; u64 frames;",
     "u32 s; u64 n;",
     {"error mirror-offset struct rec.n"}},
    {"BlankPadding", "u32 state; u64 frames;", "u32 state; char pad[4]; u64 frames;", kernels_only},
    {"UnnamedBitFieldAsPadding", "u32 state; u64 frames;", "u32 state; u32 : 32; u64 frames;",
     kernels_only},
    {"MissingTail",
     "u64 litres; u32 resets;",
     "u64 litres; u32 resets;",
     {"error mirror-size struct rec"}},
    {"Swapped", "u32 pid, tid;", "u32 tid, pid;", {"error mirror-offset struct rec.tid"}},
    {"MemberLeftOut", "u32 a, b, c;", "u32 a, c;", {"error mirror-offset struct rec.c"}},
    {"MemberInAHole", "u8 a, b; u32 c;", "u8 a; u32 c;", {"warning mirror-missing struct rec.b"}},
    {"PackedOriginal",
     "u8 a; u32 b __attribute__((packed));",
     "u8 a; u32 b;",
     {"error mirror-offset struct rec.b"}},
    {"WordForBitFields", "u64 a : 1, b : 2, reserved : 61; u64 c;", "u64 flags, c;", fine},
    {"WordNamedAsTheFirstBit", "u32 a : 1, b : 2; u32 c;", "u32 a, c;", fine, big_endian_gcc},
    {"WordTooShortForBitFields",
     "u64 a : 30, b : 30; u32 c, d;",
     "u32 flags, c, d;",
     {"error mirror-type struct rec.flags"}},
    {"BitFieldsForAWord", "u32 flags;", "u32 a : 1, b : 4;", fine},
    {"BitFieldTooWide",
     "u32 a : 1, b : 2;",
     "u32 a : 2, b : 2;",
     {"error mirror-type struct rec.a"}},
    {"BitFieldsSwapped",
     "u32 a : 1, b : 1;",
     "u32 b : 1, a : 1;",
     {"error mirror-offset struct rec.b"}},
    {"OneViewOfAUnion", "union { u64 period, freq; }; u64 c;", "u64 sample, c;", fine},
    {"ShortViewOfAUnion", "union { int fd; u64 raw; } data; u64 c;", "int fd; char pad[4]; u64 c;",
     fine},
    {"NoViewOfAUnion",
     "union { u64 period, freq; }; u32 c, d;",
     "long sample; u32 c, d;",
     {"error mirror-type struct rec.sample"}},
    {"ViewOfItsOwn", "u64 id;", "union { u64 id; struct { short a, b; int c; } parts; };", fine},
    {"BytesForWhatIsOpaque", "u32 kind; struct { u32 a; short b, c; } body;",
     "u32 kind; u8 body[8];", fine},
    {"TooFewBytes",
     "u32 kind; struct { u32 a, b; } body; u32 end;",
     "u32 kind; u8 body[4]; u32 end;",
     {"error mirror-offset struct rec.end"}},
    {"BytesCutANumber",
     "u64 a; u64 b;",
     "u8 head[4]; u32 x; u64 b;",
     {"error mirror-type struct rec.head"}},
    {"ShorterArray",
     "char name[16]; u32 n;",
     "char name[12]; u32 n;",
     {"error mirror-type struct rec.name"}},
    {"ArrayForMembers", "u32 x, y, z;", "u32 position[3];", fine},
    {"LongsForWords",
     "u64 bits[2];",
     "unsigned long bits[4];",
     {"warning mirror-luck struct rec.bits"}},
    {"LongsForBigEndianWords",
     "u64 bits[2];",
     "unsigned long bits[4];",
     {"error mirror-type struct rec.bits"},
     big_endian_gcc},
    {"Flattened", "struct { u32 sec, nsec; } time; u32 n;", "u32 sec, nsec, n;", fine},
    {"FlattenedAndSwapped",
     "struct { u32 sec, nsec; } time;",
     "u32 nsec, sec;",
     {"error mirror-offset struct rec.nsec"}},
    {"PrefixDroppedAndSwapped",
     "u32 st_uid, st_gid;",
     "u32 gid, uid;",
     {"error mirror-offset struct rec.gid"}},
    {"OtherStride",
     "struct { u64 a; u32 b; } rows[2];",
     "struct { u64 a; u32 b; } rows[2]; u64 pad;",
     {"error mirror-type struct rec.rows"}},
    {"FlexibleLeftOut", "u32 n; u32 data[];", "u32 n;", fine},
    {"FlexibleFilledIn", "u32 n; u32 data[];", "u32 n; u32 data[8];", fine},
    {"FlexibleOfLongs",
     "u64 n; u64 ips[];",
     "u64 n; unsigned long ips[];",
     {"error mirror-type struct rec.ips"}},
    {"OlderVersion",
     "u32 type, size; u64 config, later;",
     "u32 type, size; u64 config;",
     {"note mirror-version struct rec"}},
    {"NewerVersion",
     "u32 argsz, flags;",
     "u32 argsz, flags; u64 later;",
     {"note mirror-version struct rec"}},
    {"PerhapsOlderVersion",
     "u32 len, flags; u64 later;",
     "u32 len, flags;",
     {"warning mirror-version struct rec"}},
    {"SizeInAHeader",
     "struct { u32 size, id; } head; u64 later;",
     "u32 size, id;",
     {"note mirror-version struct rec"}},
    {"ShorterWithoutASize",
     "u32 type, flags; u64 later;",
     "u32 type, flags;",
     {"error mirror-size struct rec"}},
    {"SizeOfABufferIsNoExcuse",
     "u64 buffer; u32 size, flags;",
     "u64 buffer; u32 size;",
     {"error mirror-size struct rec"}},
    {"ReservedPutToUse", "u32 a; u32 reserved[3];", "u32 a, flags; u64 extra;", fine},
    {"FaultOfAnInnerRecord",
     "struct part { u64 at; } part; u64 n;",
     "struct part { long at; } part; u64 n;",
     {"error mirror-type struct part.at -> struct rec"}},
    {"InnerRecordOfAnotherName",
     "struct part { u64 at; } part; u64 n;",
     "struct piece { long at; } part; u64 n;",
     {"error mirror-type struct rec.part.at"}},
    {"AllRenamedAndShorter",
     "u64 addr, len, flags;",
     "unsigned long start, size;",
     {"error mirror-type struct rec.start"}},
    {"RenamedFlexibleOfLongs",
     "u64 n; u64 ips[];",
     "u64 n; unsigned long stack[64];",
     {"error mirror-type struct rec.stack"}},
    {"NarrowViewBesideBytes",
     "union { u64 addr; u8 raw[8]; } u;",
     "unsigned long addr; u32 pad;",
     {"error mirror-type struct rec.addr"}},
    {"SwappedInsideAView",
     "union { u32 a; struct { u64 x, y; } b; } u;",
     "u64 y, x;",
     {"error mirror-offset struct rec.y"}},
    {"TwoWordsForBitFields", "u64 a : 1, rest : 63;", "u32 flags, more;", fine},
    {"RenamedBitFieldTooWide",
     "u32 a : 1, b : 2;",
     "u32 x : 2, y : 1;",
     {"error mirror-type struct rec.x"}},
    {"CamelPrefixAndSwapped",
     "u32 kind, len;",
     "u32 mLen, mKind;",
     {"error mirror-offset struct rec.mLen"}},
    {"Namesake",
     "u64 ip; u32 pid, tid;",
     "struct rec *next; char *label;",
     {"warning mirror-namesake struct rec", "unchecked"}},
};

std::string record_with(const std::string& members) {
  return "typedef unsigned long long u64; typedef unsigned u32; typedef unsigned char u8;\n"
         "struct rec { " +
         members + " };\n";
}

class Copies : public testing::TestWithParam<CopyCase> {};

TEST_P(Copies, AreJudged) {
  const CopyCase& it = GetParam();
  REQUIRE_PROGRAMS(Words{it.compiler});
  const Workspace folder;
  folder.write("kernel.h", record_with(it.original));
  folder.write("copy.c", record_with(it.copy) + "struct rec in_use;\n");
  ASSERT_TRUE(succeeds(folder.run({it.compiler, "-g", "-c", "copy.c"})));
  const Outcome outcome = mirror_json(folder, {"copy.o", "kernel.h"});
  EXPECT_EQ(mirror_findings(outcome), it.findings) << outcome.err;
  const bool has_error = !it.findings.empty() && it.findings.front().starts_with("error");
  EXPECT_EQ(outcome.status, llvm::is_contained(it.findings, "unchecked") ? 2 : has_error);
}

INSTANTIATE_TEST_SUITE_P(InC, Copies, testing::ValuesIn(copy_cases),
                         [](const auto& info) { return info.param.name; });

class Mirror : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_PROGRAMS(Words{"i686-linux-gnu-gcc"});
    folder.write("kernel.h",
                 "#include <linux/types.h>\nstruct pcm_status { __u32 state; __u64 frames; };\n");
  }

  void compile(const std::string& source) {
    folder.write("src/copy.c", source);
    ASSERT_TRUE(succeeds(folder.run({"i686-linux-gnu-gcc", "-g", "-c", "src/copy.c"})));
  }

  const std::string slipped =
      "struct PcmStatus {\n  unsigned state;\n  unsigned long long frames;\n} in_use;\n";
  Workspace folder;
};

TEST_F(Mirror, PointsAtTheCopyAndSaysWhenTheHeaderDiffersToo) {
  compile(slipped);
  const Outcome outcome = folder.abiparity({"mirror", "copy.o", "kernel.h"});
  EXPECT_TRUE(
      contains(outcome.out, "src/copy.c:3:22: error: 'frames' of 'struct PcmStatus' is at byte 4"));
  EXPECT_TRUE(contains(outcome.out, "3 |   unsigned long long frames;"));
  EXPECT_TRUE(contains(outcome.out, "the copy fits the header on i386"));
  EXPECT_FALSE(contains(outcome.out, "pad[4]"));
  EXPECT_TRUE(succeeds(folder.abiparity({"mirror", "--abi", "i386", "copy.o", "kernel.h"})));
}

TEST_F(Mirror, SaysWhichSideACopyFitsAndAdvisesNothingThatBreaksTheOther) {
  const auto judge = [&](const std::string& word, const std::string& code) {
    compile("struct timeval { " + word +
            " tv_sec, tv_usec; };\n"
            "struct input_event { struct timeval time; unsigned short type; " +
            code + " code; int value; } in_use;\n");
    return mirror_json(folder, {"copy.o", "--system", "linux/input.h"});
  };
  const Outcome own = judge("long", "unsigned short");
  EXPECT_EQ(own.status, 0);
  EXPECT_TRUE(contains(own.out, "the copy fits the header on i386"));
  const Outcome kernels = judge("long long", "unsigned short");
  EXPECT_EQ(mirror_findings(kernels),
            Words{"warning mirror-one-side struct timeval.tv_sec -> struct input_event"});
  const Outcome neither = judge("long", "unsigned");
  EXPECT_EQ(neither.status, 1);
  EXPECT_TRUE(contains(neither.out, "fits neither"));
  for (const Outcome& outcome : {own, kernels, neither})
    EXPECT_FALSE(contains(outcome.out, "int64_t"));
}

TEST_F(Mirror, NamesAHeaderThatTheProgramsOwnAbiCannotRead) {
  folder.write("kernel.h", "#ifdef __i386__\n#error\n#endif\nstruct a { int x; };\n");
  compile("struct a { int x; } in_use;\n");
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"copy.o", "kernel.h"})), Words{"unchecked"});
}

TEST_F(Mirror, WritesEveryFormat) {
  compile(slipped);
  for (const char* format : {"sarif", "markdown", "html", "github"}) {
    const Outcome outcome = folder.abiparity({"mirror", "--format", format, "copy.o", "kernel.h"});
    EXPECT_EQ(outcome.status, 1) << format;
    EXPECT_TRUE(contains(outcome.out, "mirror-offset"));
    EXPECT_TRUE(contains(outcome.out, "src/copy.c"));
  }
}

TEST_F(Mirror, TakesCommentsSpecsAndBaselines) {
  compile(slipped);
  const Words command{"mirror", "copy.o", "kernel.h"};
  folder.write(
      "spec.yaml",
      "schema: 1\nwaivers:\n  - {rule: mirror-offset, subject: struct PcmStatus, reason: known}\n");
  EXPECT_TRUE(succeeds(folder.abiparity(command + Words{"--spec", "spec.yaml"})));
  EXPECT_TRUE(succeeds(folder.abiparity(command + Words{"--write-baseline", "known.json"})));
  EXPECT_TRUE(succeeds(folder.abiparity(command + Words{"--baseline", "known.json"})));
  compile(
      "struct PcmStatus {\n  unsigned state;\n"
      "  unsigned long long frames; // abiparity: waive mirror-offset: translated\n} in_use;\n");
  EXPECT_TRUE(contains(folder.abiparity(command).out, "0 errors and 0 warnings"));
}

TEST_F(Mirror, PairsOtherNamesOnRequest) {
  compile("struct mine { unsigned state; unsigned long long frames; } in_use;\n");
  const Words files{"copy.o", "kernel.h"};
  EXPECT_EQ(mirror_findings(mirror_json(folder, files)), Words{"unchecked"});
  EXPECT_EQ(mirror_findings(mirror_json(folder, Words{"--map", "mine=pcm_status"} + files)),
            Words{"error mirror-offset struct mine.frames"});
  for (const char* wrong : {"mine", "mine=absent", "absent=pcm_status"}) {
    const Outcome outcome = folder.abiparity(Words{"mirror", "--map", wrong} + files);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "--map"));
  }
}

TEST_F(Mirror, PairsATypedefsSuffixOnlyWhereTheMembersAgree) {
  compile(
      "typedef struct { unsigned state; unsigned long long frames; } pcm_status_t;\npcm_status_t "
      "a;\n");
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"copy.o", "kernel.h"})),
            Words{"error mirror-offset pcm_status_t.frames"});
  compile("typedef struct { int open; } pcm_status_t;\npcm_status_t a;\n");
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"copy.o", "kernel.h"})), Words{"unchecked"});
}

TEST_F(Mirror, JudgesEachVersionInAnArchive) {
  compile("struct pcm_status { unsigned state, pad; unsigned long long frames; } a;\n");
  ASSERT_TRUE(succeeds(folder.run({"mv", "copy.o", "good.o"})));
  compile("struct pcm_status { unsigned state, pad; unsigned long frames, pad2; } b;\n");
  ASSERT_TRUE(succeeds(folder.run({"ar", "rc", "both.a", "good.o", "copy.o"})));
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"both.a", "kernel.h"})),
            (Words{"warning mirror-one-side struct pcm_status.frames",
                   "error mirror-type struct pcm_status.frames"}));
}

TEST_F(Mirror, DoesNotBlameTheCLibrary) {
  const Words arguments{"--abi", "i386", "--system", "copy.o", "asm/termbits.h"};
  compile("#include <termios.h>\nstruct termios in_use;\n");
  EXPECT_EQ(mirror_findings(mirror_json(folder, arguments)),
            (Words{"note mirror-namesake struct termios", "unchecked"}));
  const std::string start =
      "struct termios { unsigned c_iflag, c_oflag, c_cflag, c_lflag; char c_line, ";
  compile(start + "c_cc[32]; unsigned c_ispeed, c_ospeed; } in_use;\n");
  EXPECT_TRUE(contains(folder.abiparity(Words{"mirror"} + arguments).out,
                       "a copy of the C library's 'struct termios'"));
  compile(start + "c_cc[19]; unsigned c_ispeed, c_ospeed; } in_use;\n");
  EXPECT_TRUE(
      contains(folder.abiparity(Words{"mirror"} + arguments).out, "a copy of 'struct termios2'"));
  compile(start + "c_cc[23]; } in_use;\n");
  EXPECT_EQ(mirror_findings(mirror_json(folder, arguments)),
            Words{"error mirror-type struct termios.c_cc"});
}

TEST_F(Mirror, RefusesAnotherByteOrder) {
  compile(slipped);
  const Outcome outcome = folder.abiparity({"mirror", "--abi", "ppc64", "copy.o", "kernel.h"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.err, "byte order"));
}

}  // namespace
}  // namespace abiparity::test
