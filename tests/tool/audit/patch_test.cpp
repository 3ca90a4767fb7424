// `audit --patch` and `audit --probes`, held against GCC and a running kernel.

#include <llvm/Support/Regex.h>

#include <filesystem>

#include "audit/kernels.hpp"

namespace abiparity::test {
namespace {

using SlowPatch = NeedsDebianKernel;
using RarePatch = NeedsDebianKernel;

void copy_driver(const Workspace& folder, const std::string& driver) {
  for (const std::string& name : {driver + ".h", driver + ".c"})
    folder.write(name, folder.read(audit_data(std::filesystem::path(driver) / name)));
  folder.write("Kbuild", "obj-m += " + driver + ".o\n");
}

Outcome build_modules(const Workspace& folder) {
  return folder.run({"make", "-s", "-C", debian_kernel(), "M=" + folder.path(),
                     "CONFIG_DEBUG_INFO_BTF_MODULES=", "KCFLAGS=-Werror -g0", "modules"});
}

/// Audits the folder, applies the patch, and gives the first audit's report.
std::string mend(const Workspace& folder, const Words& options = {}) {
  const Outcome before = audit(folder, Words{".", "--patch", "cure.diff"} + options);
  EXPECT_EQ(before.status, 1) << before.out << before.err;
  if (!folder.read("cure.diff").empty()) {
    const Outcome applied = folder.run({"git", "apply", "cure.diff"});
    EXPECT_EQ(applied.status, 0) << applied.err;
  }
  return before.out;
}

Outcome audit_again(const Workspace& folder) {
  return audit(folder, {".", "--no-fixes", "--format", "json"});
}

/// `body` is that of the native handler, and `slots` follow it in the table.
std::string driver_with(const std::string& declarations, const std::string& body,
                        const std::string& slots = "") {
  return "#include <linux/fs.h>\n#include <linux/uaccess.h>\n" + declarations +
         "static long tap_ioctl(struct file *file, unsigned int cmd, unsigned long arg)\n{\n"
         "\tvoid __user *argp = (void __user *)arg;\n\n" +
         body +
         "\treturn -ENOTTY;\n}\n\n"
         "const struct file_operations tap_fops = {\n\t.unlocked_ioctl = tap_ioctl,\n" +
         slots + "};\n";
}

TEST_F(SlowPatch, MendsEveryKindOfFaultForEveryPair) {
  const Workspace folder;
  copy_driver(folder, "pump");
  // The patch is for x32 too, though only i386 is asked about.
  const std::string report = mend(folder, {"--pair", "i386:x86_64"});
  for (const char* advice :
       {"make PUMP_WEAR32 with _IOR", "declare 'by' of 'struct pump_trim32' as compat_long_t",
        "write 'limit.most = limit32.most;' in pump_compat_ioctl()",
        "take the caller's size of 'struct pump_stroke'", "widen the argument by its sign",
        "a second audit proves that for i386 and x32"}) {
    EXPECT_TRUE(contains(report, advice));
  }
  const Outcome after = audit_again(folder);
  EXPECT_EQ(after.status, 0) << after.out;
  EXPECT_EQ(verdicts_on("x32:x86_64", after).size(), 13U);
  const Outcome built = build_modules(folder);
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST_F(SlowPatch, LetsNoCallInThatItCannotMend) {
  const Workspace folder;
  folder.write(
      "tap.c",
      driver_with("struct tap { union { long turns; void *next; short few; }; };\n"
                  "#define TAP_SHUT _IO('t', 1)\n#define TAP_TURN _IO('t', 2)\n"
                  "struct tap tap;\n",
                  "\tif (cmd == TAP_SHUT)\n\t\treturn 0;\n"
                  "\tif (cmd == TAP_TURN)\n"
                  "\t\treturn copy_from_user(&tap, argp, sizeof(tap)) ?: tap.turns < 0;\n"));
  const std::string report = mend(folder);
  EXPECT_TRUE(contains(report, "It leaves out TAP_TURN"));
  EXPECT_TRUE(contains(report, "which member of the union"));
  EXPECT_EQ(verdicts_on("i386:x86_64", audit_again(folder)),
            (Verdicts{{"TAP_SHUT", "same"}, {"TAP_TURN", "rejected"}}));
}

TEST_F(SlowPatch, ChangesNoCopyThatAWorkingCallNeeds) {
  const Workspace folder;
  folder.write(
      "tap.c",
      driver_with("struct tap { long turns; };\nstruct drip { __u32 a, b; };\n"
                  "#define TAP_SET _IO('t', 1)\n#define TAP_DRIP _IO('t', 2)\n"
                  "struct tap tap;\nstruct drip drip;\n"
                  "static noinline long fetch(void *to, void __user *from, size_t size)\n"
                  "{\n\tif (copy_from_user(to, from, size))\n\t\treturn -EFAULT;\n\treturn 0;\n}\n",
                  "\tif (cmd == TAP_SET)\n"
                  "\t\treturn fetch(&tap, argp, 8) ?: tap.turns < 0;\n"
                  "\tif (cmd == TAP_DRIP)\n"
                  "\t\treturn fetch(&drip, argp, 8) ?: drip.b & 1;\n",
                  "\t.compat_ioctl = compat_ptr_ioctl,\n"));
  EXPECT_TRUE(
      contains(mend(folder), "no patch: the likely edits would harm another call: TAP_DRIP"));
  EXPECT_EQ(folder.read("cure.diff"), "");
}

TEST_F(SlowPatch, ConvertsMembersPayloadsAndWhatAHelperCopies) {
  const Workspace folder;
  folder.write(
      "tap.c",
      driver_with(
          "struct tap { long turns; __u32 rate; __u64 litres; };\nstruct drip { long gap; };\n"
          "#define TAP_RATE _IOW('t', 1, struct tap)\n#define TAP_LOG _IOW('t', 2, struct tap)\n"
          "#define TAP_SET _IOW('t', 3, struct tap)\n#define TAP_DRIP _IOW('t', 4, struct drip)\n"
          "#define TAP_NAME _IOW('t', 5, struct tap)\n"
          "struct tap tap;\nstruct drip drips[2];\nchar name[8];\n"
          "static long fetch(void *to, void __user *from, size_t size)\n"
          "{\n\treturn copy_from_user(to, from, size) ? -EFAULT : 0;\n}\n",
          "\tstruct tap __user *given = argp;\n\tstruct drip drip;\n\n"
          "\tif (cmd == TAP_RATE)\n\t\treturn get_user(tap.rate, &given->rate) ?: put_user(-1, "
          "&given->turns);\n"
          "\tif (cmd == TAP_LOG)\n\t\treturn copy_from_user(&tap, argp, sizeof(tap)) ||\n"
          "\t\t\tcopy_from_user(drips, argp + sizeof(tap), sizeof(drips)) ? -EFAULT : drips[1].gap "
          "< 0;\n"
          "\tif (cmd == TAP_NAME)\n\t\treturn copy_from_user(&tap, argp, sizeof(tap)) ||\n"
          "\t\t\tcopy_from_user(name, argp + sizeof(tap), 8) ? -EFAULT : name[1] == 1;\n"
          "\tif (cmd == TAP_SET)\n\t\treturn fetch(&tap, argp, sizeof(tap)) ?: tap.litres > 9;\n"
          "\tif (cmd == TAP_DRIP)\n\t\treturn fetch(&drip, argp, sizeof(drip)) ?: drip.gap < "
          "0;\n"));
  const std::string report = mend(folder);
  EXPECT_EQ(audit_again(folder).status, 0) << report;
}

TEST_F(SlowPatch, ConvertsFlexibleArraysPointersMacrosAndDuplicates) {
  const Workspace folder;
  for (const std::string name : {"loom.h", "loom.c"})
    folder.write(name, folder.read(audit_data("loom/" + name)));
  EXPECT_TRUE(contains(mend(folder), "It leaves out LOOM_INFO, LOOM_PEEK, LOOM_CLEAR: "));
  const Outcome after = audit_again(folder);
  for (const char* pair : {"i386:x86_64", "x32:x86_64"}) {
    Verdicts left = verdicts_on(pair, after);
    EXPECT_EQ(left.size(), 16U);
    std::erase_if(left,
                  [](const auto& it) { return it.second == "same" || it.second == "translated"; });
    EXPECT_EQ(left, (Verdicts{{"LOOM_CLEAR", "rejected"},
                              {"LOOM_INFO", "rejected"},
                              {"LOOM_PEEK", "rejected"}}));
  }
  EXPECT_TRUE(contains(folder.read("loom.c"), "#endif\n\t.unlocked_ioctl = loom_ioctl\n};"));
}

TEST_F(SlowPatch, CountsTheCallersRecordsInAStreamOfAnOldDriver) {
  const Workspace folder;
  folder.write("tap.c", R"(#include <linux/fs.h>
#include <linux/uaccess.h>
struct drip { int kind; long gap; } drip;
void *tap_data(struct inode *inode) { return PDE_DATA_OF_OLD(inode); }
static ssize_t tap_read(struct file *file, char __user *to, size_t count, loff_t *at)
{
	size_t done;

	for (done = 0; done + sizeof(drip) <= count && done < 2 * sizeof(drip); done += sizeof(drip))
		if (copy_to_user(to + done, &drip, sizeof(drip)))
			return -EFAULT;
	return done ?: -EINVAL;
}
static ssize_t tap_write(struct file *file, const char __user *from, size_t count, loff_t *at)
{
	if (count != sizeof(drip) || copy_from_user(&drip, from, count))
		return -EINVAL;
	return drip.gap < 0 ? -ERANGE : count;
}
static long tap_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	return cmd == _IO('t', 1) ? 0 : -ENOTTY;
}
const struct file_operations tap_fops = {
	read: tap_read,
	write: tap_write,
	unlocked_ioctl: tap_ioctl,
};
)");
  audit(folder, {".", "--patch", "cure.diff"});
  ASSERT_EQ(folder.run({"git", "apply", "cure.diff"}).status, 0);
  EXPECT_EQ(verdicts_on("i386:x86_64", audit_again(folder)),
            (Verdicts{{"0x7401", "same"}, {"read", "translated"}, {"write", "translated"}}));
}

TEST_F(SlowPatch, KeepsARefusalThatIsMeant) {
  const Workspace folder;
  folder.write(
      "tap.c",
      driver_with(
          "#define TAP_OWN _IO('t', 1)\n"
          "static long tap_compat(struct file *file, unsigned int cmd, unsigned long arg)\n"
          "{\n\tswitch (cmd) {\n\tcase TAP_OWN:\n\t\treturn -EINVAL;\n\t}\n\treturn -ENOTTY;\n}\n",
          "\tif (cmd == TAP_OWN)\n\t\treturn 0;\n", "\t.compat_ioctl = tap_compat,\n"));
  EXPECT_TRUE(contains(mend(folder), "refuses 32-bit programs on purpose"));
  EXPECT_EQ(folder.read("cure.diff"), "");
}

TEST_F(SlowPatch, ConvertsInTheModulesOtherFiles) {
  const Workspace folder;
  folder.write("tap.h",
               "#include <linux/ioctl.h>\nstruct tap { long turns; };\n"
               "#define TAP_SET _IOW('t', 1, struct tap)\n"
               "#ifdef __KERNEL__\nlong tap_set(void __user *argp);\n#endif\n");
  folder.write("set.c",
               "#include <linux/uaccess.h>\n#include \"tap.h\"\n\n"
               "long tap_set(void __user *argp)\n{\n\tstruct tap tap;\n\n"
               "\treturn copy_from_user(&tap, argp, sizeof(tap)) ? -EFAULT : tap.turns < 0;\n}\n");
  folder.write("main.c", driver_with("#include \"tap.h\"\n",
                                     "\tif (cmd == TAP_SET)\n\t\treturn tap_set(argp);\n"));
  folder.write("Kbuild", "obj-m := tap.o\ntap-y := main.o set.o\n");
  mend(folder);
  EXPECT_TRUE(contains(folder.read("set.c"), "copy_tap_from_user(&tap, argp)"));
  EXPECT_EQ(audit_again(folder).status, 0);
}

TEST_F(SlowPatch, ConvertsForTheDrmCore) {
  const Workspace folder;
  folder.write("slate.c",
               "#include <drm/drm_drv.h>\n#include <drm/drm_file.h>\n#include <drm/drm_ioctl.h>\n"
               "struct drm_slate_wipe { long rows; __u32 done; };\n#define DRM_SLATE_WIPE 0\n"
               "#define DRM_IOCTL_SLATE_WIPE DRM_IOWR(DRM_COMMAND_BASE, struct drm_slate_wipe)\n"
               "static int wipe(struct drm_device *device, void *data, struct drm_file *file)\n"
               "{\n\tstruct drm_slate_wipe *wipe = data;\n\n\twipe->done = wipe->rows < 0;\n"
               "\treturn 0;\n}\n"
               "static const struct drm_ioctl_desc slate_ioctls[] = {\n"
               "\tDRM_IOCTL_DEF_DRV(SLATE_WIPE, wipe, 0),\n};\n"
               "static const struct file_operations slate_fops = {\n"
               "\t.unlocked_ioctl = drm_ioctl,\n\t.compat_ioctl = drm_compat_ioctl,\n};\n"
               "const struct drm_driver slate = {\n"
               "\t.fops = &slate_fops, .ioctls = slate_ioctls, .num_ioctls = 1,\n};\n");
  EXPECT_TRUE(contains(mend(folder), "for drm_ioctl_kernel()"));
  EXPECT_EQ(audit_again(folder).status, 0);
}

TEST_F(SlowPatch, ProbesCompileForBothSidesAndReplaceNoOtherFile) {
  const Workspace folder;
  copy_driver(folder, "pump");
  const Words command{"pump.c", "--no-fixes", "--probes", "out/probes"};
  ASSERT_EQ(audit(folder, command).status, 1);
  Words probes;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("out/probes")))
    probes.push_back(entry.path());
  EXPECT_EQ(probes.size(), 13U);
  for (const std::string compiler : {"gcc", "i686-linux-gnu-gcc"}) {
    const Outcome built =
        folder.run(Words{compiler, "-Wall", "-Wextra", "-Werror", "-fsyntax-only"} + probes);
    EXPECT_EQ(built.status, 0) << built.err;
  }
  EXPECT_TRUE(contains(folder.read("out/probes/pump-PUMP_STOP.c"), "Run it in a guest"));

  EXPECT_EQ(audit(folder, command).status, 1);
  folder.write("out/probes/pump-PUMP_STOP.c", "int mine;\n");
  EXPECT_EQ(audit(folder, command).status, 2);
  EXPECT_EQ(folder.read("out/probes/pump-PUMP_STOP.c"), "int mine;\n");
  EXPECT_TRUE(
      contains(audit(folder, {"pump.c", "--probes", "pump.h"}).err, "cannot make the folder"));
}

TEST_F(RarePatch, ProbesFailInAGuestUntilThePatchIsApplied) {
  const Workspace folder;
  copy_driver(folder, "pump");
  const Words run{source_path("scripts/run-probes"), "--image", debian_kernel("image"), "--insmod",
                  "pump.ko"};
  ASSERT_EQ(build_modules(folder).status, 0);
  mend(folder, {"--probes", "probes"});
  const Outcome before = folder.run(run + Words{"probes"});
  EXPECT_TRUE(contains(before.out, "13 probes: 13 confirmed")) << before.err;

  ASSERT_EQ(build_modules(folder).status, 0);
  const Outcome after = folder.run(run + Words{"--cured", "probes"});
  EXPECT_EQ(after.status, 0) << after.out << after.err;
  EXPECT_FALSE(contains(after.out, "confirmed") || contains(after.out, "differs"));
}

TEST_F(RarePatch, AProbeShowsACallThatIsNotRefused) {
  const Workspace folder;
  copy_driver(folder, "refusals");
  ASSERT_EQ(build_modules(folder).status, 0);
  audit(folder, {".", "--no-fixes", "--probes", "probes"});
  const Outcome seen = folder.run({source_path("scripts/run-probes"), "--image",
                                   debian_kernel("image"), "--insmod", "refusals.ko", "probes"});
  EXPECT_EQ(seen.status, 0) << seen.out << seen.err;
  for (const std::string name : {"NO_PERMISSION", "NO_RANGE", "FLAGS_MASKED"})
    EXPECT_TRUE(llvm::Regex("^confirmed +refusals-DIAL_" + name + " .*32-bit: it is not refused$",
                            llvm::Regex::Newline)
                    .match(seen.out))
        << seen.out;
}

}  // namespace
}  // namespace abiparity::test
