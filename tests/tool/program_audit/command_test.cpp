// `audit` on programs as a command: its inputs, its policy and its fixes.

#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

class AuditProgram : public testing::Test {
 protected:
  Outcome audit(const Words& arguments) const {
    return folder.abiparity(Words{"audit", "--pair", "i386:x86_64", "--fail-on", "warning"} +
                            arguments);
  }

  const std::string sample = "#include <linux/types.h>\nstruct sample { __u64 ip; };\n";
  Workspace folder;
};

TEST_F(AuditProgram, ASpecGivesRolesAndWaivers) {
  folder.write("a.c",
               sample + "unsigned long f(struct sample *s) { return (unsigned long)s->ip; }\n");
  EXPECT_TRUE(succeeds(audit({"a.c"})));
  const std::string roles = "schema: 1\nroles:\n  - {record: struct sample, address: [ip]}\n";
  folder.write(".abiparity.yaml", roles);
  const Outcome outcome = audit({"a.c"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out,
                       "a.c:3:59: error: the 64-bit address 'ip' of 'struct sample' is cast to"));

  folder.write(
      ".abiparity.yaml",
      roles + "headers: [a.h]\nwaivers:\n  - {rule: narrowed-member, subject: f, reason: ours}\n");
  EXPECT_TRUE(contains(audit({"a.c"}).out,
                       "0 errors and 0 warnings in 1 source file on i386:x86_64; 1 waived"));
  folder.write("a.h", sample);
  EXPECT_TRUE(succeeds(folder.abiparity({"check", "--fail-on", "warning"})))
      << "the waiver is not check's to call stale";
}

TEST_F(AuditProgram, ACommentWaivesItsOwnLineAlone) {
  folder.write("a.c", sample +
                          "void f(struct sample *s) {\n"
                          "  // abiparity: waive narrowed-member: only our own task is sampled\n"
                          "  long a = s->ip;\n"
                          "  long b = s->ip;\n}\n");
  const Outcome outcome = audit({"a.c"});
  EXPECT_TRUE(contains(outcome.out, "a.c:6:12: warning"));
  EXPECT_TRUE(contains(outcome.out, "1 warning in 1 source file on i386:x86_64; 1 waived"));
  EXPECT_TRUE(succeeds(audit({"a.c", "--write-baseline", "known.json"})));
  EXPECT_TRUE(succeeds(audit({"a.c", "--baseline", "known.json"})));
}

TEST_F(AuditProgram, ReadsAFolderAsOneProgram) {
  folder.write("src/sample.h", sample +
                                   "static inline long ip_of(struct sample *s) { return s->ip; }\n"
                                   "struct job { __u64 cookie; };\n");
  folder.write("src/a.c",
               "#include \"sample.h\"\nlong a(struct sample *s, struct job *j) { j->cookie = "
               "(unsigned long)s; return ip_of(s); }\n");
  folder.write(
      "src/more/b.cc",
      "#include \"../sample.h\"\nlong b(sample *s, job *j) { return j ? j->cookie : ip_of(s); }\n");
  folder.write("src/other/broken.c", "#include \"absent.h\"\n");
  const Outcome outcome = audit({"src", "--", "-std=c++17"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(
      outcome.out,
      "src/other/broken.c: not checked on i386: src/other/broken.c:1: 'absent.h' file not found"));
  EXPECT_TRUE(contains(outcome.out, "src/sample.h:3:"));
  EXPECT_TRUE(contains(outcome.out, "0 errors and 1 warning in 3 source files"));
  EXPECT_EQ(audit({"src", "--skip", "other/*"}).status, 1);
  EXPECT_EQ(audit({"absent"}).status, 2);
}

TEST_F(AuditProgram, TakesFlagsFromA64BitBuild) {
  folder.write("a.c", sample + "WORD f(struct sample *s) { return s->ip; }\n");
  folder.write(
      "compile_commands.json",
      llvm::formatv("{0}", llvm::json::Value(llvm::json::Array{llvm::json::Object{
                               {"directory", folder.path()},
                               {"file", "a.c"},
                               {"command", "gcc -m64 -march=native -DWORD=long -c a.c"}}})));
  EXPECT_EQ(audit({"-p", ".", "a.c"}).status, 1);
}

TEST_F(AuditProgram, AWideRegisterCannotTear) {
  folder.write("a.c",
               "#include <linux/perf_event.h>\n__u64 f(struct perf_event_mmap_page *p) { return "
               "p->data_head; }\n");
  EXPECT_EQ(audit({"a.c"}).status, 1);
  EXPECT_TRUE(succeeds(folder.abiparity({"audit", "--pair", "x32:x86_64", "a.c"})));
}

/// GCC is the judge: the program fails on 32 bits alone, and no longer once it is patched.
TEST_F(AuditProgram, ItsPatchMendsWhatReallyGoesWrong) {
  REQUIRE_PROGRAMS(x86.programs());
  folder.write("a.c", R"(#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
struct perf_event_attr attr;
struct perf_branch_entry branch = {.from = 0xffffffff81000123};
struct perf_event_mmap_page page;
volatile int high_bit = 40;
void *volatile high_pointer = (void *)0xf0000000;
int main(void) {
  unsigned long from = branch.from;
  size_t page_size = 4096;
  uint64_t start = branch.from & ~(page_size - 1);
  attr.sample_regs_user |= 1UL << high_bit;
  attr.bp_addr = (uint64_t)high_pointer;
  attr.config2 = (uint64_t)(long)high_pointer;
  uint64_t head = page.data_head;
  printf("%d%d%d%d%d", from > UINT32_MAX, start > UINT32_MAX, attr.sample_regs_user == 1ULL << 40,
         attr.bp_addr == 0xf0000000, attr.config2 == 0xf0000000);
  return head;
}
)");
  const auto run_with = [&](const std::string& compiler) {
    EXPECT_TRUE(succeeds(folder.run({compiler, "-w", "-static", "a.c", "-o", "a"})));
    return folder.run({folder.path("a")}).out;
  };
  EXPECT_EQ(run_with(x86.kernel_compiler), "11111");
  EXPECT_EQ(run_with(x86.user_compiler), "00000");
  EXPECT_TRUE(contains(audit({"a.c", "--patch", "fix.diff"}).out, "6 errors"));
  ASSERT_TRUE(succeeds(folder.run({"patch", "-p1", "-i", "fix.diff"})));
  EXPECT_EQ(run_with(x86.user_compiler), "11111");
  EXPECT_TRUE(succeeds(audit({"a.c"})));
}

TEST_F(AuditProgram, MendsTheMonitorOfThePortingGuide) {
  folder.write("monitor.c", folder.read(source_path("examples/porting/monitor.c")));
  const Words command{"audit", "--pair", "arm:aarch64", "--fail-on", "warning", "monitor.c"};
  const Outcome before = folder.abiparity(command + Words{"--patch", "mend.diff"});
  EXPECT_TRUE(contains(folder.read(source_path("docs/porting.md")), before.out));
  ASSERT_TRUE(succeeds(folder.run({"patch", "-p1", "-i", "mend.diff"})));
  EXPECT_TRUE(succeeds(folder.abiparity(command)));
}

TEST_F(AuditProgram, ReadsALongFunctionInLittleMemory) {
  if (LLVM_ADDRESS_SANITIZER_BUILD) GTEST_SKIP() << "ASan needs more address space than the limit";
  std::string source = sample + "void use(long);\nvoid f(struct sample *s, int kind) {\n";
  for (int i = 0; i < 3000; ++i) {
    source += llvm::formatv("unsigned long long v{0} = s->ip; if (kind == {0}) return;\n", i);
  }
  folder.write("a.c", source + "use(v0);\n}\n");
  const Outcome outcome =
      folder.run({"sh", "-c", "ulimit -v 500000 && exec \"$@\"", "sh", ABIPARITY_CHECKER, "audit",
                  "--pair", "arm:aarch64", "--no-fixes", "a.c"});
  EXPECT_TRUE(contains(outcome.out, "a.c:3005:5: warning"));
}

TEST_F(AuditProgram, OffersNoEditThatOnlyMovesTheFault) {
  folder.write(
      "a.c",
      sample + "void use(long);\nvoid f(struct sample *s) {\n  long a = s->ip;\n  use(a);\n}\n");
  EXPECT_EQ(audit({"a.c", "--patch", "fix.diff"}).status, 1);
  EXPECT_EQ(folder.read("fix.diff"), "");
}

TEST_F(AuditProgram, ReadsTheBranchesOfBothCompilers) {
  const auto with_fault_under = [&](const std::string& condition, const Words& flags = {}) {
    folder.write("word.h", "#include <stdlib.h>\n#if " + condition +
                               "\ntypedef long word;\n#else\ntypedef long long word;\n#endif\n");
    folder.write("a.c", sample +
                            "#include \"word.h\"\n#include <math.h>\n"
                            "word f(struct sample *s) { return s->ip; }\n");
    return audit(Words{"a.c"} + flags).status;
  };
  for (const char* condition :
       {"!defined __clang__", "__GNUC__ >= 5", "__GNUC_PREREQ(8, 0)", "__clang_major__ > 3"})
    EXPECT_EQ(with_fault_under(condition), 1) << condition;
  EXPECT_EQ(with_fault_under("__GNUC__ < 4"), 0);
  EXPECT_EQ(with_fault_under("__GNUC__ >= 5", {"-D__clang__"}), 0);
  EXPECT_EQ(with_fault_under("__clang__", {"-U__clang__"}), 0);

  folder.write("a.c", "#ifndef __clang__\nvoid f(void) { void nested(void) {} }\n#endif\n");
  const Outcome outcome = audit({"a.c"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.out, "its branches for GCC"));
}

}  // namespace
}  // namespace abiparity::test
