#include <filesystem>

#include "check/findings.hpp"

namespace abiparity::test {
namespace {

class Input : public testing::Test, public Workspace {
 protected:
  Words check(const Words& arguments) const { return findings_in(check_json(*this, arguments)); }

  std::string reason_for(const Words& arguments) const {
    const Outcome outcome = check_json(*this, arguments);
    EXPECT_EQ(outcome.status, 2);
    return string(objects(outcome.json(), "unchecked").at(0), "reason");
  }
};

TEST_F(Input, TheWayAFileIsSavedChangesNothing) {
  const std::string lines[] = {
      "struct meter { /* ", " */",     "  __u64 litres;", "  __u32 resets;", "};",
      "#define ALL \\",     "  (~0UL)"};
  const auto report_on = [&](const std::string& start, const char* end, const char* comment) {
    write("m.h", start + lines[0] + comment + llvm::join(llvm::drop_begin(lines), end));
    return check_json(*this, {"m.h"}).out;
  };
  const std::string clean = report_on("", "\n", "");
  EXPECT_TRUE(contains(clean, "tail-padding"));
  EXPECT_EQ(report_on("\xEF\xBB\xBF", "\n", ""), clean);
  EXPECT_EQ(report_on("", "\r\n", ""), clean);
  EXPECT_EQ(report_on("", "\n", "Z\xE4hler"), clean);
}

TEST_F(Input, OddNamesAreFoundAndStayC) {
  write("my headers/a \"b\" \xE4.H", tail_padded + "struct other { int class; };\n");
  EXPECT_EQ(check({"my headers"}), Words{tail_finding});
}

TEST_F(Input, Utf16IsNamed) {
  write("a.h", std::string("\xFF\xFEi\0n\0t\0", 8));
  EXPECT_TRUE(contains(reason_for({"a.h"}), "UTF-16"));
}

TEST_F(Input, CommonNamesNeedNoInclude) {
  write("a.h",
        "struct a { uint32_t x; u32 y; bool b; u8 c[7]; size_t n; char __user *p; } __packed;\n"
        "#define A _IOW(1, 1, struct a)\n");
  EXPECT_EQ(check({"a.h"}),
            (Words{"error member-width struct a.n all -> A", "error member-width struct a.p all"}));
}

TEST_F(Input, AHeadersOwnDefinitionsWin) {
  write("a.h",
        "typedef unsigned long u32;\ntypedef unsigned int size_t;\n#define __packed\n"
        "#define _IOW(t, n, a) ((t) << 8 | (n))\nstruct a { u32 x; size_t n; };\n"
        "struct b { __u32 x; __u64 y; } __packed;\n#define A _IOW(1, 1, struct a)\n");
  EXPECT_EQ(check({"a.h"}),
            (Words{"error member-width struct a.x all", "error member-alignment struct b.y i386"}));
}

TEST_F(Input, LibcTypesNeedNoInclude) {
  write("a.h", "struct a { pid_t p; struct sockaddr s; off_t o; };\n");
  EXPECT_EQ(check({"a.h"}),
            (Words{"error member-width struct a.o all", "error member-alignment struct a.o i386"}));
}

TEST_F(Input, ATestOfTheWordSizeNeedsNoInclude) {
  for (const std::string test : {"if __BITS_PER_LONG == 64", "if BITS_PER_LONG>32",
                                 "if 0\n#elif (__WORDSIZE == 64)", "ifdef CONFIG_64BIT"}) {
    write("a.h", "struct a {\n#" + test + "\n__u64 v;\n#else\n__u32 v;\n#endif\n};\n");
    EXPECT_EQ(check({"a.h"}), Words{"error member-width struct a.v all"}) << test;
  }
}

TEST_F(Input, UndefinedAttributeMacroIsNotTakenForAVariable) {
  write("a.h", "struct a { __u32 x; __u64 y; } PACKED;\n");
  EXPECT_TRUE(contains(reason_for({"a.h"}), "'PACKED'"));
  EXPECT_EQ(check({"a.h", "--", "-DPACKED=__packed"}), Words{});
}

TEST_F(Input, WhatCannotBeCheckedLeavesTheRestChecked) {
  write("h/bad.h", "struct a { nothing_t x; };\n");
  write("h/meter.h", tail_padded);
  write("empty/notes.txt", "");
  const Outcome outcome = check_json(*this, {"h", "empty", "missing.h"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(findings_in(outcome),
            (Words{tail_finding, "unchecked bad.h", "unchecked empty", "unchecked missing.h"}));
  EXPECT_EQ(reason_for({"h"}), "bad.h:1:12: unknown type name 'nothing_t'");
}

TEST_F(Input, AHeaderThatFailsOnOneAbiIsCheckedOnTheOthers) {
  write("a.h", "#ifdef __arm__\n#error no\n#endif\nstruct a { long n; };\n");
  EXPECT_EQ(check({"a.h"}), (Words{"error member-width struct a.n i386,ppc", "unchecked a.h"}));
}

TEST_F(Input, ATakenGuardIsNoAllClear) {
  write("a.h", "#ifndef A_H\n#define A_H\nstruct a { long n; };\n#endif\n");
  EXPECT_TRUE(contains(reason_for({"a.h", "--", "-DA_H"}), "include guard"));
}

TEST_F(Input, AnUmbrellaCoversWhatItIncludes) {
  write("api.h", "#include \"parts/meter.h\"\n#include <sys/time.h>\n");
  write("parts/meter.h", tail_padded);
  EXPECT_EQ(check({"api.h"}), Words{tail_finding});
}

TEST_F(Input, AnIncludeRootComesBeforeTheSystem) {
  write("include/linux/time_types.h", "struct mine { long n; };\n");
  write("include/drv/a.h", "#include <linux/time_types.h>\nstruct a { struct mine m; };\n");
  const Outcome outcome = check_json(*this, {"include"});
  EXPECT_EQ(findings_in(outcome), Words{"error member-width struct mine.n all -> struct a"});
  EXPECT_EQ(string(objects(outcome.json(), "findings").at(0), "file"), "linux/time_types.h");
}

TEST_F(Input, ASystemFolderIsSomeoneElses) {
  write("vendor/v.h", "struct used { long n; };\nstruct unused { long n; };\n");
  write("a.h", "#include <v.h>\nstruct a { struct used u; };\n");
  EXPECT_EQ(check({"a.h", "--", "-isystem", "vendor"}), Words{"error member-width struct a.u all"});
  EXPECT_EQ(check({"vendor", "--", "-isystem", "vendor"}).size(), 2);
}

TEST_F(Input, AbiInAFileName) {
  write("regs_arm.h", "struct r { int v; };\n");
  write("regs_aarch64.h", "struct r { long v; };\n");
  EXPECT_EQ(check({"--pair", "arm:aarch64", "regs_{abi}.h"}),
            Words{"error member-width struct r.v arm"});
}

TEST_F(Input, FlagsComeFromCompileCommands) {
  write("src/a.h", "#include <word.h>\nstruct a { WORD w; };\n");
  write("inc/word.h", "#if WIDE\n#define WORD long\n#endif\n");
  write("build/compile_commands.json",
        R"([{"directory": ")" + path("build") +
            R"(", "file": "../src/a.c", "command": "cc -m64 -I../inc -D WIDE -c ../src/a.c"}])");
  EXPECT_EQ(check({"-p", "build", "src"}), Words{"error member-width struct a.w all"});
}

TEST_F(Input, CxxInADotHIsRecognised) {
  write("a.h", "namespace n {\nstruct A { long v; };\n}\n");
  EXPECT_EQ(check({"a.h"}), Words{"error member-width n::A.v all"});
  for (const std::string mark : {" template<int> struct T;", "struct B {};\nstruct D : B {};",
                                 "# include <cstdint>", "using\r\nWord = int;"}) {
    write("a.h", mark + "\nstruct A { long v; };\n");
    EXPECT_EQ(check({"a.h"}), Words{"error member-width A.v all"}) << mark;
  }
}

TEST_F(Input, WithoutSystemHeadersTheMessageNamesThePackage) {
  const Words bare{"--pair", "arm:aarch64", "--sysroot", "arm=builtin"};
  write("a.h", "#include <linux/types.h>\n#include <linux/ioctl.h>\nstruct a { long n; };\n");
  EXPECT_EQ(check(bare + Words{"a.h"}), Words{"error member-width struct a.n arm"});
  write("b.h", "#include <linux/videodev2.h>\n");
  EXPECT_TRUE(contains(reason_for(bare + Words{"b.h"}), "libc6-dev-armhf-cross"));
  write("c.h", "struct c { time_t t; };\n");
  EXPECT_TRUE(contains(reason_for(bare + Words{"c.h"}), "libc6-dev-armhf-cross"));
}

TEST_F(Input, AnotherArchitectureNeverStandsIn) {
  write("x86/asm/byteorder.h", "#ifndef _ASM_X86_BYTEORDER_H\n#endif\n");
  write("x86/asm/word.h", "typedef int word;\n");
  write("a.h", "#include <asm/word.h>\n");
  EXPECT_TRUE(contains(reason_for({"--pair", "arm:aarch64", "a.h", "--", "-Ix86"}), "asm/word.h"));
  EXPECT_TRUE(contains(abiparity({"check", "--sysroot", "arm=x86", "a.h"}).err, "headers of x86"));
}

TEST_F(Input, ALoopOfLinksEnds) {
  write("h/meter.h", tail_padded);
  std::filesystem::create_directory_symlink(".", path("h/again"));
  std::filesystem::create_symlink("self.h", path("h/self.h"));
  EXPECT_EQ(check({"h"}), (Words{tail_finding, "unchecked h/self.h"}));
}

}  // namespace
}  // namespace abiparity::test
