// `audit --kernel` as a user meets it: its inputs, its reports, its patches and its policy.

#include <llvm/ADT/StringExtras.h>

#include "audit/kernels.hpp"

namespace abiparity::test {
namespace {

/// Few includes, so that it compiles fast.
std::string bell_driver(const std::string& number = "_IO('b', 2)", const std::string& slots = "") {
  return "#include <linux/fs.h>\n"
         "#define BELL_RING _IO('b', 1)\n"
         "#define BELL_STOP " +
         number +
         "\n"
         "static long bell_ioctl(struct file *file, unsigned int number, unsigned long argument)\n"
         "{\n"
         "\treturn number == BELL_RING || number == BELL_STOP ? 0 : -ENOTTY;\n"
         "}\n"
         "const struct file_operations bell = {\n"
         "\t.unlocked_ioctl = bell_ioctl,\n" +
         slots + "};\n";
}

const std::string passes_through = "\t.compat_ioctl = compat_ptr_ioctl,\n";

using SlowKernelAudit = NeedsDebianKernel;

TEST_F(SlowKernelAudit, AMissingHandlerIsOneFindingWithAProvenPatch) {
  const Workspace folder;
  folder.write("bell.c", bell_driver());
  const Outcome before = audit(folder, {"bell.c", "--patch", "cure.diff"});
  EXPECT_EQ(before.status, 1);
  EXPECT_TRUE(contains(before.out, "bell.c:9:20: error: 'bell' has no .compat_ioctl"));
  EXPECT_TRUE(contains(before.out, "BELL_STOP"));
  EXPECT_TRUE(contains(before.out, "1 error and 0 warnings in 1 source file"));

  ASSERT_EQ(folder.run({"patch", "-p1", "-i", "cure.diff"}).status, 0);
  EXPECT_EQ(folder.read("bell.c"), bell_driver("_IO('b', 2)", passes_through));
  EXPECT_EQ(audit(folder, {"bell.c"}).status, 0);
}

TEST_F(SlowKernelAudit, ExplainsAndMendsAForgottenCase) {
  const Workspace folder;
  const Outcome outcome = audit(folder, {"--pair", "i386:x86_64", "--notes", audit_data("shapes")});
  EXPECT_EQ(outcome.status, 2);
  for (const char* part :
       {"+ \tcase FLAT_FORGOTTEN:", "SPAN_UNHANDLED is 0x40107a05 on i386 but 0x40187a05 on x86_64",
        "-> shapes_ioctl() at shapes.c:", "-> take_elsewhere() at other.c:5", "x86_64 twin",
        "uses 'take_nowhere', whose source was not found"}) {
    EXPECT_TRUE(contains(outcome.out, part));
  }
}

TEST_F(SlowKernelAudit, NamesTheMemberThatLiesElsewhereAndTheCopyThatHoldsIt) {
  const Workspace folder;
  folder.write("scan.c", R"c(#include <linux/fs.h>
#include <linux/uaccess.h>
struct head { __u32 size, flags; };
struct stretch { __u64 first; __u64 __user *words; };
#define SCAN_MARK _IO('s', 1)
static long scan_ioctl(struct file *file, unsigned int number, unsigned long argument) {
  struct head head;
  struct stretch range;
  if (number != SCAN_MARK) return -ENOTTY;
  if (copy_from_user(&head, (void __user *)argument, sizeof(head)) || head.flags) return -EINVAL;
  if (copy_from_user(&range, (void __user *)(argument + sizeof(head)), sizeof(range))) return -EFAULT;
  return put_user(1, range.words + range.first);
}
const struct file_operations scan = {.unlocked_ioctl = scan_ioctl, .compat_ioctl = scan_ioctl};
)c");
  const Outcome outcome = audit(folder, {"--no-fixes", "--pair", "i386:x86_64", "scan.c"});
  EXPECT_TRUE(contains(outcome.out, "scan.c:11:"));
  EXPECT_TRUE(contains(outcome.out, "'words' of 'struct stretch' lies in bytes 16..20"));
}

TEST_F(SlowKernelAudit, AFileSavedOnWindowsGetsTheSamePatch) {
  const auto as_on_windows = [](const std::string& source) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char byte : source) saved += byte == '\n' ? "\r\n" : std::string(1, byte);
    return saved;
  };
  const Workspace folder;
  folder.write("bell.c", as_on_windows(bell_driver()));
  EXPECT_EQ(audit(folder, {"bell.c", "--patch", "cure.diff"}).status, 1);
  ASSERT_EQ(folder.run({"patch", "--binary", "-p1", "-i", "cure.diff"}).status, 0);
  EXPECT_EQ(folder.read("bell.c"), as_on_windows(bell_driver("_IO('b', 2)", passes_through)));
}

TEST_F(SlowKernelAudit, AFileThatDoesNotCompileIsUnchecked) {
  const Workspace folder;
  folder.write("module/bad.c", "int one = two;\nstruct file_operations *three = four;\n");
  folder.write("module/bell.c", bell_driver("_IO('b', 2)", passes_through));
  folder.write("module/program.c",
               "#include <stdio.h>\nint main(void) { return puts(\"stops\"); }\n");
  const Outcome outcome = audit(folder, {"module", "--format", "json"});
  EXPECT_EQ(outcome.status, 2);
  const auto unchecked = objects(outcome.json(), "unchecked");
  ASSERT_EQ(unchecked.size(), 1U);
  EXPECT_EQ(string(unchecked[0], "reason"), "module/bad.c:1: use of undeclared identifier 'two'");
  EXPECT_EQ(verdicts_on("x32:x86_64", outcome),
            (Verdicts{{"BELL_RING", "same"}, {"BELL_STOP", "same"}}));
}

TEST_F(SlowKernelAudit, TakesFlagsFromTheMakefileOrADatabase) {
  const Workspace folder;
  folder.write("src/bell.c", "#include <stop.h>\n" + bell_driver("STOP", passes_through));
  folder.write("inc/stop.h", "#define STOP _IOW('b', 2, WORD)\n");
  folder.write(
      "Kbuild",
      "obj-m += chime.o\r\nparts = bell\r\nchime-y := $(addprefix src/,\\\r\n $(parts:%=%.o))\r\n"
      "ifeq ($(CONFIG_X86_64),y) # as it is\r\nccflags-y += -I $(src)/inc -DWORD=long\r\n"
      "else\r\nccflags-y += -DWORD=int\r\nendif\r\nran := $(shell touch ran)\r\n");
  EXPECT_EQ(verdicts_on("i386:x86_64", audit(folder, {"src", "--format", "json"}))["BELL_STOP"],
            "rejected");
  EXPECT_NE(folder.run({"test", "-e", "ran"}).status, 0);

  const std::string build = debian_kernel();
  const std::string common = build.substr(0, build.rfind('-')) + "-common";
  std::string command =
      "gcc -nostdinc -D__KERNEL__ -DCC_USING_FENTRY -mno-red-zone -fconserve-stack -Iinc "
      "-DWORD=int";
  for (const char* part :
       {"/arch/x86/include", "/include", "/arch/x86/include/uapi", "/include/uapi"}) {
    for (const std::string& tree : {common, build}) command.append(" -I").append(tree).append(part);
  }
  command +=
      " -I" + build + "/arch/x86/include/generated -I" + build +
      "/arch/x86/include/generated/uapi" +
      " -include linux/kconfig.h -include linux/compiler_types.h -DKBUILD_MODNAME=0 -c src/bell.c";
  folder.write("compile_commands.json", R"([{"file": "src/bell.c", "directory": ")" +
                                            folder.path() + R"(", "command": ")" + command +
                                            "\"}]");
  const Outcome outcome = audit(folder, {"-p", ".", "src", "--format", "json"});
  EXPECT_EQ(verdicts_on("i386:x86_64", outcome)["BELL_STOP"], "same") << outcome.out;
}

TEST_F(SlowKernelAudit, WaiversAndBaselinesAcceptFindings) {
  const Workspace folder;
  folder.write("bell.c", bell_driver());
  folder.write(
      "spec.yaml",
      "schema: 1\nwaivers:\n  - {rule: no-compat-handler, subject: bell, reason: 64-bit only}\n");
  EXPECT_TRUE(
      contains(audit(folder, {"--no-fixes", "--spec", "spec.yaml", "bell.c"}).out, "1 waived"));
  EXPECT_EQ(audit(folder, {"--no-fixes", "--write-baseline", "known.json", "bell.c"}).status, 0);

  std::string grown = "#define BELL_MUTE _IO('b', 3)\n" + bell_driver();
  folder.write("bell.c", grown.insert(grown.find("number == "), "number == BELL_MUTE || "));
  const Outcome outcome = audit(folder, {"--no-fixes", "--baseline", "known.json", "bell.c"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "new since the baseline: in BELL_MUTE"));
}

TEST_F(SlowKernelAudit, ABaselineOfTheFirstReleaseAcceptsItsCallsUnderAnyRule) {
  const Outcome outcome =
      audit(Workspace(), {"--no-fixes", "--baseline",
                          audit_data("knots-baseline-of-first-release.json"), audit_data("knots")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_TRUE(contains(outcome.out, "misread"));
}

TEST_F(SlowKernelAudit, EachFormatShowsTheFinding) {
  const Workspace folder;
  folder.write("<b>.c", bell_driver());
  for (const char* format : {"sarif", "markdown", "github", "html"}) {
    const Outcome outcome = audit(folder, {"--no-fixes", "--format", format, "<b>.c"});
    EXPECT_TRUE(contains(outcome.out, "no-compat-handler")) << format;
    if (std::string(format) != "html") continue;
    EXPECT_TRUE(contains(outcome.out, "<summary><code>&lt;b&gt;.c</code>"));
    EXPECT_TRUE(contains(outcome.out, "<td>0</td><td>0</td><td class=\"broken\">4</td>"));
  }
}

TEST_F(SlowKernelAudit, SinceReadsOnlyTheDriversThatAChangeCanReach) {
  const Workspace folder;
  const auto shell = [&](const std::string& command) {
    const Outcome outcome = folder.run({"sh", "-ec", command, debian_kernel()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  };
  // The two halves of a headers package, as one tree that has drivers of its own.
  shell(R"sh(cp -rs "$(sed -n 's|^include \(.*\)/Makefile|\1|p' "$0/Makefile")"/. .
             cp -rsn "$0"/.config "$0"/arch "$0"/include .)sh");
  for (const std::string name : {"one", "two"}) {
    folder.write("drivers/" + name + "/Makefile", "obj-m += bell.o\n");
    // With names of its own, or each would seem to call the other.
    folder.write("drivers/" + name + "/bell.c",
                 llvm::join(llvm::split(bell_driver(), "bell"), name + "_bell"));
  }
  // An ignored file is unchanged only if it is older than the commit, whose time is in seconds.
  shell(R"(printf '/*\n!/drivers\n' >.gitignore; git init -q; git add .; sleep 1.1
           git -c user.name=test -c user.email=test@example.invalid commit -qm first)");
  const auto findings_in = [&](const std::string& driver) {
    const Outcome outcome = folder.abiparity({"audit", "--kernel", ".", "--pair", "i386:x86_64",
                                              "--no-fixes", "--since", "HEAD", "drivers"});
    EXPECT_NE(outcome.status, 2) << outcome.err;
    return llvm::StringRef(outcome.out).count(driver + "/bell.c:9:20: error");
  };
  EXPECT_EQ(findings_in("one"), 0U);
  shell("echo >>drivers/one/bell.c");
  EXPECT_EQ(findings_in("one"), 1U);
  EXPECT_EQ(findings_in("two"), 0U);
  shell("echo >drivers/one/new.h");
  EXPECT_EQ(findings_in("two"), 1U);
  shell("rm drivers/one/new.h; echo >include/generated/new.h");
  EXPECT_EQ(findings_in("two"), 1U);
}

TEST_F(SlowKernelAudit, ServesAsKbuildsChecker) {
  const Workspace folder;
  folder.write("bell.c", bell_driver());
  folder.write("Kbuild", "obj-m += bell.o\n");
  const Outcome outcome =
      folder.run({"make", "-s", "-C", debian_kernel(), "M=" + folder.path(), "C=2",
                  std::string("CHECK=") + ABIPARITY_CHECKER + " audit", "bell.o"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(contains(outcome.err, "error: 'bell' has no .compat_ioctl"));
}

TEST_F(SlowKernelAudit, NamesWhatIsWrongWithItsArguments) {
  const Workspace folder;
  folder.write("bell.c", "");
  folder.write("bell.h", "");
  const std::pair<Outcome, const char*> refusals[] = {
      {folder.abiparity({"audit", "--kernel", ".", "bell.c"}), "is not a prepared kernel tree"},
      {audit(folder, {"--pair", "arm:aarch64", "bell.c"}), "does not run arm:aarch64"},
      {audit(folder, {"bell.h"}), "is not a source file"},
      {audit(folder, {"gong.c"}), "'gong.c' does not exist"}};
  for (const auto& [outcome, reason] : refusals) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, reason));
  }
}

TEST_F(SlowKernelAudit, TakesTheBranchesOfTheKernelsCompiler) {
  const Workspace folder;
  folder.write("bell.c",
               "#if !defined(__clang__) && __GNUC__ > 4 && GCC_VERSION > 50000\n#define WORD long\n"
               "#else\n#define WORD int\n#endif\n"
               "void *f(int x) { asm(\"\" : \"=r\"((unsigned)x)); return x; }\n" +
                   bell_driver("_IOW('b', 2, WORD)", passes_through));
  EXPECT_EQ(verdicts_on("i386:x86_64", audit(folder, {"bell.c", "--format", "json"}))["BELL_STOP"],
            "rejected");
}

}  // namespace
}  // namespace abiparity::test
