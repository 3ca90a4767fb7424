// What a program makes of a record or a number that only the driver's source has, held against GCC.

#include <random>

#include "audit/kernels.hpp"
#include "audit/tiny_kernel.hpp"

namespace abiparity::test {
namespace {

const std::string preamble = R"(#include <tiny.h>
#ifdef __KERNEL__
#define BITS_PER_LONG 64
#else
#define BITS_PER_LONG 32
#endif
)";

class ProgramView : public testing::Test, public Workspace {
 protected:
  ProgramView() {
    write_tiny_kernel(*this);
    write("kernel/include/width.h", preamble);
  }

  /// Each ioctl is called CALL and its index, and copies the type at that index.
  Outcome audit(const std::string& declarations, const Words& types) const {
    std::string source = "#include <width.h>\n" + declarations +
                         "\nvoid keep(void *);\nstatic long serve(struct file *file, unsigned int "
                         "number, unsigned long argument) {\n";
    for (const auto& [index, type] : llvm::enumerate(types)) {
      source += text(
          "if (number == CALL{0}) {{ static {1} value; "
          "if (copy_from_user(&value, (void __user *)argument, sizeof(value))) return -EFAULT; "
          "keep(&value); return 0; }\n",
          index, type);
    }
    write("m/d.c", source +
                       "return -ENOTTY; }\nconst struct file_operations table = "
                       "{ .unlocked_ioctl = serve, .compat_ioctl = serve };\n");
    return abiparity({"audit", "--kernel", "kernel", "--no-fixes", "--format", "json", "m"});
  }

  void expect_numbers_of_gcc(const std::string& declarations, const Words& types) const {
    const Outcome outcome = audit(declarations, types);
    std::string check = "#include <width.h>\n" + declarations + "\n";
    const std::vector<llvm::json::Object> calls = all_calls(outcome);
    ASSERT_EQ(calls.size(), types.size()) << outcome.out << outcome.err;
    for (const llvm::json::Object& call : calls) {
      check += text("_Static_assert({0} == {1}, \"{0}\");\n", string(call, "name"),
                    string(call, "user_number"));
    }
    write("check.c", check);
    const Outcome compiled = run({"gcc", "-m32", "-fsyntax-only", "-Ikernel/include", "check.c"});
    EXPECT_EQ(compiled.status, 0) << compiled.err << declarations;
  }
};

TEST_F(ProgramView, ARecordThatIsPaddedToOneSizeWorks) {
  const Outcome outcome =
      audit(R"(
struct mask { unsigned long bits[16 / sizeof(long)]; };
struct words { unsigned long bits[256 / BITS_PER_LONG]; };
struct stamp { u32 id; u32 flags; u64 at; char room[32 - 2 * sizeof(u64)]; };
struct name { char text[sizeof(long)]; };
#define CALL0 _IOW('m', 0, struct mask)
#define CALL1 _IOW('m', 1, struct words)
#define CALL2 _IOW('m', 2, struct stamp)
#define CALL3 _IOW('m', 3, struct name)
#define CALL4 _IOC(1U, 'm', 4, 2 * sizeof(long))
)",
            {"struct mask", "struct words", "struct stamp", "struct name", "u64"});
  EXPECT_EQ(verdicts_on("i386:x86_64", outcome), (Verdicts{{"CALL0", "same"},
                                                           {"CALL1", "same"},
                                                           {"CALL2", "same"},
                                                           {"CALL3", "rejected"},
                                                           {"CALL4", "rejected"}}));
}

TEST_F(ProgramView, TakesTheProgramsValueOfEveryKindOfConstant) {
  expect_numbers_of_gcc(R"(
struct inner { char tag; long value; union { int a; u64 b; }; short last[3]; };
enum { WORD = sizeof(void *), MORE };
typedef char row[MORE];
struct r0 { row rows[WORD]; };
struct r1 { char before[__builtin_offsetof(struct inner, last[2])]; };
struct r2 { char tag; char rest __attribute__((aligned(sizeof(long)))); };
struct r3 { char tag; } __attribute__((aligned(2 * sizeof(void *))));
struct r4 { unsigned long low : BITS_PER_LONG - 1, high : 1; };
struct r5 { char tag; _Alignas(u64) char rest[_Alignof(struct inner) + __alignof__(u64)]; };
struct r6 { char rest[-sizeof(struct inner) % 16 + __builtin_offsetof(struct inner, b)]; };
#define CALL0 _IOW('m', 0, struct r0)
#define CALL1 _IOW('m', 1, struct r1)
#define CALL2 _IOW('m', 2, struct r2)
#define CALL3 _IOW('m', 3, struct r3)
#define CALL4 _IOW('m', 4, struct r4)
#define CALL5 _IOW('m', 5, struct r5)
#define CALL6 _IOW('m', 6, struct r6)
#define CALL7 _IOW('m', 7, long[32 / sizeof(long)])
#define CALL8 _IO('m', 0x20 + sizeof(long))
#define CALL9 _IOC(1U, 'm', 9, sizeof(struct inner) + sizeof(((struct r0 *)0)->rows))
)",
                        {"struct r0", "struct r1", "struct r2", "struct r3", "struct r4",
                         "struct r5", "struct r6", "int", "int", "int"});
}

TEST_F(ProgramView, TakesTheProgramsBranches) {
  const std::string declarations = R"(
#ifdef __LP64__
typedef unsigned long wide;
#define SLOTS 1
#else
typedef unsigned long long wide;
#define SLOTS 2
#endif
struct r0 { u64 first; wide count; };
struct r1 { long slots[SLOTS]; };
struct r2 {
  unsigned long size;
#if BITS_PER_LONG == 32
  u32 pad;
#endif
};
#define CALL0 _IOW('m', 0, struct r0)
#define CALL1 _IOW('m', 1, struct r1)
#define CALL2 _IOW('m', 2, struct r2)
#ifdef __i386__
#define CALL3 _IO('m', 0x33)
#else
#define CALL3 _IO('m', 3)
#endif
)";
  const Words types{"struct r0", "struct r1", "struct r2", "int"};
  expect_numbers_of_gcc(declarations, types);
  const Verdicts verdicts = verdicts_on("i386:x86_64", audit(declarations, types));
  EXPECT_EQ(verdicts.at("CALL0"), "same");
  EXPECT_EQ(verdicts.at("CALL3"), "rejected");
}

std::string random_constant(std::mt19937& random, unsigned depth) {
  const auto pick = [&](const Words& words) { return words[random() % words.size()]; };
  if (depth == 0) {
    return pick({"sizeof(long)", "sizeof(struct inner)", "BITS_PER_LONG", "_Alignof(u64)", "3",
                 "(int)sizeof(void *)", "-7", "5ULL"});
  }
  const auto part = [&] { return random_constant(random, depth - 1); };
  const std::string first = part();
  const std::string second = part();
  switch (random() % 5) {
    case 0:
      return text("({0}{1})", pick({"~", "!", "(short)", "(unsigned long)"}), first);
    case 1:
      return text("({0} < {1} ? {0} : 9)", first, second);
    case 2:
      return text("({0} {1} (({2} & 7) + 1))", first, pick({"/", "%", ">>"}), second);
    default:
      return text("({0} {1} {2})", first, pick({"+", "-", "^", "&", "|", "&&", "==", ">="}),
                  second);
  }
}

TEST_F(ProgramView, WorksOutRandomExtentsAsGccDoes) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run tries the same
  std::string declarations = "struct inner { char tag; u64 value; long last; };\n";
  Words types;
  for (unsigned index = 0; index < 40; ++index) {
    declarations += text(
        "struct r{0} {{ char bytes[({1} & 63) + 1]; };\n#define CALL{0} _IOW('m', {0}, struct "
        "r{0})\n",
        index, random_constant(random, 3));
    types.push_back(text("struct r{0}", index));
  }
  expect_numbers_of_gcc(declarations, types);
}

}  // namespace
}  // namespace abiparity::test
