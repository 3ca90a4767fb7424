// Every form in which debug information comes must give the layouts that the source has.

#include <llvm/ADT/StringExtras.h>

#include "abi/catalog.hpp"
#include "mirror/mirroring.hpp"

namespace abiparity::test {
namespace {

void add_member_lines(const llvm::json::Object& parent, const std::string& prefix, Words& lines) {
  for (const llvm::json::Object& member : objects(parent, "members")) {
    const std::string path = prefix + "." + string(member, "name");
    lines.push_back(text("{0} {1}+{2}", path, *member.getInteger("bit_offset"),
                         *member.getInteger("bit_size")));
    add_member_lines(member, path, lines);
  }
}

/// The sizes, offsets and values in a dump of one ABI, sorted.
Words dumped(const Workspace& folder, const Words& arguments) {
  const Outcome outcome = folder.abiparity(Words{"dump"} + arguments);
  EXPECT_TRUE(succeeds(outcome));
  if (outcome.status != 0) return {};
  const llvm::json::Object snapshot = outcome.json();
  EXPECT_EQ(snapshot.getObject("abis")->size(), 1U);
  const llvm::json::Object& abi = *snapshot.getObject("abis")->begin()->second.getAsObject();
  Words lines;
  for (const llvm::json::Object& record : objects(abi, "records")) {
    lines.push_back(text("{0} {1}", string(record, "name"), *record.getInteger("size")));
    add_member_lines(record, string(record, "name"), lines);
  }
  for (const llvm::json::Object& constant : objects(abi, "constants")) {
    lines.push_back(string(constant, "name") + " " + string(constant, "value"));
  }
  std::ranges::sort(lines);
  return lines;
}

/// The script makes `out` from a.c. What it holds must be what `abi` makes of the source.
void expect_as_source(const std::string& abi, const std::string& script) {
  const Workspace folder;
  folder.write("a.c", assorted_source);
  folder.write("a.h", assorted_source);
  ASSERT_TRUE(succeeds(folder.run({"sh", "-ec", script})));
  const Words expected = dumped(folder, {"--abi", abi, "a.h", "--", "-mno-ms-bitfields"});
  ASSERT_GT(expected.size(), 25U);
  EXPECT_EQ(dumped(folder, {"--abi", abi, "out"}), expected);
}

struct FormCase {
  const char* name;
  const char* script;
  const char* abi = "x86_64";
};

const FormCase form_cases[] = {
    {"Dwarf2", "gcc -gdwarf-2 -gstrict-dwarf -c a.c -o out"},
    {"Dwarf3", "gcc -gdwarf-3 -c a.c -o out"},
    {"Dwarf4", "gcc -gdwarf-4 -c a.c -o out"},
    {"Dwarf5", "gcc -gdwarf-5 -c a.c -o out"},
    {"Dwarf64", "gcc -g -gdwarf64 -c a.c -o out"},
    {"BigEndianDwarf2", "powerpc-linux-gnu-gcc -gdwarf-2 -c a.c -o out", "ppc"},
    {"ClangDwarf2", "clang-19 -m32 -gdwarf-2 -c a.c -o out", "i386"},
    {"ClangDwarf5", "clang-19 -gdwarf-5 -c a.c -o out"},
    {"TypeUnits4", "gcc -gdwarf-4 -fdebug-types-section -c a.c -o out"},
    {"TypeUnits5", "gcc -gdwarf-5 -fdebug-types-section -c a.c -o out"},
    {"Library", "gcc -g -shared -nostdlib a.c -o out"},
    {"LinkTimeOptimized", "gcc -g -flto -fPIC -shared -nostdlib a.c -o out"},
    {"Archive", "gcc -g -c a.c; cp a.o b.o; ar rc out a.o b.o"},
    {"ThinArchive", "gcc -g -c a.c; ar rcT out a.o"},
    {"Zlib", "gcc -g -gz=zlib -c a.c -o out"},
    {"ZlibOnX32", "gcc -mx32 -g -gz=zlib -c a.c -o out", "x32"},
    {"GnuZlib", "gcc -g -c a.c; objcopy --compress-debug-sections=zlib-gnu a.o out"},
    {"Zstd", "gcc -g -c a.c; objcopy --compress-debug-sections=zstd a.o out"},
    {"Split4", "gcc -gdwarf-4 -gsplit-dwarf -c a.c; mv a.o out"},
    {"Split5", "gcc -gdwarf-5 -gsplit-dwarf -c a.c; mv a.o out"},
    {"SplitWithTypeUnits", "gcc -g -gsplit-dwarf -fdebug-types-section -c a.c; mv a.o out"},
    {"SplitAndMoved",
     "mkdir old; cd old; gcc -g -gsplit-dwarf -c ../a.c; mv a.o ../out; mv a.dwo .."},
    {"SplitPackage",
     "gcc -gdwarf-4 -gsplit-dwarf -fPIC -c a.c; gcc -shared -nostdlib a.o -o out; dwp -e out; rm "
     "a.dwo"},
    {"DebugFileItself", "gcc -g -shared -nostdlib a.c -o a.so; objcopy --only-keep-debug a.so out"},
    {"DebugLink",
     "gcc -g -shared -nostdlib a.c -o a.so; mkdir .debug; objcopy --only-keep-debug a.so "
     ".debug/a.dbg; "
     "objcopy -g --add-gnu-debuglink=.debug/a.dbg a.so out"},
    {"Dwz", "gcc -g -shared -nostdlib a.c -o out; cp out two; dwz -m common out two"},
    {"Dwz5", "gcc -g -shared -nostdlib a.c -o out; cp out two; dwz -5 -m common out two"},
    {"RawBtf", "gcc -g -c a.c; pahole --btf_encode_detached out a.o"},
    {"BigEndianBtf", "powerpc64-linux-gnu-gcc -g -c a.c; pahole --btf_encode_detached out a.o",
     "ppc64"},
    {"BtfSection", "clang-19 --target=bpfel -g -c a.c; llvm-objcopy-19 -g a.o out", "bpf"},
};

class Forms : public testing::TestWithParam<FormCase> {};

TEST_P(Forms, GiveTheLayoutsOfTheSource) {
  REQUIRE_PROGRAMS(cross_compilers + (Words{"dwp", "dwz", "pahole", "llvm-objcopy-19"}));
  expect_as_source(GetParam().abi, GetParam().script);
}

INSTANTIATE_TEST_SUITE_P(SlowDebug, Forms, testing::ValuesIn(form_cases),
                         [](const auto& info) { return info.param.name; });

class Objects : public testing::TestWithParam<const Abi*> {};

TEST_P(Objects, GiveTheLayoutsOfTheSource) {
  const Abi& abi = *GetParam();
  REQUIRE_PROGRAMS(Words{abi.gcc.substr(0, abi.gcc.find(' '))});
  // GCC and Clang do not agree on packed bit-fields in Microsoft's manner.
  expect_as_source(abi.name, abi.gcc + " -g -c a.c -o out" +
                                 (abi.name.starts_with("win") ? " -mno-ms-bitfields" : ""));
}

std::vector<const Abi*> abis_that_are(bool is_default) {
  const std::vector<const Abi*> defaults = llvm::cantFail(parse_abis({}));
  std::vector<const Abi*> abis;
  for (const Abi& abi : all_abis()) {
    if (llvm::is_contained(defaults, &abi) == is_default) abis.push_back(&abi);
  }
  return abis;
}

std::string name_of_abi(const testing::TestParamInfo<const Abi*>& info) {
  return llvm::join(llvm::split(info.param->name, '-'), "_");
}

INSTANTIATE_TEST_SUITE_P(SlowDefault, Objects, testing::ValuesIn(abis_that_are(true)), name_of_abi);
INSTANTIATE_TEST_SUITE_P(Rare, Objects, testing::ValuesIn(abis_that_are(false)), name_of_abi);

class CompiledFile : public testing::Test {
 protected:
  void make(const std::string& script) { ASSERT_TRUE(succeeds(folder.run({"sh", "-ec", script}))); }

  void SetUp() override {
    REQUIRE_PROGRAMS((Words{"i686-linux-gnu-gcc", "pahole"}));
    folder.write("a.c", "struct hit { WORD ip; int pid; } last;\n");
    make(
        "gcc -g -c -DWORD=long a.c -o wide.o; i686-linux-gnu-gcc -g -c -DWORD=long a.c -o "
        "narrow.o");
  }

  Workspace folder;
};

TEST_F(CompiledFile, ServesAsTheOriginal) {
  make(
      "pahole --btf_encode_detached wide.btf wide.o; pahole --btf_encode_detached narrow.btf "
      "narrow.o");
  for (const char* original : {"wide.o", "wide.btf"}) {
    EXPECT_EQ(mirror_findings(mirror_json(folder, {"narrow.o", original})),
              Words{"error mirror-type struct hit.ip"});
    EXPECT_TRUE(succeeds(folder.abiparity({"mirror", "wide.o", original})));
  }
  EXPECT_TRUE(succeeds(folder.abiparity({"mirror", "narrow.o", "narrow.btf"})));
  EXPECT_EQ(folder.abiparity({"mirror", "narrow.btf", "wide.btf"}).status, 1);
  const Outcome forced = folder.abiparity({"mirror", "--abi", "x86_64", "narrow.o", "narrow.btf"});
  EXPECT_EQ(forced.status, 2);
  EXPECT_TRUE(contains(forced.out, "another word size"));
}

TEST_F(CompiledFile, OfAModuleAddsToItsKernel) {
  folder.write(
      "m.c", "struct hit { long ip; int pid; }; struct batch { int n; struct hit hits[2]; } b;\n");
  make(
      "pahole --btf_encode_detached vmlinux wide.o; gcc -g -c m.c; pahole --btf_base vmlinux "
      "--btf_encode_detached module m.o");
  EXPECT_TRUE(llvm::is_contained(dumped(folder, {"--abi", "x86_64", "module"}),
                                 "struct batch.hits 64+256"));
  make("rm vmlinux");
  EXPECT_TRUE(
      contains(folder.abiparity({"dump", "--abi", "x86_64", "module"}).err, "must lie beside it"));
}

TEST_F(CompiledFile, OfAKernelKeepsNamesakesApart) {
  folder.write("b.c", "enum { FIRST = 2 } b; struct hit { char tag; } other;\n");
  folder.write("c.c", "enum { FIRST = 3 } c;\n");
  make(
      "gcc -g -shared -nostdlib -DWORD=long b.c a.c c.c -o k; pahole --btf_encode_detached k.btf "
      "k");
  const Words lines = dumped(folder, {"k.btf"});
  EXPECT_TRUE(llvm::is_contained(lines, "struct hit___2 16"));
  EXPECT_TRUE(llvm::is_contained(lines, "FIRST___2 0x3"));
  ASSERT_TRUE(succeeds(folder.abiparity({"dump", "k.btf", "-o", "k.json"})));
  EXPECT_TRUE(succeeds(folder.abiparity({"drift", "k.json", "k.btf"})));
  EXPECT_TRUE(succeeds(folder.abiparity({"mirror", "wide.o", "k.btf"})));
}

TEST_F(CompiledFile, IsExplainedOnEachOfItsAbis) {
  const Outcome outcome = folder.abiparity({"explain", "hit", "narrow.o", "wide.o"});
  EXPECT_TRUE(contains(outcome.out, "ip         0..4     0..8"));
  EXPECT_TRUE(contains(outcome.out, "aligned to 4 on i386, 8 on x86_64"));
}

TEST_F(CompiledFile, DriftsAgainstObjectsSnapshotsAndHeaders) {
  make("gcc -g -c -DWORD=int a.c -o new.o");
  folder.write("a.h", "struct hit { long ip; int pid; };\n");
  ASSERT_TRUE(succeeds(folder.abiparity({"dump", "wide.o", "-o", "old.json"})));
  for (const char* old : {"wide.o", "old.json", "a.h"}) {
    EXPECT_TRUE(succeeds(folder.abiparity({"drift", old, "wide.o"}))) << old;
    const Outcome outcome = folder.abiparity({"drift", old, "new.o"});
    EXPECT_EQ(outcome.status, 1) << old;
    EXPECT_TRUE(contains(outcome.out, "'ip'"));
  }
  EXPECT_EQ(folder.abiparity({"drift", "wide.o", "narrow.o"}).status, 2);
  folder.write("a.h", "struct hit { long ip; int pid; };\n#define LIMIT 4\n");
  EXPECT_TRUE(
      contains(folder.abiparity({"drift", "a.h", "wide.o"}).out, "debug information holds none"));
}

}  // namespace
}  // namespace abiparity::test
