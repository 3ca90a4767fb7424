// `check` on headers that mean several things: by compiler, by the size of time, by option.

#include <set>

#include "readings/headers.hpp"

namespace abiparity::test {
namespace {

using Readings = OneHeader;

const std::string wide_time = "a 64-bit time_t and off_t";

std::string word_by(const std::string& condition) {
  return condition +
         "\ntypedef long word;\n#else\ntypedef int word;\n#endif\nstruct a { word v; };";
}

TEST_F(Readings, GccsBranchIsTheMainOne) {
  for (const char* condition :
       {"#if __GNUC__ > 4", "#ifndef __clang__", "#include <features.h>\n#if __GNUC_PREREQ(7, 1)",
        "#define VERSION (__GNUC__ * 100 + __GNUC_MINOR__)\n#if VERSION >= 409"}) {
    EXPECT_EQ(findings(word_by(condition)), (Words{"error member-width struct a.v i386 with GCC",
                                                   "warning compiler-branch struct a i386"}))
        << condition;
  }
}

TEST_F(Readings, OtherCompilersBranchesAreCheckedToo) {
  EXPECT_EQ(findings(word_by("#if defined(__clang__) && __clang_major__ >= 10")).front(),
            "error member-width struct a.v i386 with Clang");
  EXPECT_EQ(findings(word_by("#if __GNUC__ >= 14")).front(),
            "error member-width struct a.v i386 with GCC 15");
  EXPECT_EQ(findings(word_by("#ifdef __clang__"), {"--", "-U__clang__"}), Words{});
  EXPECT_EQ(findings(word_by("#ifdef __clang__"), {"--", "-D__clang__"}),
            Words{"error member-width struct a.v i386"});
}

TEST_F(Readings, ACompilersAttributeIsNoDifference) {
  EXPECT_EQ(findings("#if __GNUC__ >= 5\n#define OLD __attribute__((deprecated))\n#define NEW 1\n"
                     "#else\n#define OLD\n#define NEW 0\n#endif\nstruct a { int v OLD; };"),
            Words{});
}

TEST_F(Readings, TheSystemsHeadersParseAsGccs) {
  std::string header;
  for (const char* name : {"stdlib.h", "stdio.h", "math.h", "complex.h", "wchar.h", "pthread.h"})
    header += text("#include <{0}>\n", name);
  header += "#ifdef __clang__\n#error\n#endif\n";
  write("a.h", header);
  EXPECT_TRUE(succeeds(abiparity({"check", "a.h", "--", "-D_GNU_SOURCE", "-U__clang__"})));
  write("a.hpp", "#include <array>\n#include <atomic>\n#include <cstdlib>\n#include <string>\n");
  EXPECT_TRUE(
      succeeds(abiparity({"check", "--pair", "i386:x86_64", "a.hpp", "--", "-U__clang__"})));
}

TEST_F(Readings, AFindingSaysForWhichSizeOfTimeItHolds) {
  const std::string header = "#include <time.h>\nstruct a { time_t when; int id; };";
  EXPECT_EQ(findings(header),
            (Words{"error member-width struct a.when i386 with a 32-bit time_t and off_t",
                   "error tail-padding struct a i386 with " + wide_time}));
  EXPECT_EQ(findings(header, {"--", "-U_TIME_BITS"}),
            Words{"error member-width struct a.when i386"});
  EXPECT_EQ(findings(header, {"--", "-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"}),
            Words{"error tail-padding struct a i386"});
}

TEST_F(Readings, X32HasOneSizeOfTime) {
  write("a.h", "#include <time.h>\nstruct a { time_t when; long long id; };");
  EXPECT_EQ(findings_with_readings(check_json(*this, {"--pair", "x32:x86_64", "a.h"})), Words{});
}

TEST_F(Readings, TheSwitchOfTimeHidesNothing) {
  for (const char* start : {"", "#include <stdint.h>\n"}) {
    EXPECT_EQ(findings(start + word_by("#ifdef __USE_TIME_BITS64")), Words{});
    EXPECT_EQ(
        findings(start +
                 std::string("struct a {\n#ifdef __USE_TIME_BITS64\nint more;\n#endif\nint v; };")),
        Words{"error one-sided-member struct a.more i386 with " + wide_time});
  }
}

TEST_F(Readings, ANameThatChoosesByTheSizeOfTimeIsNoFault) {
  EXPECT_EQ(findings("#include <time.h>\n#define GET_OLD 1\n#define GET_NEW 2\n"
                     "#define GET (sizeof(time_t) == sizeof(long) ? GET_OLD : GET_NEW)"),
            Words{});
  EXPECT_EQ(
      findings(
          "#ifdef __USE_TIME_BITS64\n#define stamp64 stamp\nstruct stamp32 { int v; };\n#else\n"
          "#define stamp32 stamp\nstruct stamp64 { int v; };\n#endif"),
      Words{});
}

/// Has the installed C library tell which of its names differ.
TEST_F(Readings, EveryNameOfTimeIsListed) {
  REQUIRE_PROGRAMS(Words{"i686-linux-gnu-gcc"});
  std::string includes;
  for (const char* name : {"aio", "dirent", "fcntl", "glob", "stdio", "sys/msg", "sys/resource",
                           "sys/sem", "sys/shm", "sys/socket", "sys/stat", "sys/statfs",
                           "sys/statvfs", "sys/time", "sys/timex", "utime", "utmp"}) {
    includes += text("#include <{0}.h>\n", name);
  }
  write("all.h", includes);
  std::set<std::string> words;
  llvm::SmallVector<llvm::StringRef> all;
  const std::string source = run({"i686-linux-gnu-gcc", "-E", "-P", "-dD", "all.h"}).out;
  llvm::SplitString(source, all, " \n\t(),;*[]{}");
  for (const llvm::StringRef word : all) {
    if (llvm::isAlpha(word[0]) &&
        llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
      words.emplace(word);
  }
  for (const std::string& word : words)
    includes += text("#define V_{0} sizeof({0}) + 0\n#define T_{0} sizeof(struct {0})\n", word);
  write("a.h", includes);
  const std::string listed =
      " " + llvm::join(llvm::split(read(source_path("abi-specs/time_names.txt")), '\n'), " ");
  const Words differing =
      findings_in(check_json(*this, {"--no-fixes", "--pair", "i386:i386",
                                     "--user-flags=-D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64",
                                     "--kernel-flags=-U_TIME_BITS", "a.h"}));
  std::size_t count = 0;
  for (llvm::StringRef line : differing) {
    if (!line.consume_front("error constant-value ")) continue;
    ++count;
    EXPECT_TRUE(contains(listed, text(" {0} ", line.drop_front(2).split(' ').first)));
  }
  EXPECT_GT(count, 10);
}

TEST_F(Readings, WhatAnOptionDeclaresIsChecked) {
  const std::pair<const char*, const char*> cases[] = {
      {"#ifdef TRACE", "-DTRACE"},
      {"#if defined(__DEBUG__)", "-D__DEBUG__"},
      {"#ifdef LINUX", "-DLINUX"},
      {"#if LEVEL > 2", "-DLEVEL=3"},
      {"#if defined(A) && B >= 2 && !defined(C)", "-DA and -DB=2"},
      {"#if defined(A)\n#elif defined(B)", "-DB"},
      {"#ifndef TRACE\n#define TRACE 0\n#endif\n#if TRACE", "-DTRACE"},
      {"#ifdef A\n#define B\n#endif\n#ifdef B", "-DA"}};
  for (const auto& [condition, reading] : cases) {
    EXPECT_EQ(findings(text("{0}\nstruct a {{ long v; };\n#endif", condition)),
              Words{text("error member-width struct a.v i386 with {0}", reading)});
  }
  EXPECT_EQ(findings("#ifdef A\n#ifdef B\n#define GET _IOR('a', 1, long)\n#endif\n#endif"),
            Words{"error ioctl-number GET i386 with -DA and -DB"});
}

TEST_F(Readings, OptionsThatAreHarmlessAloneAreReadTogether) {
  EXPECT_EQ(findings(word_by("#ifdef WIDE")
                         .replace(word_by("#ifdef WIDE").find("struct"), 0, "#ifdef USED\n") +
                     "\n#endif"),
            Words{"error member-width struct a.v i386 with -DUSED and -DWIDE"});
}

TEST_F(Readings, AnOptionInAnIncludedFileCounts) {
  write("word.inc",
        "#ifdef WIDE\n#define WORD long\n#else\n#define WORD int\n#endif\ntypedef WORD word;\n");
  EXPECT_EQ(findings("#include \"word.inc\"\nstruct a { word v; };"),
            Words{"error member-width struct a.v i386 with -DWIDE"});
}

TEST_F(Readings, AnIncluderHasItsOwnFaultsUnderAnothersOption) {
  write("b.h", "struct b {\n#ifdef WIDE\n__u64 v;\n#else\nint v;\n#endif\n};\n");
  EXPECT_EQ(findings("#include \"b.h\"\nstruct a { struct b b; int id; };", {"b.h"}),
            Words{"error tail-padding struct a i386 with -DWIDE"});
}

TEST_F(Readings, AnOptionThatOnlyRenamesAddsNoFinding) {
  EXPECT_EQ(findings("#ifdef PREFIX\n#define a my_a\n#endif\nstruct a { long v; };").size(), 1);
}

TEST_F(Readings, WhatNoBuildOfThePairDefinesIsNotRead) {
  for (const char* condition :
       {"#ifdef _WIN32", "#if defined(__APPLE__) || defined(__sparc__)", "#if 0",
        "#ifdef __KERNEL__", "#ifdef DECIDED", "#ifdef OLD\n#error no longer", "#ifdef _OTHER_H"}) {
    const Outcome outcome =
        check(text("{0}\nstruct a {{ long v; };\n#endif", condition), {"--", "-UDECIDED"});
    EXPECT_EQ(findings_in(outcome), Words{}) << condition;
  }
}

TEST_F(Readings, ABranchThatCannotBeReadIsReportedIfItDeclaresAnything) {
  const std::string start = "#ifdef VENDOR\n#include <vendor.h>\n";
  EXPECT_EQ(check(start + "#endif\nstruct a { int v; };").status, 0);
  const Outcome outcome = check(start + "struct a { vendor_t v; };\n#endif");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.out, "vendor.h"));
}

TEST_F(Readings, AFaultUnderAnArchitecturesNameIsADoubt) {
  EXPECT_EQ(findings_in(check("#ifdef CONFIG_X86\nstruct a { long v; };\n#endif")),
            (Words{"warning undefined-condition struct a i386", "unchecked a.h"}));
  EXPECT_EQ(check("#ifdef CONFIG_X86\nstruct a { int v; };\n#endif").status, 0);
}

TEST_F(Readings, WhatCrossesUnderAnOptionIsInFocus) {
  EXPECT_EQ(check("#define ID _IO('a', 0)\n#ifdef TRACE\nstruct a { long v; };\n"
                  "#define GET _IOR('a', 1, struct a)\n#endif",
                  {"--crossing"})
                .status,
            1);
}

TEST_F(Readings, AnEarlierBaselineStillAcceptsItsSubjects) {
  const std::string header =
      "#include <time.h>\nstruct a { time_t when; int id; };\n"
      "#define ONE VENDOR_ID(1)\n#define TWO VENDOR_ID(2)\n";
  write("baseline.json", read(source_path("tests/tool/readings/baseline-of-one-reading.json")));
  const Words options{"--fail-on", "warning", "--baseline", "baseline.json"};
  EXPECT_TRUE(succeeds(check(header, options)));
  EXPECT_EQ(check(header + "#ifdef TRACE\nstruct b { long v; };\n#endif", options).status, 1);
  // One that is written now lists every reading's faults, and accepts no others.
  ASSERT_TRUE(succeeds(check(header, {"--write-baseline", "baseline.json", "--", "-U_TIME_BITS"})));
  EXPECT_EQ(check(header, options).status, 1);
}

TEST_F(Readings, AVectorOfLongsHasOtherLanes) {
  const auto header = [](const char* lane) {
    return text(
        "typedef {0} lanes __attribute__((vector_size(16)));\nstruct a {{ lanes v[2]; };\n"
        "#define GET _IOR('a', 1, lanes)",
        lane);
  };
  EXPECT_EQ(findings(header("unsigned long")),
            (Words{"error ioctl-argument GET i386", "error member-type struct a.v i386"}));
  EXPECT_EQ(findings(header("int64_t")), Words{});
}

}  // namespace
}  // namespace abiparity::test
