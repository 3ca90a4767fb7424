// A file that is stripped, cut or damaged is refused by name, and never passes.

#include <elf.h>

#include <cstring>
#include <random>

#include "mirror/mirroring.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace abiparity::test {
namespace {

struct RefusalCase {
  const char* name;
  /// Makes `out` from a.c.
  const char* script;
  const char* words;
};

const RefusalCase refusal_cases[] = {
    {"Missing", "true", "No such file"},
    {"Empty", ": >out", "not an object file"},
    {"Source", "cp a.c out", "not an object file"},
    {"WithoutDebugInformation", "gcc -c a.c -o out", "no debug information"},
    {"Stripped", "gcc -g -shared -nostdlib -s a.c -o out", "no debug information"},
    {"LineTablesOnly", "gcc -g1 -c a.c -o out", "not -g1"},
    {"Bitcode", "clang-19 -g -flto -c a.c -o out", "-flto"},
    {"SlimObject", "gcc -g -flto -c a.c -o out", "-flto"},
    {"CutInItsHeader", "gcc -g -c a.c; head -c 10 a.o >out", "cut short or damaged"},
    {"CutInTheMiddle", "gcc -g -c a.c; head -c 1500 a.o >out", "cut short or damaged"},
    {"CutArchive", "gcc -g -c a.c; ar rc a.a a.o; head -c 1500 a.a >out", "cut short or damaged"},
    {"OversizedMember",
     "gcc -g -c a.c; ar rcS out a.o; printf 900000000 | dd of=out bs=1 seek=56 conv=notrunc",
     "it ends inside its member 'a.o'"},
    {"CutBtf", "gcc -g -c a.c; pahole --btf_encode_detached a.btf a.o; head -c 200 a.btf >out",
     "cut short"},
    {"CutSection",
     "gcc -g -shared -nostdlib a.c -o a.so; objcopy --dump-section .debug_info=info a.so; truncate "
     "-s 200 info; "
     "objcopy --update-section .debug_info=info a.so out",
     "DWARF is damaged"},
    {"ZeroedStretch",
     "gcc -g -shared -nostdlib a.c -o a.so; objcopy --dump-section .debug_info=info a.so; "
     "size=$(wc -c <info); "
     "truncate -s 150 info; truncate -s $size info; objcopy --update-section .debug_info=info a.so "
     "out",
     "DWARF is damaged"},
    {"LostStrings", "gcc -g -shared -nostdlib a.c -o a.so; objcopy -R .debug_str a.so out",
     "DWARF is damaged"},
    {"LostSplitUnit", "gcc -g -gsplit-dwarf -c a.c; mv a.o out; rm a.dwo",
     "'a.dwo', which is missing"},
    {"LostSupplement",
     "gcc -g -shared -nostdlib a.c -o out; cp out two; dwz -m common out two; rm common",
     "'common', which is missing"},
    {"StaleDebugFile",
     "gcc -g -shared -nostdlib a.c -o a.so; objcopy --only-keep-debug a.so a.dbg; "
     "objcopy -g --add-gnu-debuglink=a.dbg a.so out; echo >>a.dbg",
     "'a.dbg' is of another build"},
    {"OneBareMember", "gcc -g -c a.c; gcc -c a.c -o bare.o; ar rc out a.o bare.o", "out(bare.o)"},
};

class Refusals : public testing::TestWithParam<RefusalCase> {};

TEST_P(Refusals, NameTheCause) {
  REQUIRE_PROGRAMS((Words{"dwz", "pahole"}));
  const Workspace folder;
  folder.write("a.c", assorted_source);
  folder.write("a.h", assorted_source);
  ASSERT_TRUE(succeeds(folder.run({"sh", "-ec", GetParam().script})));
  const Outcome outcome = folder.abiparity({"mirror", "out", "a.h"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.out + outcome.err, GetParam().words));
}

INSTANTIATE_TEST_SUITE_P(OfFiles, Refusals, testing::ValuesIn(refusal_cases),
                         [](const auto& info) { return info.param.name; });

TEST(Damage, InARelocationTablesHeaderIsNamed) {
  const Workspace folder;
  folder.write("a.c", assorted_source);
  ASSERT_TRUE(succeeds(folder.run({"gcc", "-g", "-c", "a.c"})));
  const std::string whole = folder.read("a.o");
  Elf64_Ehdr header;
  std::memcpy(&header, whole.data(), sizeof header);
  std::size_t table = header.e_shoff;
  while (whole.at(table + offsetof(Elf64_Shdr, sh_type)) != SHT_RELA) table += sizeof(Elf64_Shdr);

  for (const auto& [member, value] : {std::pair{offsetof(Elf64_Shdr, sh_entsize), '\0'},
                                      std::pair{offsetof(Elf64_Shdr, sh_link), '\x7f'}}) {
    std::string bytes = whole;
    bytes[table + member] = value;
    folder.write("out", bytes);
    const Outcome outcome = folder.abiparity({"dump", "out"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "cut short or damaged"));
  }
}

TEST(Damage, ABareMemberCanBeSkipped) {
  const Workspace folder;
  folder.write("a.c", assorted_source);
  folder.write("a.h", assorted_source);
  ASSERT_TRUE(succeeds(
      folder.run({"sh", "-ec", "gcc -g -c a.c; gcc -c a.c -o bare.o; ar rc a.a a.o bare.o"})));
  EXPECT_TRUE(succeeds(folder.abiparity({"mirror", "--skip", "bare.o", "a.a", "a.h"})));
}

/// `mirror` builds only those of a kernel's records that it needs.
TEST(Damage, IsSeenInARecordThatIsNotNeeded) {
  REQUIRE_PROGRAMS(Words{"pahole"});
  const Workspace folder;
  std::string kernel =
      "struct first { int a; } first;\nstruct part { long at; };\n"
      "struct hit { struct part part; } hit;\n";
  for (int number = 0; number < 2000; ++number) {
    kernel += llvm::formatv("struct other{0} {{ int a, b; } other{0};\n", number).str();
  }
  folder.write("k.c", kernel);
  folder.write("a.c", "struct Hit { struct { int at; } part; } hit;\n");
  ASSERT_TRUE(succeeds(
      folder.run({"sh", "-ec", "gcc -g -c a.c k.c; pahole --btf_encode_detached k.btf k.o"})));
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"a.o", "k.btf"})),
            Words{"error mirror-type struct Hit.part.at"});

  // After the header and the first type's own words come its first member's name and type.
  std::string bytes = folder.read("k.btf");
  bytes.replace(24 + 12 + 4, 4, "\x7f\x7f\x7f\x7f");
  folder.write("k.btf", bytes);
  const Outcome outcome = folder.abiparity({"mirror", "a.o", "k.btf"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.out, "BTF is damaged"));
}

/// In this process, where the sanitizers see it. Each byte of the BTF is changed in turn.
TEST(Damage, NoByteOfBtfCrashesTheReaderOrTheRules) {
  REQUIRE_PROGRAMS(Words{"pahole"});
  const Workspace folder;
  folder.write("a.c", assorted_source);
  ASSERT_TRUE(
      succeeds(folder.run({"sh", "-ec", "gcc -g -c a.c; pahole --btf_encode_detached a.btf a.o"})));
  const std::string whole = folder.read("a.btf");
  ASSERT_GT(whole.size(), 500U);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(at % 4 == 3 ? bytes[at] ^ 1 : bytes[at] + 5);
    EXPECT_EQ(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()),
        0);
  }
}

TEST(SlowDamage, ScatteredBytesInDwarfEndInAReportOrARefusal) {
  const Workspace folder;
  folder.write("a.c", assorted_source);
  ASSERT_TRUE(succeeds(folder.run({"gcc", "-g", "-c", "a.c"})));
  const std::string whole = folder.read("a.o");
  std::minstd_rand random(13);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    std::string bytes = whole;
    for (int count = 0; count < 3; ++count)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    folder.write("out", bytes);
    const Outcome outcome = folder.abiparity({"mirror", "out", "a.o"});
    ASSERT_TRUE(outcome.status >= 0 && outcome.status <= 2) << round << ": " << outcome.err;
    refused += outcome.status == 2;
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace abiparity::test
