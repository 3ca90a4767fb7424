// The verdicts on the ways into the kernel other than a driver's ioctls.

#include <set>

#include "audit/kernels.hpp"

namespace abiparity::test {
namespace {

std::string optional_string(const llvm::json::Object& object, llvm::StringRef key) {
  return object.getString(key).value_or("").str();
}

std::string kind_of(const llvm::json::Object& call) {
  return call.getString("kind").value_or("ioctl").str();
}

/// By "KIND NAME", with the sub-command or the mapped record: the verdicts on i386 and on x32.
Verdicts verdicts_in(const Outcome& outcome) {
  Verdicts verdicts;
  for (const char* pair : {"i386:x86_64", "x32:x86_64"}) {
    for (const llvm::json::Object& call : all_calls(outcome)) {
      if (string(call, "pair") != pair) continue;
      const std::string kind = kind_of(call);
      std::string key = kind + " " + string(call, kind == "mmap" ? "record" : "name");
      if (call.get("when")) key += " if " + string(call, "when");
      const std::string verdict = string(call, "verdict");
      EXPECT_EQ(call.get("witness") != nullptr, verdict == "rejected" || verdict == "misread")
          << key;
      verdicts[key] += (verdicts[key].empty() ? "" : " ") + verdict;
    }
  }
  return verdicts;
}

Outcome audit_doors(const Words& files, const Words& options = {"--format", "json"},
                    const Workspace& folder = Workspace()) {
  Words arguments = options + Words{"--no-fixes"};
  for (const std::string& file : files) arguments.push_back(audit_data("doors/" + file));
  return audit(folder, arguments);
}

using SlowOtherCalls = NeedsDebianKernel;

TEST_F(SlowOtherCalls, SystemCallsKeepSignsAndHalves) {
  EXPECT_EQ(verdicts_in(audit_doors({"calls.c"})),
            (Verdicts{{"syscall keeps_sign", "same same"},
                      {"syscall lets_in_negative", "misread misread"},
                      {"syscall stores_negative", "misread misread"},
                      {"syscall joins_halves", "translated translated"},
                      {"syscall swaps_halves", "misread misread"},
                      {"syscall lacks_halves", "misread same"},
                      {"syscall takes_more", "unknown unknown"},
                      {"syscall turn if knob == KNOB_LEVEL", "same same"},
                      {"syscall turn if knob == KNOB_QUERY", "misread misread"},
                      {"syscall turn if knob == KNOB_ADDRESS", "misread misread"},
                      {"syscall turn if knob == KNOB_NOTHING", "same same"}}));
}

TEST_F(SlowOtherCalls, WhatIsMeantToDifferIsNoFaultAndNoSystemCallIsLeftOut) {
  EXPECT_EQ(verdicts_in(audit_doors({"designed.c"}, {"--format", "json", "--pair", "i386:x86_64"})),
            (Verdicts{{"syscall tests_address", "same"},
                      {"syscall opens_large", "same"},
                      {"syscall warns_once", "same"},
                      {"syscall notes_caller", "same"},
                      {"syscall is_interrupted", "misread"},
                      {"syscall saturates", "translated"},
                      {"syscall cuts_short", "misread"},
                      {"syscall takes_size", "same"},
                      {"syscall tells_size", "same"},
                      {"syscall sends_letter", "translated"},
                      {"syscall tells_time", "unknown"},
                      {"syscall setuid16", "same"},
                      {"syscall olduname", "misread"},
                      {"syscall old_select", "unknown"}}));
}

TEST_F(SlowOtherCalls, AMessageIsTranslatedOnlyIfItsConverterIsProven) {
  EXPECT_EQ(
      verdicts_in(audit_doors({"converters.c"}, {"--format", "json", "--pair", "i386:x86_64"})),
      (Verdicts{{"cmsg SOUND_OUT", "translated"},
                {"cmsg SWAPPED_OUT", "misread"},
                {"cmsg BY_SETTING", "unknown"},
                {"cmsg NEVER_CALLED", "unknown"},
                {"cmsg SO_TIMESTAMP_OLD", "misread"},
                {"cmsg SOUND_IN", "translated"},
                {"cmsg CUT_IN", "misread"},
                {"netlink SOUND_KEY_IN", "translated"},
                {"netlink LOST_KEY_IN", "misread"},
                {"netlink SOUND_KEY_OUT", "translated"},
                {"netlink SOUND_HEAD_OUT", "translated"},
                {"netlink BY_LENGTH", "unknown"}}));
}

TEST_F(SlowOtherCalls, NoMappingPassesInSilence) {
  Verdicts by_file;
  for (const llvm::json::Object& call :
       all_calls(audit_doors({"mapped_bytes.c", "mapped_longs.c", "mapped_handed_on.c",
                              "mapped_events.c", "mapped_in_part.c", "mapped_from_elsewhere.c"},
                             {"--format", "json", "--pair", "i386:x86_64"})))
    by_file[llvm::StringRef(string(call, "driver")).split("mapped_").second.str()] +=
        string(call, "verdict");
  EXPECT_EQ(by_file, (Verdicts{{"bytes.c", "same"},
                               {"longs.c", "unknown"},
                               {"handed_on.c", "unknown"},
                               {"in_part.c", "unknown"},
                               {"from_elsewhere.c", "unknown"},
                               {"events.c", "same"}}));
}

TEST_F(SlowOtherCalls, SocketsAreHeldToLengthsAndFlags) {
  EXPECT_EQ(verdicts_in(audit_doors({"socket.c"})),
            (Verdicts{{"setsockopt DOOR_LEVEL", "same same"},
                      {"setsockopt HINGE_STAMP", "misread same"},
                      {"setsockopt DOOR_QUERY", "rejected rejected"},
                      {"setsockopt DOOR_TWIN_QUERY", "translated translated"},
                      {"setsockopt DOOR_NOTES", "rejected rejected"},
                      {"getsockopt DOOR_STAMP", "rejected same"},
                      {"getsockopt DOOR_ANY_LENGTH", "misread same"},
                      {"getsockopt DOOR_COUNT", "misread misread"},
                      {"syscall sendmsg", "rejected rejected"},
                      {"syscall recvmsg", "same same"},
                      {"syscall bind", "rejected rejected"},
                      {"syscall connect", "same same"}}));
}

TEST_F(SlowOtherCalls, AFiltersOptionGoesByTheNameInItsTable) {
  EXPECT_EQ(verdicts_in(audit_doors({"filter.c"})),
            (Verdicts{{"getsockopt FILTER_STAMP", "misread same"},
                      {"setsockopt FILTER_COUNTS", "translated translated"},
                      {"syscall connect", "unknown unknown"}}));
}

TEST_F(SlowOtherCalls, ANetworkDevicesIoctlsAreSplitByTheirFirstWord) {
  EXPECT_EQ(verdicts_in(audit_doors({"device.c"})),
            (Verdicts{{"ioctl LINK_LEVEL", "same same"},
                      {"ioctl LINK_ORDER if cmd == ORDER_PING", "same same"},
                      {"ioctl LINK_ORDER if cmd == ORDER_STAMP", "misread same"},
                      {"ioctl SIOCGHWTSTAMP", "same same"},
                      {"ioctl SIOCGMIIREG", "same same"}}));
}

TEST_F(SlowOtherCalls, AShorterRecordMattersOnlyWhereItsEndDoes) {
  EXPECT_EQ(verdicts_in(audit_doors({"messages.c"})),
            (Verdicts{{"cmsg NOTE_LEVEL", "same same"},
                      {"cmsg NOTE_STAMP", "misread same"},
                      {"cmsg NOTE_TOTAL", "same same"},
                      {"cmsg NOTE_TAKEN_TOTAL", "rejected same"},
                      {"cmsg NOTE_COOKIE", "misread misread"},
                      {"cmsg NOTE_OWN_COOKIE", "translated translated"},
                      {"netlink KEY_LEVEL", "same same"},
                      {"netlink KEY_STAMP", "misread same"},
                      {"netlink KEY_TOTAL", "rejected same"},
                      {"netlink KEY_SENT_TOTAL", "same same"},
                      {"netlink KEY_POLICED", "rejected rejected"},
                      {"netlink KEY_WRAPPED", "misread same"},
                      {"netlink MESSAGE_TOTAL", "misread same"},
                      {"netlink MESSAGE_LEVEL", "same same"}}));
}

TEST_F(SlowOtherCalls, MappedMemoryIsTracedIntoTheModulesOtherFiles) {
  EXPECT_EQ(verdicts_in(audit_doors({"ring.c", "ring_user.c"})),
            (Verdicts{{"mmap struct ring_head", "same same"},
                      {"mmap struct ring_slot", "misread same"},
                      {"mmap struct ring_stamp", "misread same"}}));
}

TEST_F(SlowOtherCalls, NoTablePassesInSilence) {
  const Outcome outcome = audit_doors({"tables.c"});
  EXPECT_EQ(verdicts_in(outcome), (Verdicts{{"ioctl PORT_LEVEL", "rejected rejected"},
                                            {"ioctl TIOCSERGETLSR", "same same"},
                                            {"ioctl CARD_LEVEL", "same same"},
                                            {"ioctl CARD_STAMP", "misread same"},
                                            {"ioctl read", "misread misread same same"},
                                            {"ioctl write", "rejected same"}}));
  std::set<std::string> unchecked;
  for (const llvm::json::Object& it : objects(outcome.json(), "unchecked"))
    unchecked.insert(llvm::StringRef(string(it, "reason")).split(' ').first.str());
  EXPECT_EQ(unchecked,
            (std::set<std::string>{"cell_ioctl()", "queue_command()", "spare_control()"}));
  EXPECT_EQ(outcome.status, 2);
}

TEST_F(SlowOtherCalls, ABaselineAcceptsThem) {
  const Workspace folder;
  const Words files{"socket.c", "messages.c"};
  EXPECT_EQ(audit_doors(files, {}, folder).status, 1);
  audit_doors(files, {"--write-baseline", "known.json"}, folder);
  EXPECT_EQ(audit_doors(files, {"--baseline", "known.json"}, folder).status, 0);
}

class RareCallsOfLinux : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome prepared = folder_.run({source_path("scripts/prepare-linux")});
    if (prepared.status == 77) GTEST_SKIP() << prepared.err;
    ASSERT_EQ(prepared.status, 0) << prepared.err;
    build_ = llvm::StringRef(prepared.out).trim().str();
  }

  std::vector<llvm::json::Object> calls_in(const std::set<std::string>& files) {
    Words arguments{"audit",       "--kernel",   build_,     "--pair",
                    "i386:x86_64", "--no-fixes", "--format", "json"};
    for (const std::string& file : files) arguments.push_back(build_ + "/source/" + file);
    return all_calls(folder_.abiparity(arguments));
  }

  Workspace folder_;
  std::string build_;
};

TEST_F(RareCallsOfLinux, EveryWayIntoPerfIsDecided) {
  Verdicts verdicts;
  for (const llvm::json::Object& call :
       calls_in({"kernel/events/core.c", "kernel/events/ring_buffer.c"})) {
    EXPECT_NE(string(call, "verdict"), "unknown") << string(call, "why");
    verdicts[optional_string(call, kind_of(call) == "mmap" ? "record" : "name")] =
        string(call, "verdict");
  }
  for (const char* name :
       {"perf_event_open", "read", "struct perf_event_mmap_page", "PERF_EVENT_IOC_PERIOD"})
    EXPECT_EQ(verdicts[name], "same") << name;
  EXPECT_EQ(verdicts["PERF_EVENT_IOC_ID"], "translated");
  EXPECT_EQ(verdicts["PERF_EVENT_IOC_SET_OUTPUT"], "misread");
}

/// Model-labelled from the source.
TEST_F(RareCallsOfLinux, WhatOnlyLooksBrokenIsNotAndTranslatorsAreRun) {
  std::map<std::string, std::set<std::string>> found;
  for (const llvm::json::Object& call :
       calls_in({"ipc/msg.c", "ipc/shm.c", "kernel/ptrace.c", "kernel/exit.c", "net/compat.c",
                 "net/core/dev_ioctl.c", "net/xfrm/xfrm_user.c", "kernel/trace/ring_buffer.c",
                 "security/selinux/selinuxfs.c", "net/bridge/netfilter/ebtables.c",
                 "net/nfc/llcp_sock.c", "net/wireless/wext-core.c",
                 "drivers/scsi/scsi_transport_iscsi.c"})) {
    const std::string when = optional_string(call, "when");
    const std::string name = kind_of(call) == "mmap" ? optional_string(call, "record")
                             : when.empty()          ? string(call, "name")
                                                     : when.substr(when.rfind(' ') + 1);
    found[name].insert(string(call, "verdict"));
  }
  for (const auto& [name, verdict] : Verdicts{{"msgrcv", "translated"},
                                              {"msgsnd", "translated"},
                                              {"wait4", "translated"},
                                              {"sendto", "same"},
                                              {"socketcall", "unknown"},
                                              {"PTRACE_PEEKUSR", "unknown"},
                                              {"SIOCGIFCONF", "translated"},
                                              {"SIOCGIWRANGE", "translated"},
                                              {"XFRM_MSG_EXPIRE", "translated"},
                                              {"EBT_SO_SET_COUNTERS", "translated"},
                                              {"EBT_SO_SET_ENTRIES", "unknown"},
                                              {"ISCSI_UEVENT_SEND_PDU", "misread"},
                                              {"struct ring_buffer_meta", "unknown"},
                                              {"struct selinux_kernel_status", "same"}})
    EXPECT_EQ(found[name], std::set{verdict}) << name;
  for (const char* name : {"IPC_INFO", "IPC_SET", "recvmsg"})
    EXPECT_FALSE(found[name].empty() || found[name].contains("misread")) << name;
}

TEST_F(RareCallsOfLinux, NineInTenAreRightAndNoneThatIsBrokenPasses) {
  const char* drivers = std::getenv("ABIPARITY_DRIVERS_DIR");
  if (!drivers) GTEST_SKIP() << "ABIPARITY_DRIVERS_DIR does not name a folder of drivers";
  const std::string list = folder_.read(std::string(drivers) + "/linux-6.12-beyond.json");
  const auto rows = objects(Outcome{.out = R"({"rows": )" + list + "}"}.json(), "rows");
  std::set<std::string> files;
  for (const llvm::json::Object& row : rows) files.insert(string(row, "file"));
  const std::vector<llvm::json::Object> calls = calls_in(files);
  const auto works = [](const std::string& verdict) {
    return verdict == "same" || verdict == "translated";
  };
  std::size_t right = 0;
  for (const llvm::json::Object& row : rows) {
    const std::string word = string(row, "word");
    std::set<std::string> verdicts;
    for (const llvm::json::Object& call : calls) {
      const bool is_named = string(call, "name") == word ||
                            optional_string(call, "record") == "struct " + word ||
                            contains(optional_string(call, "when") + " ", " " + word + " ");
      if (is_named && kind_of(call) == string(row, "kind") &&
          string(call, "driver") == string(row, "file"))
        verdicts.insert(string(call, "verdict"));
    }
    const std::string wanted = string(row, "verdict");
    EXPECT_TRUE(works(wanted) || !llvm::all_of(verdicts, works)) << string(row, "call");
    right += !verdicts.empty() && llvm::all_of(verdicts, [&](const std::string& it) {
      return it == wanted || (works(it) && works(wanted));
    });
  }
  EXPECT_GE(right * 10, rows.size() * 9);
}

}  // namespace
}  // namespace abiparity::test
