#include <linux/perf_event.h>

#include "pmu64/event_spec.hpp"
#include "pmu64/target.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

namespace flag = wire::attr_flag;

Result<std::vector<EventGroup>> parsed(std::string_view list) {
  return parse_events(list, {data_path("pmus"), data_path("tracepoints")});
}

EventSpec one(std::string_view name) { return parsed(name).value().at(0).at(0); }

Numbers codes(std::string_view name) {
  const wire::EventAttr attr = one(name).attr;
  return {attr.type, attr.config};
}

// Groups are set apart by '|'.
std::string names(std::string_view list) {
  std::string text;
  for (const EventGroup& group : parsed(list).value()) {
    for (const EventSpec& spec : group) text += spec.name + ' ';
    text.back() = '|';
  }
  return text;
}

TEST(EventNames, GenericEvents) {
  EXPECT_EQ(codes("cpu-cycles"), (Numbers{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}));
  EXPECT_EQ(codes("ref-cycles"), (Numbers{PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES}));
  EXPECT_EQ(codes("cs"), (Numbers{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}));
  EXPECT_EQ(codes("dTLB-store-misses"), (Numbers{PERF_TYPE_HW_CACHE, 0x1'01'03}));
  EXPECT_EQ(codes("LLC-misses"), (Numbers{PERF_TYPE_HW_CACHE, 0x1'00'02}));
  EXPECT_EQ(codes("r1234567890ab"), (Numbers{PERF_TYPE_RAW, 0x1234'5678'90ab}));
  EXPECT_EQ(one("task-clock").unit, "msec");
}

TEST(EventNames, MatchInAnyLetterCase) {
  for (const auto& [typed, usual] : {std::pair{"CPU-Cycles", "cycles"},
                                     {"llc-MISSES", "LLC-misses"},
                                     {"R1A8", "r1a8"},
                                     {"CPU/Event=3,UMASK=1/", "cpu/event=3,umask=1/"},
                                     {"Mem-Loads", "mem-loads"},
                                     {"SCHED:Sched_Switch", "sched:sched_switch"}}) {
    EXPECT_EQ(codes(typed), codes(usual)) << typed;
  }
}

TEST(EventNames, ALookupIsAskedLastAndWithoutModifiers) {
  const EventLookup lookup = [](std::string_view name) {
    const bool known = name == "cycles" || name == "retired:any";
    return known ? std::optional(EventSpec{.attr = {.type = PERF_TYPE_RAW}}) : std::nullopt;
  };
  const EventGroup group =
      parse_events("{cycles,retired:any,retired:any:k}", {}, lookup).value().at(0);
  EXPECT_EQ((Numbers{group.at(0).attr.type, group.at(1).attr.type, group.at(1).attr.flags,
                     group.at(2).attr.flags}),
            (Numbers{PERF_TYPE_HARDWARE, PERF_TYPE_RAW, flag::exclude_guest,
                     flag::exclude_user | flag::exclude_hv}));
}

TEST(EventNames, EveryListedGenericNameParses) {
  std::string others;
  for (const ListedEvent& event : list_events({data_path("pmus"), data_path("tracepoints")})) {
    if (event.kind > ListedEvent::Kind::cache) {
      others += (event.other_name.empty() ? event.name : event.other_name) + ' ';
    } else {
      EXPECT_TRUE(parsed(event.name)) << event.name;
    }
  }
  EXPECT_EQ(others,
            "cpu/mem-loads/ cpu/open-ended/ imc_0/reads/ imc_1/reads/ sched:sched_switch "
            "sched:sched_wakeup ");
}

TEST(EventNames, Modifiers) {
  EXPECT_EQ(one("cycles:u").attr.flags,
            flag::exclude_kernel | flag::exclude_hv | flag::exclude_guest);
  EXPECT_EQ(one("cycles:ukhID").attr.flags,
            flag::exclude_idle | flag::pinned | flag::exclude_guest);
  EXPECT_EQ(one("cycles:pp").attr.flags, wire::precise_ip_flags(2) | flag::exclude_guest);
  EXPECT_EQ(one("cycles:P").attr.flags, wire::precise_ip_flags(3));
  EXPECT_EQ(one("cycles:G").attr.flags, flag::exclude_host);
  const EventGroup group = parsed("{cycles:k,instructions}:uD").value().at(0);
  EXPECT_EQ(group.at(0).attr.flags, flag::exclude_hv | flag::pinned | flag::exclude_guest);
  EXPECT_EQ(group.at(1).attr.flags, flag::exclude_kernel | flag::exclude_hv | flag::exclude_guest);
}

TEST(EventNames, GuestsAreLeftOutAsInPerf) {
  EXPECT_EQ(one("cycles").attr.flags, flag::exclude_guest);
  EXPECT_EQ(one("cycles:GH").attr.flags, 0U);
  const EventGroup group = parsed("{cycles:G,instructions}:H").value().at(0);
  EXPECT_EQ(group.at(0).attr.flags, 0U);
  EXPECT_EQ(group.at(1).attr.flags, flag::exclude_guest);
  EXPECT_EQ(parsed("{cycles}:G").value().at(0).at(0).attr.flags, flag::exclude_host);
}

TEST(EventNames, Breakpoints) {
  const auto fields = [](std::string_view name) {
    const wire::EventAttr attr = one(name).attr;
    return Numbers{attr.config1, attr.config2, attr.bp_type, attr.flags & ~flag::exclude_guest};
  };
  EXPECT_EQ(fields("mem:0xffffffff81000000/8:w"), (Numbers{0xffff'ffff'8100'0000, 8, 2, 0}));
  EXPECT_EQ(fields("mem:4096"), (Numbers{4096, 4, 3, 0}));
  EXPECT_EQ(fields("mem:0x10:x:uk"), (Numbers{16, 0, 4, flag::exclude_hv}));
}

TEST(EventNames, TermsAndAliasesFromSysfs) {
  EXPECT_EQ(codes("cpu/event=0x1c0,umask=2,inv/"), (Numbers{4, 0x1'0080'02c0}));
  EXPECT_EQ(codes("cpu/mem-loads,umask=3/"), (Numbers{4, 0x3cd}));
  EXPECT_EQ(codes("mem-loads:u"), (Numbers{4, 0x1cd}));
  EXPECT_EQ(codes("cpu/open-ended,umask=1/"), (Numbers{4, 0x102}));
  EXPECT_EQ(one("cpu/offcore=0xffffffffffffffff/").attr.config1, UINT64_MAX);
  EXPECT_EQ(one("cpu-clock/period=5000000000/").attr.sample_period, 5'000'000'000U);
  const EventSpec shared = one("imc_0/reads/");
  EXPECT_EQ(shared.unit, "MiB");
  EXPECT_EQ(shared.scale, 64.0 / (1 << 20));
  EXPECT_EQ(shared.cpus, (std::vector{0, 18}));
}

TEST(EventNames, Lists) {
  EXPECT_EQ(names("cs, {cycles, cpu/event=1,umask=2/u} ,mem:8/8,cpu/inv,name=mine/"),
            "cs|cycles cpu/event=1,umask=2/u|mem:8/8|mine|");
  EXPECT_EQ(names("sched:*:k"), "sched:sched_switch:k|sched:sched_wakeup:k|");
  EXPECT_EQ(names("reads"), "imc_0/reads/|imc_1/reads/|");
  EXPECT_EQ(codes("sched:sched_wakeup"), (Numbers{PERF_TYPE_TRACEPOINT, 318}));
}

TEST(EventNames, MistakesAreNamed) {
  const std::vector<std::array<std::string, 2>> unknown = {
      {"cycels", "there is no event 'cycels'"},
      {"gpu/event=1/", "this machine has: cpu, imc_0, imc_1"},
      {"cpu/evnet=1/", "event, inv, offcore, umask"},
      {"sched:nothing", "no event or tracepoint 'sched:nothing'"},
      {"..:sched", "no event or tracepoint"},
      {"r10000000000000000", "there is no event"}};
  for (const auto& [list, words] : unknown)
    EXPECT_TRUE(fails(parsed(list), Errc::unknown_event, words));
  const std::vector<std::array<std::string, 2>> invalid = {
      {"", "lacks an event's name"},
      {"cs,,cs", "lacks an event's name"},
      {"cycles:z", "not a list of modifiers"},
      {"cycles:pppp", "up to ppp"},
      {"{cs,{cs}}", "without nesting"},
      {"{cs,cs", "is not a group"},
      {"cpu/event=1", "closing '/'"},
      {"cpu/umask=256/", "does not fit in its 8 bits"},
      {"cpu/event=-1/", "needs a 64-bit number"},
      {"cpu/open-ended/", "needs a value for umask"},
      {"mem:here", "is not a breakpoint"},
      {std::string("cs\0", 3), "NUL"},
      {std::string(70'000, '{'), "65536 characters"}};
  for (const auto& [list, words] : invalid)
    EXPECT_TRUE(fails(parsed(list), Errc::invalid_argument, words));
  EXPECT_TRUE(fails(parse_event("cs,cs"), Errc::invalid_argument, "more than one"));
}

TEST(CpuList, IsSortedAndBounded) {
  EXPECT_EQ(parse_cpu_list("8,0-2,1").value(), (std::vector{0, 1, 2, 8}));
  for (const char* list : {"", "3-1", "1,", "-1", "0-4294967295"}) {
    EXPECT_TRUE(fails(parse_cpu_list(list), Errc::invalid_argument, "0-3,8")) << list;
  }
}

}  // namespace
}  // namespace pmu64::test
