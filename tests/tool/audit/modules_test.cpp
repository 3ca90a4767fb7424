// A module's flags, from wherever its build has them. Only with -DMORE has the driver a fault.

#include "audit/kernels.hpp"
#include "audit/tiny_kernel.hpp"

namespace abiparity::test {
namespace {

const std::string handler = R"(
#define PLAIN _IO('m', 1)
#define WIDE _IOW('m', 2, long)
static long serve(struct file *file, unsigned int number, unsigned long argument) {
#ifdef MORE
  if (number == WIDE) return 0;
#endif
  return number == PLAIN ? 0 : -ENOTTY;
}
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = serve };
)";

constexpr int is_clean = 0;
constexpr int is_faulty = 1;
constexpr int is_unchecked = 2;

class Module : public testing::Test, public Workspace {
 protected:
  Module() {
    write_tiny_kernel(*this);
    write("kernel/Makefile", "VERSION = 6\nPATCHLEVEL = 1\nSUBLEVEL = 0\nNAME = tiny\n");
    write("my module/src/d.c", "#include <tiny.h>\n" + handler);
  }

  Outcome audit(const Words& more = {}) const {
    return abiparity(Words{"audit", "--kernel", "kernel", "--no-fixes", "my module"} + more);
  }

  Outcome with_kbuild(const std::string& lines, const Words& more = {}) const {
    write("my module/src/Kbuild", "obj-m := m.o\nm-y := d.o\n" + lines + "\n");
    return audit(more);
  }
};

TEST_F(Module, TakesAFlagFromEveryPlaceThatKbuildDoes) {
  write("my module/src/more.mk", "ccflags-y += -DMORE\n");
  write("my module/more.h", "#define MORE\n");
  for (const char* lines :
       {"subdir-ccflags-y += -D MORE", "CFLAGS_d.o = -Wp,-DMORE",
        "KBUILD_CFLAGS_MODULE += '-DMORE'",
        "LINUXINCLUDE := -include $(src)/../more.h $(LINUXINCLUDE)",
        "NOSTDINC_FLAGS += -isystem $(M)/.. -include more.h", "-include $(obj)/*.mk",
        "include $(shell dirname $(lastword $(MAKEFILE_LIST)))/more.mk",
        "ifeq ($(VERSION).$(PATCHLEVEL),6.1)\n\tEXTRA_CFLAGS += -DMORE\nendif",
        "ccflags-$(if $(wildcard $(srctree)/include/tiny.h),y) += $(call cc-option,-DMORE)",
        "$(foreach name,MORE,$(eval ccflags-y += -D$(name)))"}) {
    EXPECT_EQ(with_kbuild(lines).status, is_faulty) << lines;
  }
  EXPECT_EQ(with_kbuild("ccflags-y += -DMORE\nCFLAGS_REMOVE_d.o = -DMORE").status, is_clean);
}

TEST_F(Module, WhatCannotBeWorkedOutLeavesTheFileCheckedInPart) {
  write("my module/src/other.c", "");
  for (const char* lines :
       {"ccflags-y += $(shell touch ran)", "X != touch ran\nifdef X\nccflags-y += -DMORE\nendif",
        "ifeq ($(shell touch ran),)\nelse\nX = MORE\nendif\nccflags-y += $(addprefix -D,$(X))",
        "ccflags-$(shell touch ran) += -DMORE", "include $(src)/configured.mk",
        "-include made.mk\nmade.mk:\n\ttouch ran", "$(obj)/d.o: ccflags-y += -DMORE",
        "ccflags-y += $(call try-run,true,-DMORE)", "ccflags-y += $(file <flags)",
        "ifndef BOARD\n$(error give BOARD)\nendif",
        "m-y += other.o\nCFLAGS_other.o = -DSIZE=$(shell touch ran)"}) {
    const Outcome outcome = with_kbuild(lines);
    EXPECT_EQ(outcome.status, is_unchecked) << lines;
    EXPECT_TRUE(contains(outcome.out, "src/d.c: checked in part"));
    EXPECT_TRUE(contains(outcome.out, "give --make"));
  }
  EXPECT_EQ(run({"find", ".", "-name", "ran"}).out, "");
}

TEST_F(Module, ADoubtThatCannotBearOnMeaningIsNone) {
  for (const char* lines :
       {"ifeq ($(shell date),)\nccflags-y += -Wno-error -O1\nendif", "UNUSED := $(shell date)",
        "m-y += shipped.o\nCFLAGS_shipped.o = -DSIZE=$(shell date)",
        R"(ccflags-y += -DREVISION=\"$(shell git describe)\")",
        "ccflags-y += $(call cc-option,-mno-sse) $(call cc-disable-warning,unused)"}) {
    EXPECT_EQ(with_kbuild(lines).status, is_clean) << lines;
  }
}

TEST_F(Module, TakesVariablesFromTheCommandLine) {
  const std::string lines = "STATS = n\nccflags-$(STATS) += -DMORE";
  EXPECT_EQ(with_kbuild(lines).status, is_clean);
  EXPECT_EQ(with_kbuild(lines, {"STATS=y"}).status, is_faulty);
  EXPECT_EQ(with_kbuild("", {"KCFLAGS=-O2 -DMORE"}).status, is_faulty);
  EXPECT_TRUE(contains(abiparity({"audit", "A=1", "my module"}).err, "needs --kernel"));
}

TEST_F(Module, FollowsTheMakefileThatCallsKbuild) {
  for (const char* makefile :
       {"all: first\nfirst:\n\t@$(MAKE) -C /lib/modules/$(shell uname -r)/build M=$$PWD/src "
        "STATS=y\n",
        "export STATS := y\nhelp:\n\techo\nmodules:\n\tcd src && make -C $(KDIR) M=`pwd` modules\n",
        "all:\n\tKCPPFLAGS=-DMORE $(MAKE) -C $(KDIR) \\\n\t\tM=$(CURDIR)/src 2>&1 | tee log\n"}) {
    write("my module/Makefile", std::string("KDIR = /usr/src/linux\n") + makefile);
    EXPECT_EQ(with_kbuild("ccflags-$(STATS) += -DMORE").status, is_faulty) << makefile;
  }
}

TEST_F(Module, FollowsDkmsConf) {
  write("my module/other_system/d.c", "#include <windows.h>\nstruct file_operations f;\n");
  const std::string call =
      "make -C ${kernel_source_dir} M=$dkms_tree/$PACKAGE_NAME/$PACKAGE_VERSION/build/src";
  const auto with_conf = [&](const std::string& lines) {
    write("my module/dkms.conf",
          "PACKAGE_NAME=m\r\nPACKAGE_VERSION=\"#MODULE_VERSION#\"\r\n" + lines);
    return with_kbuild("ccflags-$(STATS) += -DMORE");
  };
  const Outcome plain = with_conf("MAKE[0]=\"" + call + "\"\n");
  EXPECT_EQ(plain.status, is_clean);
  EXPECT_TRUE(contains(plain.out, "1 not in this configuration"));
  EXPECT_EQ(with_conf("ON=STATS=y # so\nMAKE=\"(" + call + " \\\n $ON; true)\"\n").status,
            is_faulty);
  EXPECT_EQ(with_conf("MAKE=\"" + call + " STATS=`./probe`\"\n").status, is_unchecked);
  for (const char* choice :
       {"if [ -e /x ]; then\nON=STATS=y\nelse\nON=\nfi",
        "ON=STATS=y\n[ -e /x ] || ON=", "case $arch in\nx86*) ON=STATS=y ;;\n*) ON= ;;\nesac"}) {
    EXPECT_EQ(with_conf(choice + ("\nMAKE=\"" + call + " $ON\"\n")).status, is_unchecked) << choice;
  }
  EXPECT_EQ(with_conf("if [ -e /x ]; then X=1; fi\nMAKE=\"" + call + "\"\n").status, is_clean);
  EXPECT_EQ(with_conf("MAKE=\"" + call + " || " + call + " STATS=y\"\n").status, is_unchecked);
}

TEST_F(Module, AStepOfTheBuildThatIsNotTakenIsReported) {
  const auto with_conf = [&](const std::string& lines) {
    write("my module/dkms.conf", "MAKE=\"make M=$PWD/src\"\n" + lines);
    return with_kbuild("");
  };
  for (const char* lines :
       {"PATCH[0]=more.patch", "PATCH=(\n one.patch\n two.patch\n)",
        "PRE_BUILD=\"configure --more\"", "PATCH[1]=more.patch\nPATCH_MATCH[1]='^6\\.[0-9]\\.'",
        "POST_ADD=autogen.sh"}) {
    const Outcome outcome = with_conf(lines);
    EXPECT_EQ(outcome.status, is_unchecked) << lines;
    EXPECT_TRUE(contains(outcome.out, "of dkms.conf; give --make"));
  }
  EXPECT_EQ(with_conf("PRE_BUILD=''\nPATCH[0]=old.patch\nPATCH_MATCH[0]='^4\\.'").status, is_clean);

  write("my module/dkms.conf", "MAKE=\"./tune.sh && make M=$PWD/src\"\n");
  EXPECT_TRUE(contains(audit().out, "what './tune.sh' does before Kbuild is called"));
  write("my module/src/d.c", "");
  EXPECT_TRUE(contains(with_conf("PATCH=first-handler.patch").out, "dkms.conf: checked in part"));
}

TEST_F(Module, FollowsAFunctionThatIsRegisteredByACall) {
  const std::string shared = R"(#include <tiny.h>
typedef long handler(unsigned int, unsigned long);
struct card { handler *control; };
void set_hook(handler *hook);
void add_card(struct card *card, handler *control);
#define HOOKED _IOW('m', 1, long)
#define OF_CARD _IO('m', 2)
)";
  write("my module/src/shared.h", shared);
  write("my module/src/plug.c", R"(#include "shared.h"
static long on_hook(unsigned int number, unsigned long argument) { return number == HOOKED ? 0 : -ENOTTY; }
static long on_card(unsigned int number, unsigned long argument) {
  return number == OF_CARD ? put_user(-1, (long __user *)argument) : -ENOTTY;
}
void start(struct card *card) { set_hook(on_hook); add_card(card, on_card); }
void stop(void) { set_hook(0); }
)");
  const std::string core = R"(#include "shared.h"
static handler *hooked;
struct card *first;
static void store(handler *hook) { hooked = hook; }
void set_hook(handler *hook) { store(hook); }
void add_card(struct card *card, handler *control) { card->control = control; }
static long serve(struct file *file, unsigned int number, unsigned long argument) {
  if ((number & 0xff) == 1) return hooked ? (*hooked)(number, argument) : -ENOTTY;
  return first->control(number, argument);
}
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = serve };
)";
  write("my module/src/d.c", core);
  const Outcome outcome = with_kbuild("obj-m += plug.o", {"--format", "json"});
  EXPECT_EQ(verdicts_on("i386:x86_64", outcome),
            (Verdicts{{"HOOKED", "rejected"}, {"OF_CARD", "misread"}}));
  EXPECT_EQ(objects(outcome.json(), "unchecked").size(), 0U) << outcome.out;

  write("my module/src/d.c", core + "handler *find(void);\nvoid more(void) { hooked = find(); }\n");
  EXPECT_TRUE(contains(audit().out, "calls through a pointer, whose target is not known"));
}

TEST_F(Module, NumbersThatNothingSpellsOutAreNoSilentPass) {
  const auto with_handler = [&](const std::string& body) {
    write("my module/src/d.c", R"(#include <tiny.h>
struct job { int kind; long size; } job;
long (*jobs[8])(struct job *);
static long serve(struct file *file, unsigned int number, unsigned long argument) {
  void __user *given = (void __user *)argument;
)" + body + R"(
  return -ENOTTY;
}
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = serve };
)");
    return with_kbuild("");
  };
  for (const char* body :
       {"if (number - 0x5a00 < 8 && jobs[number - 0x5a00])\n"
        "  return copy_from_user(&job, given, sizeof(job)) ?: jobs[number - 0x5a00](&job);",
        "if ((number & 0xff) == 1 && (number >> 16 & 0x3fff) <= sizeof(job))\n"
        "  return copy_from_user(&job, given, number >> 16 & 0x3fff) ?: job.size < 0;"}) {
    const Outcome outcome = with_handler(body);
    EXPECT_EQ(outcome.status, is_unchecked) << body;
    EXPECT_TRUE(contains(outcome.out, "neither its code nor a header spells out"));
  }
  EXPECT_TRUE(contains(with_handler("if ((number >> 8 & 0xff) == 'V' && (number & 0xff) == 2)\n"
                                    "  return put_user(-1, (long __user *)given);")
                           .out,
                       "0x5602 is misread"));
  EXPECT_EQ(with_handler("").status, is_clean);
}

TEST_F(Module, OneThatCallsWhatIsGoneStillGetsItsVerdicts) {
  write("my module/src/d.c",
        "#include <tiny.h>\nint show(void) { return gone(1) + lost(); }\n" + handler);
  const Outcome outcome = with_kbuild("ccflags-y += -DMORE");
  EXPECT_TRUE(contains(outcome.out, "WIDE is rejected"));
  EXPECT_TRUE(contains(outcome.out, "it calls gone(), lost(), which nothing declares"));
  EXPECT_EQ(with_kbuild("").status, is_unchecked);
}

TEST_F(Module, ABuildOfAnotherCopyLeavesNothingOut) {
  write("copy/Kbuild", "obj-m := d.o\n");
  write("my module/dkms.conf", "MAKE=\"make M=" + path("copy") + "\"\n");
  EXPECT_EQ(with_kbuild("ccflags-y += -DMORE").status, is_faulty);
}

TEST_F(Module, OneThatIsNotConfiguredIsCheckedInPart) {
  write("my module/Makefile.in", "ccflags-y += @OPTIONS@\n");
  EXPECT_TRUE(contains(audit().out, "what a configure script makes of Makefile.in"));
}

TEST_F(Module, AFileThatIsSwitchedOffKeepsItsFlags) {
  write("my module/Kbuild", "obj-$(CONFIG_M) += src/\nsubdir-ccflags-y += -DMORE\n");
  write("my module/src/Kbuild", "obj-$(CONFIG_M) += d.o\n");
  EXPECT_EQ(audit().status, is_faulty);
}

TEST_F(Module, AFolderThatIsOnlyEnteredInheritsFlags) {
  write("my module/Kbuild", "subdir-m := src\nsubdir-ccflags-y += -DMORE\n");
  EXPECT_EQ(with_kbuild("").status, is_faulty);
}

TEST_F(Module, ASourceThatAnotherIncludesIsReadWithIt) {
  write("my module/src/d.c", "#include <tiny.h>\n#define MORE\n# include \"parts/table.c\"\n");
  write("my module/src/parts/table.c", handler);
  EXPECT_EQ(with_kbuild("").status, is_faulty);
}

TEST_F(Module, ACallIsFollowedIntoASourceThatAnotherIncludes) {
  write("kernel/fs/ioctl.c", "");
  write("kernel/fs/Makefile", "obj-y += d.o whole.o\n");
  write("kernel/fs/whole.c", "#include <tiny.h>\n#include \"part.c\"\n");
  write("kernel/fs/part.c",
        "long count(void __user *to)\n{\n\treturn put_user(-1, (long __user *)to);\n}\n");
  write("kernel/fs/d.c", R"(#include <tiny.h>
#define COUNT _IO('m', 1)
long count(void __user *to);
static long serve(struct file *file, unsigned int number, unsigned long argument) {
  return number == COUNT ? count((void __user *)argument) : -ENOTTY;
}
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = serve };
)");
  EXPECT_TRUE(
      contains(abiparity({"audit", "--kernel", "kernel", "--no-fixes", "kernel/fs/d.c"}).out,
               "COUNT is misread"));
}

TEST_F(Module, AShippedHeaderStandsForTheGeneratedOne) {
  write("my module/src/options.h_shipped", "#define MORE\n");
  write("my module/src/d.c", "#include <tiny.h>\n#include \"options.h\"\n" + handler);
  EXPECT_EQ(with_kbuild("").status, is_faulty);
}

TEST_F(Module, HeadersThatOnlyAFullBuildMakesAreMadeInMemory) {
  write("kernel/fs/ioctl.c", "");
  write("kernel/security/Makefile", "obj-y += selinux/\n");
  write("kernel/security/selinux/Makefile", "obj-y += d.o\n");
  write("kernel/security/selinux/include/classmap.h", R"(/* { "no", { "class" } } */
#define COMMON "read", \
  "write"
const struct map map[] = { { "file", { COMMON, NULL } }, { "raw_socket", { "bind", COMMON, NULL } } };
)");
  write("kernel/security/selinux/include/initial_sid_to_string.h",
        R"(names[] = { NULL, "kernel", NULL, /* "fs" */ "port" };)");
  write("kernel/security/selinux/d.c", R"(#include <tiny.h>
#include "flask.h"
#include "av_permissions.h"
_Static_assert(SECCLASS_RAW_SOCKET == 2 && FILE__WRITE == 2 && RAW_SOCKET__WRITE == 4, "");
_Static_assert(SECINITSID_KERNEL == 1 && SECINITSID_PORT == 3 && SECINITSID_NUM == 3, "");
)" + handler);
  write("kernel/drivers/Makefile", "obj-y += gpu/drm/xe/\n");
  write("kernel/drivers/gpu/drm/xe/Makefile", "obj-y += d.o\n");
  write("kernel/drivers/gpu/drm/xe/xe_wa_oob.rules",
        "# remark\n160\tA(1)\n\tB(2)\nno_media\tC(3)\n");
  write("kernel/drivers/gpu/drm/xe/d.c", R"(#include <tiny.h>
#include <generated/xe_wa_oob.h>
_Static_assert(XE_WA_OOB_160 == 0 && XE_WA_OOB_no_media == 1 && _XE_WA_OOB_COUNT == 2, "");
)" + handler);
  const Outcome outcome =
      abiparity({"audit", "--kernel", "kernel", "kernel/security", "kernel/drivers"});
  EXPECT_TRUE(contains(outcome.out, "0 errors and 0 warnings in 2 source files"));
  EXPECT_EQ(outcome.status, is_clean) << outcome.out;
}

TEST_F(Module, TheSummaryLeadsWithWhatWasNotChecked) {
  const Outcome outcome = with_kbuild("ccflags-y += -include absent.h");
  EXPECT_TRUE(contains(outcome.out, "\n1 file not checked; in what was read, 0 errors"));
}

using SlowModule = NeedsDebianKernel;

TEST_F(SlowModule, KbuildAnswersInADryRunOrByItsRecords) {
  const Workspace folder;
  folder.write("m/d.c", "#include <linux/fs.h>\n" + handler);
  folder.write("m/unused.c", "struct file_operations broken = nothing;\n");
  const std::string kbuild = "obj-m := d.o\nccflags-y += $(shell echo -DMORE)\n";
  folder.write("m/Kbuild", kbuild);
  const Words plain{"--pair", "i386:x86_64", "--no-fixes", "m/d.c"};
  const Words asking{"--pair", "i386:x86_64", "--no-fixes", "--make", "m"};
  EXPECT_EQ(audit(folder, plain).status, is_unchecked);
  EXPECT_EQ(audit(folder, asking).status, is_faulty);
  EXPECT_EQ(folder.run({"ls", "-A", "m"}).out, "Kbuild\nd.c\nunused.c\n");

  ASSERT_EQ(folder.run({"make", "-C", debian_kernel(), "M=" + folder.path("m"), "d.o"}).status, 0);
  EXPECT_EQ(audit(folder, plain).status, is_faulty);
  EXPECT_EQ(audit(folder, asking).status, is_faulty);
  // The record is now older than the makefile.
  folder.write("m/Kbuild", "obj-m := d.o\n");
  EXPECT_EQ(audit(folder, plain).status, is_clean);

  // Kbuild gives no command for d.c, which must not pass for a file that it leaves out.
  folder.write("m/other.c", "");
  folder.write("m/Kbuild", "obj-m := other.o d.o\n$(obj)/d.o: absent.h\n");
  EXPECT_TRUE(contains(audit(folder, asking).out, "d.c: checked in part"));

  folder.write("m/Kbuild", "$(error give BOARD)\n");
  EXPECT_TRUE(contains(audit(folder, asking).err, "give BOARD"));
}

TEST_F(SlowModule, JudgesAPppChannelAndTheOldIoctlOfANetworkDevice) {
  const Workspace folder;
  folder.write("d.c", R"(#include <linux/netdevice.h>
#include <linux/ppp_channel.h>
#define LINK_COUNT _IO('l', 1)
static int of_channel(struct ppp_channel *channel, unsigned int number, unsigned long argument) {
  return number == LINK_COUNT ? put_user(-1, (long __user *)argument) : -ENOTTY;
}
const struct ppp_channel_ops channel = { .ioctl = of_channel };
/* No program's private ioctl gets here. */
static int of_device(struct net_device *device, struct ifreq *request, int number) {
  return number == SIOCDEVPRIVATE ? put_user(-1, (long __user *)request->ifr_data) : -EOPNOTSUPP;
}
const struct net_device_ops device = { .ndo_do_ioctl = of_device };
)");
  const Outcome outcome = audit(folder, {"--no-fixes", "--format", "json", "d.c"});
  EXPECT_EQ(verdicts_on("i386:x86_64", outcome), (Verdicts{{"LINK_COUNT", "misread"}}));
  EXPECT_EQ(objects(outcome.json(), "unchecked").size(), 0U) << outcome.out;
}

TEST_F(SlowModule, KbuildIsAskedAtTheTopAboutOneFileInAFolder) {
  const Workspace folder;
  folder.write("m/Makefile", "all:\n\t$(MAKE) -C /usr/src/linux M=$(CURDIR)/src CONFIG_M=m\n");
  folder.write("m/src/Kbuild", "obj-$(CONFIG_M) += lib/\nsubdir-ccflags-y += -DMORE\n");
  folder.write("m/src/lib/Kbuild", "obj-$(CONFIG_M) += ring/d.o\n");
  folder.write("m/src/lib/ring/d.c", "#include <linux/fs.h>\n" + handler);
  const Outcome outcome =
      audit(folder, {"--pair", "i386:x86_64", "--no-fixes", "--make", "m/src/lib/ring/d.c"});
  EXPECT_EQ(outcome.status, is_faulty) << outcome.out << outcome.err;
}

TEST_F(SlowModule, ADkmsPackageIsPatchedAndConfiguredInACopy) {
  const Workspace folder;
  folder.write("m/dkms.conf",
               "PACKAGE_NAME=m\r\nPACKAGE_VERSION=1\r\nBUILT_MODULE_NAME=(m-x)\r\n"
               "PATCH=(more.patch old.patch)\r\nPATCH_MATCH[1]='^2\\.'\r\n"
               "PRE_BUILD=\"configure $kernel_source_dir\"\r\n");
  folder.write("m/patches/more.patch",
               "--- a/options.h\n+++ b/options.h\n@@ -1 +1 @@\n-#undef MORE\n+#define MORE\n");
  folder.write("m/options.h", "#undef MORE\n");
  folder.write("m/configure",
               "#!/bin/sh\necho '#include \"options.h\"' >made.in\ncp Kbuild.in Kbuild\n");
  folder.write("m/Kbuild.in",
               "obj-m := m-x.o\nm-x-y := d.o\n$(obj)/d.o: $(obj)/made.h\n"
               "$(obj)/made.h: $(src)/made.in\n\tcp $< $@\n");
  folder.write("m/d.c", "#include <linux/fs.h>\n#include \"made.h\"\n" + handler);
  folder.run({"chmod", "+x", "m/configure"});
  const std::string before = folder.run({"ls", "-lRA", "--full-time", "m"}).out;
  const Words asking{"--pair", "i386:x86_64", "--make", "m"};
  const Outcome outcome = audit(folder, asking + Words{"--patch", "cure.diff"});
  EXPECT_EQ(outcome.status, is_faulty) << outcome.out << outcome.err;
  EXPECT_TRUE(outcome.out.starts_with("m/d.c:")) << outcome.out;
  EXPECT_FALSE(contains(outcome.out, "checked in part"));
  EXPECT_EQ(folder.run({"ls", "-lRA", "--full-time", "m"}).out, before);
  EXPECT_EQ(folder.run({"git", "apply", "cure.diff"}).status, 0);

  folder.write("m/options.h", "\n");
  EXPECT_TRUE(contains(audit(folder, asking).err, "the patch 'more.patch' does not apply"));
}

}  // namespace
}  // namespace abiparity::test
