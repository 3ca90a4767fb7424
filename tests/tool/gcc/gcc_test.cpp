// Holds what abiparity extracts, and then concludes, against GCC's cross compilers.

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "abi/catalog.hpp"
#include "check/check.hpp"
#include "gcc/gcc.hpp"
#include "gcc/random_header.hpp"
#include "model/layout.hpp"
#include "model/rule.hpp"
#include "support/compilers.hpp"
#include "support/reading.hpp"
#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

const HeaderFiles kernel_headers{
    .paths = {"linux", "drm", "misc", "mtd", "rdma", "sound", "video", "xen"}, .system = true};

class OnEachAbi : public testing::TestWithParam<Abi> {
 protected:
  void SetUp() override {
    const std::string gcc = llvm::StringRef(GetParam().gcc).split(' ').first.str();
    if (!has_program(gcc)) GTEST_SKIP() << gcc << " is not installed";
  }

  static Interface read(const HeaderFiles& headers) { return read_headers(headers, GetParam()); }
};
using SlowOnEachAbi = OnEachAbi;

TEST_P(SlowOnEachAbi, KernelHeadersEqualGcc) {
  const Interface interface = read(kernel_headers);
  Gcc gcc(GetParam(), "");
  for (llvm::ArrayRef rest = interface.units; !rest.empty();) {
    const llvm::ArrayRef group = rest.take_front(48);
    gcc.expect_agreement(group);
    rest = rest.drop_front(group.size());
  }
  EXPECT_GT(gcc.headers, 830);
  std::cout << text("equal to GCC: {0} headers, {1} records, {2} constants\n", gcc.headers,
                    gcc.records, gcc.constants);
}

TEST_P(OnEachAbi, RandomRecordsEqualGcc) {
  const Workspace folder;
  folder.write("random.h", random_header(1, 400));
  const Interface interface = read({.paths = {folder.path("random.h")}});
  ASSERT_EQ(interface.units.size(), 1) << interface.unchecked.at(0).reason;
  Gcc gcc(GetParam(), folder.path());
  gcc.expect_agreement(interface.units);
  EXPECT_GE(gcc.records, 400);
}

TEST_P(OnEachAbi, RandomClassesEqualGcc) {
  Words compiler;
  for (const llvm::StringRef word : llvm::split(GetParam().gcc, ' '))
    compiler.push_back(word.str());
  compiler[0].replace(compiler[0].rfind("gcc"), 3, "g++");
  REQUIRE_PROGRAMS(Words{compiler[0]})
  const Workspace folder;
  folder.write("random.hpp", random_header(4, 300, {.cxx = true}));
  ASSERT_TRUE(succeeds(folder.abiparity(
      {"gen", "asserts", "--abi", GetParam().name, "random.hpp", "-o", "pins.hpp"})));
  EXPECT_TRUE(contains(folder.read("pins.hpp"), "r299"));
  for (const std::string& headers : cantFail(find_system_headers({}, GetParam())).folders)
    compiler = compiler + Words{"-idirafter", headers};
  EXPECT_TRUE(succeeds(folder.run(compiler + Words{"-w", "-fsyntax-only", "pins.hpp"})));
}

TEST_P(OnEachAbi, BuiltInHeadersAndStandInsEqualTheRealOnes) {
  std::string body;
  int index = 0;
  const auto add_types = [&](llvm::StringRef names) {
    for (const llvm::StringRef name : llvm::split(names, ' ')) {
      body += text(
          "struct t{0} {{ char c; {1} v; };\n#define SIGNED{0} (({1})-1 < 0)\n"
          "#define IOCTL{0} _IOWR(0xb7, {0}, struct t{0})\n",
          index++, name);
    }
  };
  add_types(
      "__u8 __s8 __u16 __s16 __u32 __s32 __u64 __s64 __le16 __be16 __le32 __be32 __le64 "
      "__be64 __aligned_u64 int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t "
      "intptr_t uintptr_t size_t ssize_t ptrdiff_t");
  body +=
      "#define NONE _IO(1, 2)\n#define IN _IOW(1, 2, int)\n#define OUT _IOR(1, 2, int)\n"
      "#define PARTS (_IOC_SIZE(IN) + _IOC_NR(IN) * 8 + _IOC_TYPE(IN) * 64 + _IOC_DIR(IN) * 512)\n";
  const std::string bare = body;
  add_types(
      "__kernel_long_t __kernel_ulong_t __kernel_size_t __kernel_ssize_t __kernel_pid_t "
      "__kernel_uid32_t __kernel_loff_t __kernel_time64_t __sum16 __wsum __poll_t pid_t uid_t "
      "gid_t mode_t intmax_t");
  body +=
      "#define LONG_BITS __BITS_PER_LONG\n#define ORDER __BYTE_ORDER\n#define TOP SIZE_MAX\n"
      "#define LEAST INT64_MIN\n#define ONE UINT64_C(1)\n#define HIGH _BITULL(40)\n"
      "#ifdef __BIG_ENDIAN_BITFIELD\n#define BIG 1\n#else\n#define BIG 0\n#endif\n";
  const std::string includes =
      "#include <asm/byteorder.h>\n#include <asm/bitsperlong.h>\n#include <endian.h>\n"
      "#include <linux/const.h>\n#include <linux/types.h>\n#include <stdint.h>\n"
      "#include <sys/ioctl.h>\n#include <sys/types.h>\n";

  const Workspace folder;
  folder.write("own/a.h", includes + body);
  folder.write("bare/a.h", bare);
  folder.write("real/a.h", includes + bare);
  const std::map<std::string, std::string> built_in{{GetParam().name, "builtin"}};
  for (const auto& [ours, theirs] : {std::pair("own", "own"), {"bare", "real"}}) {
    const Interface interface = read({.paths = {folder.path(ours)}, .sysroots = built_in});
    ASSERT_EQ(interface.units.size(), 1) << interface.unchecked.at(0).reason;
    Gcc gcc(GetParam(), folder.path(theirs));
    gcc.expect_agreement(interface.units);
    EXPECT_EQ(gcc.constants,
              llvm::StringRef(folder.read(ours + std::string("/a.h"))).count("#define") -
                  (ours == std::string("own") ? 1 : 0));
  }
}

/// The six default ones, or the rest.
std::vector<Abi> linux_abis(bool common) {
  const std::vector<const Abi*> defaults = cantFail(parse_abis({}));
  std::vector<Abi> abis;
  for (const Abi& abi : all_abis()) {
    if (abi.is_linux && llvm::is_contained(defaults, &abi) == common) abis.push_back(abi);
  }
  return abis;
}

INSTANTIATE_TEST_SUITE_P(Common, OnEachAbi, testing::ValuesIn(linux_abis(true)), abi_name);
INSTANTIATE_TEST_SUITE_P(Common, SlowOnEachAbi, testing::ValuesIn(linux_abis(true)), abi_name);
INSTANTIATE_TEST_SUITE_P(Rare, OnEachAbi, testing::ValuesIn(linux_abis(false)), abi_name);
INSTANTIATE_TEST_SUITE_P(Rare, SlowOnEachAbi, testing::ValuesIn(linux_abis(false)), abi_name);

/// Whether any data lies elsewhere or is cut otherwise, told from the layouts alone.
bool differs(const Record& user, const Record& kernel, bool big_endian) {
  const auto data_of = [&](const Record& record) {
    std::map<std::string, std::vector<std::uint64_t>> places;
    for (const Field& field : flatten(record)) {
      const Member& member = *field.member;
      if (!field.is_leaf() && member.type.is_array())
        places[field.path] = {member.type.element_bits};
      if (!field.is_leaf() || field.is_padding) continue;
      const bool words_count = !member.is_bit_field && (big_endian || member.type.is_flexible() ||
                                                        member.type.kind != TypeKind::Integer);
      places[field.path] = {member.bit_offset, member.bit_size,
                            words_count ? member.type.element_bits : 0};
    }
    return places;
  };
  if (user.size != kernel.size || data_of(user) != data_of(kernel)) return true;
  const std::vector<Field> theirs = flatten(kernel);
  return llvm::any_of(flatten(user), [&](const Field& field) {
    const auto other = std::ranges::find(theirs, field.path, &Field::path);
    return field.member->type.record && other != theirs.end() && other->member->type.record &&
           differs(*field.member->type.record, *other->member->type.record, big_endian);
  });
}

void expect_exact_verdicts(const HeaderFiles& headers, const std::string& pair_name) {
  const AbiPair abis = cantFail(parse_pairs({pair_name})).front();
  const std::vector<Interface> sides{read_headers(headers, *abis.user),
                                     read_headers(headers, *abis.kernel)};
  const std::vector<SidePair> pairs{{sides[0].side, sides[1].side}};
  std::set<std::string> named, doubted;
  for (const Finding& finding : check(sides, pairs)) {
    if (finding.level == Level::Note) continue;
    // That rule says "not checked", so it neither finds a difference nor claims one.
    auto& names = rule_name(finding.rule) == "undefined-condition" ? doubted : named;
    names.insert(finding.subject);
    for (const std::string& name : finding.affected_names()) names.insert(name);
  }

  std::set<std::string> records, ioctls, equal;
  for (const Unit& user : sides[0].units) {
    const auto kernel = std::ranges::find(sides[1].units, user.header, &Unit::header);
    if (kernel == sides[1].units.end()) continue;
    for (const RecordPtr& record : user.records) {
      const auto other = std::ranges::find(kernel->records, record->name, &Record::name);
      if (other == kernel->records.end()) continue;
      (differs(*record, **other, abis.kernel->big_endian) ? records : equal).insert(record->name);
    }
    for (const Constant& ioctl : user.constants) {
      if (!ioctl.is_ioctl || ioctl.validity != Validity::Valid) continue;
      const auto other = std::ranges::find(kernel->constants, ioctl.name, &Constant::name);
      if (other != kernel->constants.end() && other->value != ioctl.value)
        ioctls.insert(ioctl.name);
    }
  }
  EXPECT_FALSE(records.empty() || ioctls.empty() || equal.empty());
  for (const std::string& name : llvm::concat<const std::string>(records, ioctls)) {
    EXPECT_TRUE(named.contains(name)) << name << " differs, but nothing names it";
  }
  for (const std::string& name : equal) {
    EXPECT_TRUE(records.contains(name) || !named.contains(name)) << name << " is a false alarm";
    // BINDER_IPC_32BIT and __KERNEL__ do change these.
    EXPECT_TRUE(records.contains(name) || !doubted.contains(name) ||
                llvm::StringRef(name).contains("binder_") || name == "struct input_event")
        << name << " is doubted without cause";
  }
  std::cout << text("{0}: {1} records and {2} ioctls differ\n", pair_name, records.size(),
                    ioctls.size());
}

using OnEachPair = testing::TestWithParam<const char*>;
using SlowOnEachPair = OnEachPair;

TEST_P(SlowOnEachPair, KernelVerdictsAreExact) {
  expect_exact_verdicts(kernel_headers, GetParam());
}

TEST_P(OnEachPair, RandomVerdictsAreExact) {
  const Workspace folder;
  folder.write("random.h", random_header(2, 1500));
  expect_exact_verdicts({.paths = {folder.path("random.h")}}, GetParam());
}

const char* const pair_names[] = {"i386:x86_64", "arm:aarch64", "ppc:ppc64"};
std::string user_name(const testing::TestParamInfo<const char*>& info) {
  return llvm::StringRef(info.param).split(':').first.str();
}
INSTANTIATE_TEST_SUITE_P(Common, OnEachPair, testing::ValuesIn(pair_names), user_name);
INSTANTIATE_TEST_SUITE_P(Common, SlowOnEachPair, testing::ValuesIn(pair_names), user_name);
INSTANTIATE_TEST_SUITE_P(Rare, OnEachPair, testing::Values("x32:x86_64"), user_name);
INSTANTIATE_TEST_SUITE_P(Rare, SlowOnEachPair, testing::Values("x32:x86_64"), user_name);

}  // namespace
}  // namespace abiparity::test
