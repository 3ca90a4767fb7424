// Holds the platforms that are not Linux, and the flags that change layouts, against real
// compilers.

#include "abi/catalog.hpp"
#include "gcc/gcc.hpp"
#include "gcc/random_header.hpp"
#include "support/compilers.hpp"
#include "support/reading.hpp"

namespace abiparity::test {
namespace {

/// Gives how many constants agree.
std::size_t expect_agreement(const Abi& abi, const std::string& header, const Words& flags = {}) {
  const Workspace folder;
  folder.write("a.h", header);
  const Interface interface = read_headers({.paths = {folder.path("a.h")}}, abi, flags);
  EXPECT_EQ(interface.unchecked.empty() ? "" : interface.unchecked[0].reason, "");
  Gcc gcc(abi, folder.path(), flags);
  gcc.expect_agreement(interface.units);
  EXPECT_EQ(gcc.headers, 1) << "the compiler refuses the header";
  return gcc.constants;
}

std::string probes_of(llvm::StringRef types) {
  std::string header;
  int index = 0;
  for (const llvm::StringRef name : llvm::split(types, ',')) {
    header += text("struct t{0} {{ char c; {1} v; };\n#define SIGNED{0} (({1})-1 < ({1})0)\n",
                   index++, name);
  }
  return header;
}

class OnEachPlatform : public testing::TestWithParam<Abi> {
 protected:
  void SetUp() override {
    REQUIRE_PROGRAMS(Words{llvm::StringRef(GetParam().gcc).split(' ').first.str()})
  }
  /// BPF has no C library.
  static Words flags() { return GetParam().name == "bpf" ? Words{"-ffreestanding"} : Words{}; }
};

TEST_P(OnEachPlatform, RandomRecordsEqualItsCompiler) {
  const bool is_windows = GetParam().name.starts_with("win");
  // Clang would take this machine's <linux/ioctl.h>, and its debug information leaves out the
  // padding of an atomic type.
  const bool is_clang = GetParam().is_built_with_clang();
  expect_agreement(
      GetParam(),
      random_header(1, 400, {.packed_bit_fields = !is_windows, .gnu_extensions = !is_clang}),
      flags() + (is_clang ? Words{"-nostdlibinc"} : Words{}));
}

TEST_P(OnEachPlatform, BuiltInHeadersEqualItsOwn) {
  const std::string header =
      "#include <limits.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
      "enum small { SMALL };\nenum wide { WIDE = 70000 };\n"
      "#define TOP SIZE_MAX\n#define MOST LONG_MAX\n#define ONE UINT64_C(1)\n" +
      probes_of(
          "char,long,long long,bool,wchar_t,size_t,ptrdiff_t,intptr_t,uintptr_t,intmax_t,int8_t,"
          "uint16_t,int32_t,uint32_t,int64_t,int_fast8_t,int_fast16_t,uint_fast32_t,int_fast64_t,"
          "int_least16_t,enum small,enum wide") +
      "struct floats { char c; double d; char e; long double f; };\n";
  EXPECT_GT(expect_agreement(GetParam(), header, flags()), 20);
}

std::vector<Abi> platforms() {
  std::vector<Abi> abis = all_abis();
  std::erase_if(abis, std::mem_fn(&Abi::is_linux));
  return abis;
}
INSTANTIATE_TEST_SUITE_P(Rare, OnEachPlatform, testing::ValuesIn(platforms()), abi_name);

TEST(RareWindows, BuiltInTypesEqualMinGw) {
  for (const char* name : {"win32", "win64"}) {
    const Abi& abi = *cantFail(find_abi(name));
    REQUIRE_PROGRAMS(Words{abi.gcc})
    expect_agreement(
        abi, "#include <windows.h>\n#include <pshpack2.h>\n" +
                 probes_of("BYTE,WORD,DWORD,LONG,ULONG,BOOL,BOOLEAN,WCHAR,LONGLONG,ULONG64,"
                           "DWORD_PTR,LONG_PTR,SIZE_T,UINT,HRESULT") +
                 "#include <poppack.h>\n"
                 "struct more { char c; LARGE_INTEGER n; HANDLE h; GUID g; FILETIME t; };\n");
  }
}

TEST(LayoutFlags, EqualGcc) {
  const std::pair<const char*, const char*> cases[] = {
      {"i386", "-malign-double"}, {"arm", "-fshort-enums"}, {"x86_64", "-fshort-enums"}};
  for (const auto& [name, flag] : cases) {
    SCOPED_TRACE(flag);
    const Abi& abi = *cantFail(find_abi(name));
    REQUIRE_PROGRAMS(Words{abi.gcc})
    expect_agreement(abi, random_header(3, 200), {flag});
  }
}

}  // namespace
}  // namespace abiparity::test
