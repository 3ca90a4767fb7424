// The other readings of a header in `drift`, `mirror`, `gen` and `fix`.

#include "readings/headers.hpp"

namespace abiparity::test {
namespace {

using OtherCommands = OneHeader;

std::string job_with(const std::string& condition, const std::string& members) {
  return text("struct job {{\n{0}\n{1}\n#endif\nint id;\n};\n", condition, members);
}

TEST_F(OtherCommands, DriftReadsBothSizesOfTime) {
  const std::string start = "#include <sys/types.h>\nstruct a { ";
  for (const char* type : {"time_t", "off_t", "ino_t"}) {
    const Outcome outcome = drift(start + "long v; };", start + type + " v; };");
    EXPECT_EQ(outcome.status, 1) << type;
    EXPECT_TRUE(contains(outcome.out, "with a 64-bit time_t"));
  }
  EXPECT_TRUE(
      succeeds(drift(start + "long v; };", start + "time_t v; };", {"--", "-U_TIME_BITS"})));
  EXPECT_TRUE(succeeds(drift(start + "time_t v; };", start + "time_t v; };\n#define NEW 1")));
}

TEST_F(OtherCommands, DriftReadsEveryBranch) {
  for (const char* condition :
       {"#ifdef TRACE", "#ifdef CONFIG_ARM64", "#ifdef __KERNEL__", "#ifdef __clang__"}) {
    EXPECT_EQ(drift(job_with(condition, "int cpu;"), job_with(condition, "int node, cpu;")).status,
              1)
        << condition;
    EXPECT_TRUE(
        succeeds(drift(job_with(condition, "int cpu;"), job_with(condition, "int cpu; /* */"))));
  }
}

TEST_F(OtherCommands, DriftSeesAConditionThatMoves) {
  EXPECT_EQ(
      drift(job_with("#if LEVEL > 2", "int cpu;"), job_with("#if LEVEL > 5", "int cpu;")).status,
      1);
  EXPECT_TRUE(succeeds(
      drift(job_with("#if LEVEL > 2", "int cpu;"), job_with("#if LEVEL >= 3", "int cpu;"))));
}

TEST_F(OtherCommands, ASnapshotHoldsEveryReading) {
  const auto header = [](const char* word, const char* members) {
    return text("#include <time.h>\nstruct a {{ {0} v; };\n{1}", word,
                job_with("#ifdef TRACE", members));
  };
  write("a.h", header("long", "int cpu;"));
  ASSERT_TRUE(succeeds(abiparity({"dump", "--abi", "i386", "a.h", "-o", "a.json"})));
  EXPECT_TRUE(succeeds(abiparity({"drift", "--fail-on", "compatible", "a.json", "a.h"})));
  EXPECT_TRUE(succeeds(abiparity({"drift", "a.json", "a.h", "--", "-UTRACE"})));
  for (const std::string& changed :
       {header("time_t", "int cpu;"), header("long", "int node, cpu;")}) {
    write("a.h", changed);
    EXPECT_EQ(abiparity({"drift", "a.json", "a.h"}).status, 1) << changed;
  }
}

TEST_F(OtherCommands, DriftLeavesWhatOnlyTheKernelHas) {
  const std::string start = "struct job { int id; };\n#ifdef __KERNEL__\nstruct state { ";
  EXPECT_TRUE(succeeds(drift(start + "int a; };\n#endif", start + "long b, a; };\n#endif")));
}

TEST_F(OtherCommands, DriftReportsAChangedBranchThatItCannotRead) {
  const std::string start = "#ifdef VENDOR\nstruct a { vendor_t ";
  EXPECT_EQ(drift(start + "v; };\n#endif", start + "u, v; };\n#endif").status, 2);
  EXPECT_TRUE(succeeds(drift(start + "v; };\n#endif", start + "v; };\n#endif")));
}

TEST_F(OtherCommands, GenSaysWhatItServesInOneBranchOnly) {
  for (const char* condition : {"#ifdef TRACE", "#if SIZEOF_LONG == 8"}) {
    write("a.h", job_with(condition, "int cpu;"));
    for (const char* kind : {"compat", "asserts"}) {
      EXPECT_EQ(abiparity({"gen", kind, "a.h"}).status, 2) << condition << kind;
      EXPECT_TRUE(succeeds(abiparity({"gen", kind, "a.h", "--", "-UTRACE", "-USIZEOF_LONG"})));
    }
  }
  write("a.h", "#ifdef TRACE\nstruct a { long v; };\n#endif\n");
  EXPECT_EQ(abiparity({"gen", "compat", "a.h"}).status, 2);
  write("a.h", "#ifdef TRACE\nstruct a { int v; };\n#endif\n");
  EXPECT_TRUE(succeeds(abiparity({"gen", "compat", "a.h"})));
}

TEST_F(OtherCommands, MirrorSaysThatACopyFitsOneBranchOnly) {
  REQUIRE_PROGRAMS(Words{x86.user_compiler});
  write("copy.c", "struct job { int id; } job;\n");
  ASSERT_TRUE(succeeds(run({x86.user_compiler, "-g", "-c", "copy.c"})));
  for (const char* condition : {"#ifdef TRACE", "#ifdef CONFIG_X86_64"}) {
    write("a.h", job_with(condition, "int cpu;"));
    EXPECT_EQ(abiparity({"mirror", "copy.o", "a.h"}).status, 2) << condition;
  }
  EXPECT_TRUE(succeeds(abiparity({"mirror", "copy.o", "a.h", "--", "-UCONFIG_X86_64"})));
  write("a.h", "struct job { int id; };\n#ifdef TRACE\nstruct other { long v; };\n#endif\n");
  EXPECT_TRUE(succeeds(abiparity({"mirror", "copy.o", "a.h"})));
}

std::string totals_by(const std::string& condition) {
  return "#include <linux/types.h>\n" + condition +
         "\ntypedef __u64 count;\n#else\ntypedef __u32 count;\n#endif\n"
         "struct totals {\n  __u64 litres;\n  count resets;\n};\n";
}

TEST_F(OtherCommands, FixLeavesARecordThatAnotherBranchShapes) {
  for (const std::string& header :
       {totals_by("#ifdef WIDE"), totals_by("#ifdef __clang__"), totals_by("#ifdef __mips__"),
        totals_by("#ifdef __KERNEL__"), totals_by("#ifdef VENDOR\n#include <vendor.h>"),
        std::string(
            "struct totals {\n__u64 a;\n__u32 b;\n#ifdef __APPLE__\n__u32 c;\n#endif\n};\n"),
        std::string("#ifdef TRACE\nstruct totals { long a; };\n#endif\n")}) {
    write("a.h", header);
    const Outcome outcome = abiparity({"fix", "--write", "--pair", "i386:x86_64", "a.h"});
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.err, "left 'struct totals'"));
    EXPECT_EQ(read("a.h"), header);
  }
}

TEST_F(OtherCommands, FixMendsARecordThatOtherBranchesLeaveAlone) {
  write("a.h",
        "#include <linux/types.h>\n#ifdef _WIN32\ntypedef void *handle;\n#endif\n"
        "#ifdef TRACE\nstruct trace { int id; };\n#endif\n" +
            tail_padded);
  EXPECT_TRUE(succeeds(abiparity({"fix", "--write", "a.h"})));
  EXPECT_TRUE(succeeds(abiparity({"check", "a.h"})));
}

}  // namespace
}  // namespace abiparity::test
