// Inputs on which `check` could pass without having looked, and ordinary ones on which it must.

#include <filesystem>

#include "check/findings.hpp"
#include "support/compilers.hpp"
#include "support/error.hpp"

namespace abiparity::test {
namespace {

class AllClear : public testing::Test, public Workspace {
 protected:
  Outcome check(const std::string& header, const Words& options = {}) const {
    write("a.h", header + "\n");
    return check_json(*this, Words{"a.h"} + options);
  }
  Words findings(const std::string& header, const Words& options = {}) const {
    return findings_in(check(header, options));
  }
};

TEST_F(AllClear, UsualMacrosAreKnown) {
  for (const char* value :
       {"ULONG_MAX", "SIZE_MAX", "~_BITUL(2)", "~_AC(0, UL)", "~GENMASK(3, 1)"}) {
    EXPECT_EQ(findings(text("#define ALL ({0})", value)), Words{"error constant-value ALL all"})
        << value;
  }
  EXPECT_EQ(findings("#define PORT htons(80)\n#define ONE UINT32_C(1)\n"
                     "struct a { compat_uptr_t p; __le32 n; __u32 all[] __counted_by_le(n); };"),
            Words{});
  EXPECT_EQ(findings("#define GET DRM_IOWR(0x40, long)"), Words{"error ioctl-number GET all"});
}

TEST_F(AllClear, AHeadersOwnMacroWinsOverTheKnownOne) {
  EXPECT_EQ(findings("#define ALL (~GENMASK(3, 1))\n#define GENMASK(a, b) 1U\n#define X htons(1)"),
            Words{});
}

TEST_F(AllClear, AConstantWithoutAValueIsNamed) {
  const Outcome outcome =
      check("#define LIMIT VENDOR_SCALE(4)\n#define TWICE (2 * LIMIT)\n#define NAME \"x\"");
  EXPECT_EQ(findings_in(outcome),
            Words{"warning constant-unresolved VENDOR_SCALE all -> LIMIT, TWICE"});
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(AllClear, AnIoctlWithoutANumberIsUncheckedUntilWaived) {
  for (const char* number : {"ACME_IOWR(1, long)", "_IOR(MAGIC, 1, int)", "COMMAND(1, struct a)"}) {
    write("a.h", text("#define CONNECT {0}\n", number));
    const Outcome outcome = abiparity({"check", "-q", "a.h"});
    EXPECT_EQ(outcome.status, 2) << number;
    EXPECT_TRUE(contains(outcome.out + outcome.err, "CONNECT"));
  }
  write(
      ".abiparity.yaml",
      "schema: 1\nwaivers:\n  - {rule: ioctl-unresolved, subject: CONNECT, reason: never sent}\n");
  EXPECT_TRUE(succeeds(abiparity({"check", "a.h"})));
}

TEST_F(AllClear, FunctionLikeIoctlsAreChecked) {
  EXPECT_EQ(findings("#define READ(port) _IOR('p', 0x20 + (port), long)\n"
                     "#define NAME(length) _IOC(_IOC_READ, 'p', 1, length)\n"
                     "#define MAKE(n, type) _IOR('p', n, type)"),
            Words{"error ioctl-number READ all"});
}

TEST_F(AllClear, AnUndefinedWidthInAConditionIsReportedWhereItMatters) {
  const auto branches = [](const char* condition, const char* then) {
    return text(
        "#define IS_WIDE defined(CONFIG_ARM64)\n{0}\n{1}\n#else\nstruct a {{ __u32 n; };\n#endif",
        condition, then);
  };
  for (const char* condition :
       {"#ifdef CONFIG_PPC64", "#if \\\n defined CONFIG_X86_64", "#if IS_WIDE"}) {
    const Outcome outcome = check(branches(condition, "struct a { __u64 n; };"));
    EXPECT_NE(outcome.status, 0) << condition;
    EXPECT_TRUE(contains(outcome.out, "CONFIG_"));
    EXPECT_EQ(findings(branches(condition, "struct a { __u32 n; };")), Words{}) << condition;
  }
  EXPECT_EQ(
      findings(branches("#ifdef WITH_TRACING /* not CONFIG_64BIT */", "struct a { __u64 n; };")),
      Words{});
}

TEST_F(AllClear, EveryFormOfAFlagInACompileDatabaseCounts) {
  write("flags.rsp", "-DWIDE\n");
  write("wide.inc", "#define WIDE\n");
  write("a.c", "#include \"a.h\"\n");
  for (const char* flags :
       {"@flags.rsp", "-Wp,-DWIDE", "-imacros wide.inc", "--include=wide.inc",
        "-Xclang -include -Xclang wide.inc", "-DWIDE -fshort-enums -fno-short-enums"}) {
    write("compile_commands.json",
          text(R"([{{"directory": "{0}", "file": "a.c", "command": "cc {1} -c a.c"}])", path(),
               flags));
    EXPECT_EQ(findings("enum e { E };\n_Static_assert(sizeof(enum e) == 4, \"\");\n"
                       "#ifdef WIDE\nstruct a { long n; };\n#endif",
                       {"-p", "."}),
              Words{"error member-width struct a.n all"})
        << flags;
  }
}

TEST_F(AllClear, WhatOnlyGccCanLayOutIsRefusedByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"struct __attribute__((scalar_storage_order(\"big-endian\"))) a { int n; };",
       "scalar_storage_order"},
      {"#define PACKING 2\n#pragma pack(PACKING)\nstruct a { char c; int n; };", "pack"}};
  for (const auto& [header, name] : cases) {
    const Outcome outcome = check(header);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.out, name));
  }
}

TEST_F(AllClear, ANameMakesAFindingMilderOnlyWhereItCanMeanNothingElse) {
  for (const char* name : {"bytes_reserved", "spare_disks", "result", "unused_blocks"}) {
    EXPECT_EQ(findings(text("union a {{ char {0}[sizeof(long)]; __aligned_u64 n; };", name)),
              Words{text("error array-length union a.{0} all", name)});
  }
  for (const char* name : {"__reserved", "pad2", "reserved_at_8"}) {
    EXPECT_EQ(findings(text("union a {{ char {0}[sizeof(long)]; __aligned_u64 n; };", name)),
              Words{})
        << name;
  }
  EXPECT_EQ(findings("#define RING_SLOTS (4096 / sizeof(long))").size(), 1);
}

TEST_F(AllClear, ASpecSettlesADoubtfulName) {
  const std::string header = "union a { char heap_reserved[sizeof(long)]; __aligned_u64 n; };";
  EXPECT_EQ(findings(header), Words{"warning doubtful-padding union a.heap_reserved all"});
  write(".abiparity.yaml", "schema: 1\nnames:\n  - {record: union a, padding: [heap_reserved]}\n");
  EXPECT_EQ(findings(header), Words{});
  write(".abiparity.yaml", "schema: 1\nnames:\n  - {record: union a, data: [heap_reserved]}\n");
  EXPECT_EQ(findings(header), Words{"error array-length union a.heap_reserved all"});
}

TEST_F(AllClear, AnEmptySubfolderAndASkippedIncludeAreNoFault) {
  write("include/api.h", "#include \"private/state.h\"\nstruct api { int id; };\n");
  write("include/private/state.h", "struct state { void *next; };\n");
  std::filesystem::create_directory(path("include/empty"));
  EXPECT_TRUE(succeeds(abiparity({"check", "include", "--skip", "private/*"})));
  EXPECT_EQ(abiparity({"check", "include"}).status, 1);
}

TEST_F(AllClear, NoCommandWritesOverItsInput) {
  const std::string header = "#include \"part.h\"\n" + tail_padded;
  write("a.h", header);
  write("part.h", "struct part { int n; };\n");
  write(".abiparity.yaml", "schema: 1\nwaivers: []\n");
  std::filesystem::create_symlink("a.h", path("link"));
  for (const Words& command : {Words{"check"},
                               {"dump"},
                               {"fix"},
                               {"gen", "asserts"},
                               {"gen", "compat"},
                               {"drift", "a.h"}}) {
    for (const char* output : {"a.h", "link", "part.h", ".abiparity.yaml"}) {
      const std::string before = read(output);
      EXPECT_EQ(abiparity(command + Words{"a.h", "-o", output}).status, 2)
          << command[0] << " " << output;
      ASSERT_EQ(read(output), before);
    }
  }
}

TEST_F(AllClear, AFailedWriteLeavesNoTemporaryFile) {
  write("a.h", tail_padded);
  write("out/taken/kept", "");
  EXPECT_EQ(abiparity({"dump", "a.h", "-o", "out/taken"}).status, 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("out")), {}), 1);
}

TEST_F(AllClear, ATwinWithAPlainWideMemberIsToldToUseTheCompatType) {
  write("a.h", "struct compat_stats { u32 id; u64 total; };\n");
  EXPECT_TRUE(contains(abiparity({"check", "a.h"}).out, "compat_u64"));
}

}  // namespace
}  // namespace abiparity::test
