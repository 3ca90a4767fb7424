#include <set>

#include "drift/changes.hpp"

namespace abiparity::test {
namespace {

using Names = std::set<std::string>;

class SlowLinux : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome unpacked =
        folder.run({source_path("tests/tool/drift/unpack-linux"), LINUX_TREES});
    if (unpacked.status == 77) GTEST_SKIP() << unpacked.out;
    ASSERT_EQ(unpacked.status, 0) << unpacked.err;
  }

  Workspace folder;
  const std::string old_tree = LINUX_TREES "/6.1";
  const std::string new_tree = LINUX_TREES "/6.12";
};

TEST_F(SlowLinux, From61To612) {
  const llvm::json::Object report = drift_json(folder, {old_tree, new_tree}).json();
  const Words abis = strings(report, "abis");
  std::string lines = "\n";
  Names breaking;
  Names not_compatible;
  for (const auto& change : all_changes(report)) {
    lines += change_line(change, abis) + "\n";
    if (string(change, "verdict") == "breaking") breaking.insert(string(change, "subject"));
    if (string(change, "verdict") != "compatible") {
      not_compatible.insert({string(change, "subject"), string(change, "file")});
    }
  }
  for (const char* line : {
           "compatible sized-growth struct perf_event_attr.config3\n",
           "compatible reserved-used struct statx.stx_subvol\n",
           "breaking member-inserted struct kvm_sev_cmd.pad0 on i386\n",
           "breaking value-changed IPSTATS_MIB_OUTPKTS\n",
           "breaking tail-growth struct drm_syncobj_wait.deadline_nsec -> DRM_IOCTL_SYNCOBJ_WAIT\n",
           "review new-mismatch struct opal_geometry on i386,x86_64 -> IOC_OPAL_GET_GEOMETRY\n",
       }) {
    EXPECT_NE(lines.find(std::string("\n") + line), std::string::npos) << line;
  }
  for (const char* name : {"linux/perf_event.h", "struct statx", "linux/version.h",
                           "asm/unistd_64.h", "NSIGSEGV", "SOF_TIMESTAMPING_LAST",
                           "HSA_CAP_RESERVED", "__NFT_META_IIFTYPE", "struct snd_pcm_hw_params"}) {
    EXPECT_FALSE(not_compatible.contains(name)) << name;
  }
  for (const char* name : {"UFFD_API_RANGE_IOCTLS", "AUTOFS_PROTO_SUBVERSION", "SOF_ABI_PATCH",
                           "GAUDI2_ENGINE_ID_SIZE", "__MPTCP_ATTR_AFTER_LAST", "struct tcp_info"}) {
    EXPECT_FALSE(breaking.contains(name)) << name;
  }
}

/// A snapshot's lines, without how each constant is spelt and without include guards.
Names declarations_in(const Outcome& dump) {
  Names lines;
  std::string record;
  for (const llvm::StringRef line : llvm::split(dump.out, '\n')) {
    if (line.contains("\"members\": [") && line.contains("\"file\"")) record = line;
    if (line.contains("\"reason\"") || line.contains("_H\", \"file\"")) continue;
    const bool is_member = line.contains("\"bit_offset\"");
    lines.insert((is_member ? record : "") + line.split(", \"definition\"").first.str());
  }
  return lines;
}

TEST_F(SlowLinux, ASourceTreeReadsAsItsExportedHeaders) {
  for (const auto& [arch, abi] : {std::pair("x86", "i386"), {"arm64", "aarch64"}}) {
    const Outcome made = folder.run({"make", "-sC", new_tree, "O=" + folder.path("build"),
                                     std::string("ARCH=") + arch,
                                     "INSTALL_HDR_PATH=" + folder.path(arch), "headers_install"});
    ASSERT_EQ(made.status, 0) << made.err;
    const Names exported =
        declarations_in(folder.abiparity({"dump", "--abi", abi, folder.path(arch) + "/include"}));
    const Names source = declarations_in(folder.abiparity({"dump", "--abi", abi, new_tree}));
    EXPECT_GT(source.size(), 50000);
    Words differing;
    std::ranges::set_symmetric_difference(exported, source, std::back_inserter(differing));
    EXPECT_EQ(differing, Words{});
  }
}

TEST_F(SlowLinux, EveryAbiGetsItsSystemCallNumbers) {
  const std::pair<const char*, const char*> write_numbers[] = {
      {"x32", "0x40000001"}, {"arm", "0x4"},        {"ppc64", "0x4"},
      {"mips", "0xfa4"},     {"mipsn32", "0x1771"}, {"mips64", "0x1389"},
      {"sparc", "0x4"},      {"riscv32", "0x40"},   {"s390x", "0x4"}};
  for (const auto& [abi, number] : write_numbers) {
    for (const std::string& tree : {old_tree, new_tree}) {
      const llvm::json::Object dump =
          folder.abiparity({"dump", "--abi", abi, tree + "/include/uapi/linux/unistd.h"}).json();
      const auto constants = objects(*dump.getObject("abis")->getObject(abi), "constants");
      const auto write = llvm::find_if(constants, [](const llvm::json::Object& constant) {
        return string(constant, "name") == "__NR_write";
      });
      ASSERT_NE(write, constants.end()) << abi << " in " << tree;
      EXPECT_EQ(string(*write, "value"), number) << abi << " in " << tree;
    }
  }
}

}  // namespace
}  // namespace abiparity::test
