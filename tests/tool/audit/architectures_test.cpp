// The kernels other than x86's and Arm's: their pairs, byte orders, numbers and addresses.

#include <llvm/ADT/StringExtras.h>

#include "audit/kernels.hpp"
#include "audit/tiny_kernel.hpp"

namespace abiparity::test {
namespace {

const std::string header = R"(
struct lamps { unsigned long lit[128 / (8 * sizeof(long))]; };
struct job { union { void __user *where; unsigned long long room; }; };
struct ticket { union { void *token; unsigned long long room; }; };
struct note { union { void *text; unsigned long long room; }; };
#define LAMPS_SET _IOW('l', 1, struct lamps)
#define LAMPS_GET _IOR('l', 2, struct lamps)
#define JOB_RUN _IOW('l', 3, struct job)
#define COUNT_GET _IOR('l', 4, unsigned int)
#define LEVEL_SET _IOW('l', 5, long)
#define MASK_SET _IO('l', 6)
#define FIRST_LAMPS_GET _IO('l', 7)
#define TICKET_PUT _IOW('l', 8, struct ticket)
#define TICKET_GET _IOR('l', 9, struct ticket)
#define NOTE_PUT _IOW('l', 10, struct note)
)";

const std::string driver = R"(
#include "lamps.h"
static struct lamps lamps;
static unsigned long *row;
static unsigned int mask;
static struct ticket kept;
static struct note last;
int show_note(char *to) { return copy_from_user(to, last.text, 1); }
static long serve(struct file *file, unsigned int number, unsigned long argument) {
  void __user *address = (void __user *)argument;
  struct lamps given;
  struct job job;
  struct ticket ticket;
  struct note note;
  switch (number) {
  case LAMPS_SET:
    return copy_from_user(&given, address, sizeof(given)) ? -EFAULT : given.lit[1] >> 3 & 1;
  case LAMPS_GET:
    return copy_to_user(address, &lamps, sizeof(lamps)) ? -EFAULT : 0;
  case FIRST_LAMPS_GET:
    return copy_to_user(address, row, mask % 4 * sizeof(long)) ? -EFAULT : 0;
  case JOB_RUN:
    if (copy_from_user(&job, address, sizeof(job))) return -EFAULT;
    return put_user(7, (unsigned int __user *)job.where);
  case TICKET_PUT:
    if (copy_from_user(&ticket, address, sizeof(ticket))) return -EFAULT;
    kept.token = ticket.token;
    return 0;
  case TICKET_GET:
    return copy_to_user(address, &kept, sizeof(kept)) ? -EFAULT : 0;
  case NOTE_PUT:
    if (copy_from_user(&note, address, sizeof(note))) return -EFAULT;
    last.text = note.text;
    return 0;
  case COUNT_GET:
    return put_user(mask, (unsigned int __user *)address);
  case LEVEL_SET:
    return 0;
  case MASK_SET:
    mask = argument;
    return 0;
  }
  return -ENOTTY;
}
long compat_ptr_ioctl(struct file *, unsigned int, unsigned long);
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = compat_ptr_ioctl };
)";

Verdicts expected_on(const std::string& pair) {
  const bool is_little = pair == "mipsel:mips64el" || pair == "riscv32:riscv64";
  const char* by_byte_order = is_little ? "same" : "misread";
  return {{"LAMPS_SET", by_byte_order},
          {"LAMPS_GET", by_byte_order},
          {"FIRST_LAMPS_GET", by_byte_order},
          {"JOB_RUN", by_byte_order},
          {"NOTE_PUT", by_byte_order},
          {"TICKET_PUT", "same"},
          {"TICKET_GET", "same"},
          {"COUNT_GET", "same"},
          {"LEVEL_SET", "rejected"},
          {"MASK_SET", pair == "s390:s390x" ? "misread" : "same"}};
}

TEST(Architectures, EachKernelHasItsPairAndItsByteOrder) {
  for (const auto& [options, pair] : std::vector<std::pair<Words, std::string>>{
           {{"PPC64", "CPU_BIG_ENDIAN", "COMPAT"}, "ppc:ppc64"},
           {{"MIPS", "64BIT", "CPU_BIG_ENDIAN", "MIPS32_O32"}, "mips:mips64"},
           {{"MIPS", "64BIT", "MIPS32_O32"}, "mipsel:mips64el"},
           {{"S390", "COMPAT"}, "s390:s390x"},
           {{"SPARC64", "COMPAT"}, "sparc:sparc64"},
           {{"RISCV", "64BIT", "COMPAT"}, "riscv32:riscv64"}}) {
    const Workspace folder;
    std::string configuration;
    for (const std::string& option : options) configuration += "CONFIG_" + option + "=y\n";
    write_tiny_kernel(folder, configuration);
    folder.write("lamps.h", header);
    // The tiny kernel takes its numbers from the headers that are built into the program.
    folder.write("d.c", "#include <ioctl.h>\n#include <tiny.h>\n" + driver);
    folder.write("kernel/include/ioctl.h",
                 folder.read(source_path("abi-specs/builtin/asm/ioctl.h")));
    const Outcome outcome =
        folder.abiparity({"audit", "--kernel", "kernel", "--no-fixes", "--format", "json", "d.c"});
    EXPECT_EQ(verdicts_on(pair, outcome), expected_on(pair)) << pair;
  }
}

TEST(Architectures, TheSystemCallServesEachKernelsOwnNumbers) {
  for (const auto& [options, pair, blocking, readable] :
       {std::tuple("CONFIG_PPC64=y\nCONFIG_CPU_BIG_ENDIAN=y\n", "ppc:ppc64", "0x8004667e",
                   "0x4004667f"),
        {"CONFIG_MIPS=y\nCONFIG_64BIT=y\nCONFIG_MIPS32_O32=y\n", "mipsel:mips64el", "0x667e",
         "0x467f"}}) {
    const Workspace folder;
    write_tiny_kernel(folder, std::string(options) + "CONFIG_COMPAT=y\n");
    folder.write("d.c", llvm::join_items("", "#define FIONBIO ", blocking, "\n#define FIONREAD ",
                                         readable, R"(
#define FIONREAD_OF_X86 0x541b
#include <tiny.h>
static long serve(struct file *file, unsigned int number, unsigned long argument) {
  return number == FIONBIO || number == FIONREAD || number == FIONREAD_OF_X86 ? 0 : -ENOTTY;
}
const struct file_operations table = { .unlocked_ioctl = serve };
)"));
    const Outcome outcome =
        folder.abiparity({"audit", "--kernel", "kernel", "--no-fixes", "--format", "json", "d.c"});
    EXPECT_EQ(verdicts_on(pair, outcome),
              (Verdicts{{"FIONREAD", "same"}, {"FIONREAD_OF_X86", "rejected"}}));
  }
}

TEST(Architectures, AnotherIsRefusedByName) {
  const Workspace folder;
  write_tiny_kernel(folder, "CONFIG_LOONGARCH=y\n");
  folder.write("d.c", "");
  EXPECT_TRUE(contains(folder.abiparity({"audit", "--kernel", "kernel", "d.c"}).err,
                       "configured for none of x86_64, aarch64, ppc64"));
}

using RareArchitectures = NeedsDebianKernel;

TEST_F(RareArchitectures, DebiansHeadersGiveTheirOwnNumbers) {
  const Workspace folder;
  folder.write("lamps.h", header);
  folder.write("d.c", "#include <linux/fs.h>\n#include <linux/uaccess.h>\n" + driver);
  for (const auto& [series, pair, number] : {std::tuple("s390x", "s390:s390x", "0x40046c05"),
                                             {"mips64el", "mipsel:mips64el", "0x80046c05"}}) {
    const Words arguments{"audit", "--kernel", debian_kernel("headers", series), "--no-fixes",
                          "d.c"};
    EXPECT_EQ(verdicts_on(pair, folder.abiparity(arguments + Words{"--format", "json"})),
              expected_on(pair));
    EXPECT_TRUE(contains(folder.abiparity(arguments).out, number));
  }
}

using SlowArchitectures = NeedsDebianKernel;

TEST_F(SlowArchitectures, AThreadsFlagTellsTheCaller) {
  const Workspace folder;
  folder.write("d.c", R"(#include <linux/fs.h>
#include <linux/uaccess.h>
#define WORD_GET _IO('l', 1)
static long serve(struct file *file, unsigned int number, unsigned long to) {
  if (number != WORD_GET) return -ENOTTY;
  return test_thread_flag(TIF_32BIT) ? put_user(7, (u32 __user *)to) : put_user(7, (long __user *)to);
}
const struct file_operations table = { .unlocked_ioctl = serve, .compat_ioctl = serve };
)");
  const Outcome outcome = folder.abiparity(
      {"audit", "--kernel", debian_kernel("headers", "arm64"), "--format", "json", "d.c"});
  EXPECT_EQ(verdicts_on("arm:aarch64", outcome), (Verdicts{{"WORD_GET", "translated"}}));
}

}  // namespace
}  // namespace abiparity::test
