#include "support/compilers.hpp"

namespace abiparity::test {
namespace {

const std::string kernel_types = "#include <linux/types.h>\n#include <linux/ioctl.h>\n";
const std::string short_tail = kernel_types + "struct tank { __u64 level; __u32 valve; };\n";

class Asserts : public testing::Test, public Workspace {};

TEST_F(Asserts, HoldOnEveryAbiAndCatchEachKindOfChange) {
  REQUIRE_PROGRAMS(cross_compilers)
  const auto header = [](const char* members, int number) {
    return kernel_types + "typedef struct { int a; } *handle;\nstruct s { long w; " + members +
           " int bit : 1; struct { char c; } rows[2]; union { int u; }; int rest[]; };\n" +
           "#define GET _IOR(1, " + std::to_string(number) + ", struct s)\n";
  };
  write("api.h", header("short a, b;", 2));
  ASSERT_TRUE(succeeds(abiparity({"gen", "asserts", "api.h", "-o", "pins.h"})));
  write("use.c", "#include \"pins.h\"\n");
  for (const std::string& gcc : cross_compilers) {
    EXPECT_TRUE(succeeds(run(Words{gcc, "-fsyntax-only", "-std=c99", "use.c"} + strict_flags)));
  }
  const auto complaint = [&](const std::string& changed) {
    write("api.h", changed);
    return run({"i686-linux-gnu-gcc", "-fsyntax-only", "use.c"}).err;
  };
  EXPECT_TRUE(contains(complaint(header("short b, a;", 2)), "a of struct s must be 2 bytes at 4"));
  EXPECT_TRUE(contains(complaint(header("short a; char b;", 2)), "b of struct s must be 2 bytes"));
  EXPECT_TRUE(contains(complaint(header("short a, b; int n;", 2)), "struct s must be 16 bytes"));
  EXPECT_TRUE(contains(complaint(header("short a, b;", 3)), "GET must be 0x80100102"));
}

TEST_F(Asserts, RefuseAnAbiThatIsNotPinned) {
  write("api.h", short_tail);
  ASSERT_TRUE(succeeds(abiparity({"gen", "asserts", "--abi", "arm", "api.h", "-o", "pins.c"})));
  EXPECT_TRUE(contains(run({"gcc", "-fsyntax-only", "pins.c"}).err, "nothing is pinned"));
  EXPECT_TRUE(succeeds(run({"gcc", "-fsyntax-only", "-DABIPARITY_ALLOW_OTHER_ABIS", "pins.c"})));
}

TEST_F(Asserts, CompileAsCxx) {
  write("api.hpp",
        "namespace n {\nstruct Base { int a; };\nstruct Child : Base { long b; };\n"
        "class Shut { long hidden; public: long get() const { return hidden; } };\n"
        "template <class A, class B> struct Two { A a; B b; };\nstruct All { Two<int, long> two; "
        "};\n}\n");
  ASSERT_TRUE(succeeds(abiparity({"gen", "asserts", "api.hpp", "-o", "pins.cpp"})));
  EXPECT_TRUE(contains(read("pins.cpp"), "ABIPARITY_MEMBER(n::Child, b, 8, 8);"));
  EXPECT_TRUE(contains(read("pins.cpp"), "ABIPARITY_SIZE(n::Shut, 8);"));
  for (const char* compiler : {"g++", "clang++-19"}) {
    EXPECT_TRUE(succeeds(run(Words{compiler, "-fsyntax-only", "pins.cpp"} + strict_flags)));
  }
}

TEST_F(Asserts, NeitherReadTheirOwnOutputNorReplaceAHeader) {
  write("all/api.h", short_tail);
  ASSERT_TRUE(succeeds(abiparity({"gen", "asserts", "all", "-o", "all/pins.h"})));
  const std::string first = read("all/pins.h");
  ASSERT_TRUE(succeeds(abiparity({"gen", "asserts", "all", "-o", "all/pins.h"})));
  EXPECT_EQ(read("all/pins.h"), first);
  EXPECT_EQ(abiparity({"gen", "asserts", "all", "-o", "all/api.h"}).status, 2);
  EXPECT_EQ(read("all/api.h"), short_tail);
}

}  // namespace
}  // namespace abiparity::test
