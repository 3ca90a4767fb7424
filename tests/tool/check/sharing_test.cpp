// Headers share the parsing of their includes. None may see what another one did.

#include "check/findings.hpp"
#include "support/tangled_headers.hpp"

namespace abiparity::test {
namespace {

std::string guarded(const std::string& guard, const std::string& body) {
  return "#ifndef " + guard + "\n#define " + guard + "\n" + body + "\n#endif\n";
}

struct Neighbours {
  const char* name;
  /// Included first by each of three headers, of which `first` is read before the two `later`.
  const char* common;
  const char* first;
  const char* later;
};

const Neighbours neighbours[] = {
    {"Macro", "", "#define WIDE 1", "#ifdef WIDE\nstruct s { long v; };\n#endif"},
    {"UndefinedMacro", "#define N 4", "#undef N", "struct s { char v[N]; };"},
    {"RedefinedMacro", "#define N 4", "#define N 8", "struct s { char v[N]; };"},
    {"Typedef", "", "typedef long u32;", "struct s { u32 v; };"},
    {"Tag", "", "struct t { long v; };", "struct s { struct t v; };"},
    {"NestedTag", "", "struct o { struct t { long v; } t; };", "struct s { struct t v; };"},
    {"CompletedTag", "struct t;", "struct t { long v; };", "#define SIZE sizeof(struct t)"},
    {"CompletedTypedef", "typedef struct t T;", "struct t { long v; };", "struct s { T v; };"},
    {"AttributeOnEarlierTag", "struct t;", "struct __packed t;", "struct t { char c; int v; };"},
    {"Enumerator", "", "enum { N = 3 };", "#define M (N + 1)"},
    {"TagInMacro", "", "#define A sizeof(union t)", "struct t { int v; };"},
    {"Pack", "", "#pragma pack(1)", "struct s { char c; int v; };"},
    {"PackInCommon", "#pragma pack(2)", "#pragma pack()", "struct s { char c; int v; };"},
    {"PushMacro", "#define N 4", "#pragma push_macro(\"N\")",
     "#undef N\n#define N 8\n#pragma pop_macro(\"N\")\nstruct s { char v[N]; };"},
    {"Counter", "", "enum { A = __COUNTER__ };", "enum { B = __COUNTER__ };"},
    {"Once", "", "#include \"once.inc\"", "int x;\n#include \"once.inc\"\nstruct s { once v; };"},
    {"Error", "", "struct {", "struct s { long v; };"},
    {"OpenCondition", "", "#if 0", "struct s { long v; };"},
    {"GuardIsTested", "#ifdef B_H\ntypedef long w;\n#else\ntypedef int w;\n#endif", "",
     "struct s { w v; };"},
    {"IncludesItsIncluder", "#include \"b.h\"\ntypedef long w;", "", "struct s { w v; };"},
};

void expect_as_alone(const Workspace& folder, const Words& arguments) {
  const Outcome alone = folder.abiparity(Words{"dump", "--isolated"} + arguments);
  EXPECT_TRUE(contains(alone.out, "records"));
  for (const char* jobs : {"-j1", "-j5"}) {
    const Outcome shared = folder.abiparity(Words{"dump", jobs} + arguments);
    EXPECT_TRUE(shared.out == alone.out) << jobs;
    EXPECT_EQ(shared.err, alone.err);
  }
}

using Sharing = testing::TestWithParam<Neighbours>;
TEST_P(Sharing, LeavesNoTrace) {
  const Workspace folder;
  folder.write("common.inc", guarded("COMMON_H", GetParam().common));
  folder.write("once.inc", "#pragma once\ntypedef long once;\n");
  const std::string start = "#include \"common.inc\"\n";
  folder.write("a.h", guarded("A_H", start + GetParam().first));
  folder.write("b.h", guarded("B_H", start + GetParam().later));
  folder.write("c.h", guarded("C_H", start + GetParam().later));
  expect_as_alone(folder, {"--abi", "i386", "."});
}

/// Includes that follow a declaration are shared too, and so are theirs.
TEST_P(Sharing, LeavesNoTraceInLateIncludes) {
  const Workspace folder;
  folder.write("common.inc", guarded("COMMON_H", GetParam().common));
  folder.write("once.inc", "#pragma once\ntypedef long once;\n");
  folder.write("first.inc", std::string(GetParam().first) + "\n");
  folder.write("later.inc", std::string(GetParam().later) + "\n");
  const auto including = [](const std::string& part) {
    return "int before;\n#include \"common.inc\"\nint between;\n#include \"" + part +
           "\"\nint end;";
  };
  folder.write("outer.inc", guarded("OUTER_H", including("later.inc")));
  folder.write("a.h", guarded("A_H", including("first.inc")));
  folder.write("b.h", guarded("B_H", including("later.inc")));
  folder.write("c.h", guarded("C_H", including("outer.inc")));
  folder.write("d.h", guarded("D_H", including("outer.inc")));
  folder.write("e.h", guarded("E_H", including("first.inc") + "\n#include \"outer.inc\""));
  expect_as_alone(folder, {"--abi", "i386", "."});
}
INSTANTIATE_TEST_SUITE_P(, Sharing, testing::ValuesIn(neighbours),
                         [](const auto& info) { return info.param.name; });

TEST(SharingOfIncludes, WithoutAGuardReadsThemOnce) {
  const Workspace folder;
  folder.write("twice.inc",
               "#ifdef SEEN\n#define W long\n#else\n#define W int\n#define SEEN\n#endif\n");
  for (const char* name : {"a.h", "b.h"}) {
    folder.write(name, "#include \"twice.inc\"\nstruct s { W v; };\n");
  }
  EXPECT_EQ(findings_in(check_json(folder, {"."})), Words{});
}

TEST(SharingOfIncludes, WithinADeclarationLeavesItWhole) {
  const Workspace folder;
  folder.write("members.inc", "long first;\n");
  folder.write("name.inc", "named;\n");
  folder.write("parameter.inc", "int b;\n");
  for (const char* name : {"a.h", "b.h"}) {
    folder.write(name, "struct s { int zero;\n#include \"members.inc\"\n};\n");
    folder.write(text("t{0}", name), "typedef struct { long v; }\n#include \"name.inc\"\n");
    folder.write(
        text("k{0}", name),
        "int f(a, b) int a;\n#include \"parameter.inc\"\n{ return a; }\nstruct k { long v; };");
  }
  expect_as_alone(folder, {"--abi", "i386", "."});
  EXPECT_EQ(folder.abiparity({"check", "."}).status, 1);
}

TEST(SharingOfIncludes, APragmaBeforeAKnownFileCounts) {
  const Workspace folder;
  folder.write("known.inc", guarded("KNOWN_H", "struct s { char c; int v; };"));
  folder.write("packing.inc", guarded("PACKING_H", "#pragma pack(1)"));
  folder.write("a.h", "#include \"known.inc\"\n");
  folder.write(
      "b.h", "#include \"packing.inc\"\n#include \"known.inc\"\nenum { N = sizeof(struct s) };\n");
  expect_as_alone(folder, {"--abi", "i386", "."});
}

/// Headers that include each other at random, and test, define and declare the same few names.
TEST(SharingOfIncludes, RandomHeadersAreAsAlone) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Workspace folder;
    TangledHeaders(seed, 60).write(folder, "linux");
    expect_as_alone(folder, {"--abi", "i386", "."});
  }
}

TEST(SlowSharing, TheCLibrarysHeadersAreAsAlone) {
  expect_as_alone(Workspace(), {"--abi", "arm", "--system", "sys", "net", "netinet", "stdio.h",
                                "stdlib.h", "wchar.h", "signal.h", "pthread.h", "netdb.h"});
}

TEST(SlowSharing, KernelHeadersAreAsAlone) {
  expect_as_alone(Workspace(), {"--abi", "i386", "--abi", "ppc64", "--system", "linux", "drm",
                                "misc", "mtd", "rdma", "sound", "video", "xen", "asm"});
}

}  // namespace
}  // namespace abiparity::test
