// The kernel dialect of `gen compat`, held against GCC and a running kernel.

#include <llvm/ADT/StringExtras.h>

#include "audit/kernels.hpp"

namespace abiparity::test {
namespace {

const Words kernel_dialect{"gen", "compat", "--dialect", "kernel", "--pair", "i386:x86_64"};

Outcome kbuild(const Workspace& folder, const std::string& series, const Words& targets) {
  return folder.run(Words{"make", "-s", "-k", "-C", debian_kernel("headers", series),
                          "M=" + folder.path(),
                          "CONFIG_DEBUG_INFO_BTF_MODULES=", "KCFLAGS=-Werror -g0"} +
                    targets);
}

using SlowGeneratedHandler = NeedsDebianKernel;

struct Machine {
  std::string pair;
  std::string series;
  Words make_flags;
  /// For the 32-bit program.
  std::string compiler;
  Words emulator;
  std::string console;
  /// Whether a __u64 after a __u32 lies where it does for the kernel.
  bool aligns_alike = false;
  std::string compiler_flags;
};

void expect_audit_agrees_with_guest(const Machine& machine) {
  for (const std::string& program :
       {machine.emulator.front(), machine.compiler, std::string("cpio")}) {
    if (!has_program(program)) GTEST_SKIP() << program << " is not installed";
  }
  const Workspace folder;
  for (const std::string name : {"gauge.h", "init.c"})
    folder.write(name, folder.read(audit_data("gauge/" + name)));
  folder.write("plain.c", folder.read(audit_data("gauge/gauge.c")));
  folder.write("served.c", "#define GENERATED\n" + folder.read("plain.c"));
  folder.write("Kbuild", "obj-m += plain.o served.o\n");
  const Outcome generated = folder.abiparity(
      {"gen", "compat", "--dialect", "kernel", "--pair", machine.pair, "--handler", "gauge_serve",
       "--argument", "GAUGE_LIMITS=out:struct gauge_limits", "gauge.h", "-o", "gauge_compat.h"});
  ASSERT_EQ(generated.status, 0) << generated.err;
  const Outcome built = kbuild(folder, machine.series, machine.make_flags + Words{"modules"});
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome packed = folder.run({"sh", "-c",
                                     machine.compiler + machine.compiler_flags +
                                         " -static -o init init.c && mkdir dev && "
                                         "ls -d init dev *.ko | cpio -o -H newc >initramfs"});
  ASSERT_EQ(packed.status, 0) << packed.err;
  const Outcome guest = folder.run(
      Words{"timeout", "600"} + machine.emulator +
      Words{"-accel", "tcg", "-nic", "none", "-nographic", "-no-reboot", "-m", "256", "-kernel",
            debian_kernel("image", machine.series), "-initrd", "initramfs", "-append",
            "console=" + machine.console + " loglevel=1 no_timer_check panic=-1"});

  const std::map<std::string, Verdicts> expected{
      {"plain",
       {{"GAUGE_READ", "rejected"},
        {"GAUGE_LEVEL", "rejected"},
        {"GAUGE_CHANNELS", "same"},
        {"GAUGE_PEAK", machine.aligns_alike ? "same" : "rejected"},
        {"GAUGE_LIMITS", "misread"}}},
      {"served",
       {{"GAUGE_READ", "translated"},
        {"GAUGE_LEVEL", "translated"},
        {"GAUGE_CHANNELS", "same"},
        {"GAUGE_PEAK", machine.aligns_alike ? "same" : "translated"},
        {"GAUGE_LIMITS", "translated"}}}};
  for (const auto& [module, verdicts] : expected) {
    const Outcome audited =
        folder.abiparity({"audit", "--kernel", debian_kernel("headers", machine.series), "--format",
                          "json", module + ".c"});
    EXPECT_EQ(verdicts_on(machine.pair, audited), verdicts);
    for (const auto& [name, verdict] : verdicts) {
      const bool works = verdict == "same" || verdict == "translated";
      EXPECT_TRUE(
          contains(guest.out, llvm::join_items(" ", module, name, works ? "works" : verdict)));
    }
  }
}

TEST_F(SlowGeneratedHandler, MendsADriverInAGuestAsTheAuditSays) {
  expect_audit_agrees_with_guest(
      {"i386:x86_64", "default", {}, "i686-linux-gnu-gcc", {"qemu-system-x86_64"}, "ttyS0"});
}

TEST_F(SlowGeneratedHandler, MendsADriverOnArm64AsTheAuditSays) {
  expect_audit_agrees_with_guest(
      {"arm:aarch64",
       "arm64",
       {"ARCH=arm64", "CROSS_COMPILE=aarch64-linux-gnu-", "CC=aarch64-linux-gnu-gcc"},
       "arm-linux-gnueabihf-gcc",
       {"qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a57"},
       "ttyAMA0",
       true});
}

using RareGeneratedHandler = NeedsDebianKernel;

TEST_F(RareGeneratedHandler, MendsADriverOnBigEndianAsTheAuditSays) {
  expect_audit_agrees_with_guest(
      {"s390:s390x",
       "s390x",
       {"ARCH=s390", "CROSS_COMPILE=s390x-linux-gnu-", "CC=s390x-linux-gnu-gcc"},
       "s390x-linux-gnu-gcc",
       {"qemu-system-s390x"},
       "ttysclp0",
       true,
       " -m31"});
}

TEST_F(SlowGeneratedHandler, CompilesBesideTheKernelsOwnCompatNames) {
  const Workspace folder;
  Words objects;
  for (const std::string name : {"filter", "fd", "if", "input", "signal", "videodev2"}) {
    const Outcome outcome =
        folder.abiparity(kernel_dialect + Words{"--handler", "serve", "--system",
                                                "linux/" + name + ".h", "-o", "of_" + name + ".h"});
    EXPECT_TRUE(contains(folder.read("of_" + name + ".h"), "compat_serve(")) << outcome.err;
    folder.write("of_" + name + ".c",
                 "struct file;\nlong serve(struct file *, unsigned int, void *);\n"
                 "#include \"of_" +
                     name + ".h\"\n");
    objects.push_back("of_" + name + ".o");
  }
  folder.write("Kbuild", "obj-m += " + llvm::join(objects, " ") + "\n");
  for (const char* series : {"default", "newest"}) {
    const Outcome built = kbuild(folder, series, objects);
    EXPECT_EQ(built.status, 0) << series << built.err;
  }
}

TEST(GeneratedHandler, RefusesWhatItCannotConvert) {
  const Workspace folder;
  folder.write("log.h",
               "#include <linux/ioctl.h>\nstruct log { long count; long lines[]; };\n"
               "#define LOG_READ _IOR('l', 1, struct log)\n");
  const Outcome open_ended =
      folder.abiparity(kernel_dialect + Words{"--handler", "serve", "log.h"});
  EXPECT_EQ(open_ended.status, 2);
  EXPECT_TRUE(
      contains(open_ended.err, "ends in an array of unknown length; the handler refuses it"));
  EXPECT_TRUE(contains(open_ended.out, "/* LOG_READ */\n\t\treturn -ENOIOCTLCMD;"));
  EXPECT_TRUE(contains(folder.abiparity(kernel_dialect + Words{"--handler", "a;b", "log.h"}).err,
                       "the name of a C function"));
  EXPECT_TRUE(contains(folder.abiparity({"gen", "compat", "--handler", "serve", "log.h"}).err,
                       "--dialect kernel"));
}

}  // namespace
}  // namespace abiparity::test
