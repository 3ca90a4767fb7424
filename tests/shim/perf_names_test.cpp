// perf itself says which attr each name stands for.
#include <cstdio>
#include <map>

#include "pmu64/event_spec.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

// The first attr that `perf stat -vv` prints. It leaves out the members that are 0.
std::map<std::string, std::uint64_t> attr_by_perf(const std::string& event) {
  std::map<std::string, std::uint64_t> members;
  // NOLINTNEXTLINE(bugprone-command-processor): the names are the test's own.
  std::FILE* output = popen(("perf stat -vv -e '" + event + "' true 2>&1").c_str(), "r");
  int attrs = 0;
  for (std::array<char, 512> text{}; std::fgets(text.data(), text.size(), output) != nullptr;) {
    const std::string line = text.data();
    attrs += line.starts_with("perf_event_attr:") ? 1 : 0;
    if (attrs != 1 || !line.starts_with("  ") || line.size() < 36) continue;
    const std::string name = line.substr(2, line.find_last_not_of(' ', 34) - 1);
    members.emplace(name, std::strtoull(line.c_str() + 35, nullptr, 0));
  }
  pclose(output);
  return members;
}

TEST(PerfNames, StandForTheSameAttrs) {
  if (attr_by_perf("cs:u").empty()) SKIP_OR_FAIL("perf is not installed (Debian: linux-perf)");
  namespace flag = wire::attr_flag;
  std::vector<std::string> names = generic_event_names();
  names.insert(names.end(), {"cpu-cycles:u",
                             "faults:k",
                             "cs:uk",
                             "migrations:h",
                             "cycles:ppI",
                             "idle-cycles-backend:D",
                             "branch-instructions:G",
                             "r1a8:u",
                             "L1-dcache-load-misses",
                             "L1-icache-loads",
                             "LLC-misses",
                             "LLC-stores",
                             "dTLB-prefetch-misses",
                             "iTLB-load-misses",
                             "branch-loads",
                             "node-store-misses",
                             "mem:0x1000/8:w:u",
                             "mem:0x1000",
                             "cs:H",
                             "cs:GH",
                             "cs:uG"});
  // Since 6.13 perf counts guests unless it is told not to.
  const bool excludes_guests = attr_by_perf("cs")["exclude_guest"] != 0;
  for (const std::string& name : names) {
    auto perf = attr_by_perf(name);
    const wire::EventAttr ours = parse_event(name).value().attr;
    const auto bits = [&](std::uint64_t mask) {
      return (ours.flags & mask) >> std::countr_zero(mask);
    };
    // On a CPU with two kinds of core, perf puts a PMU's number above a generic event's.
    EXPECT_EQ(
        (Numbers{ours.type, ours.config, ours.bp_type, ours.config1, ours.config2,
                 bits(flag::exclude_user), bits(flag::exclude_kernel), bits(flag::exclude_hv),
                 bits(flag::exclude_idle), bits(flag::exclude_host), bits(flag::pinned),
                 bits(flag::precise_ip)}),
        (Numbers{perf["type"], perf["config"] % four_gib, perf["bp_type"],
                 perf["{ bp_addr, config1 }"], perf["{ bp_len, config2 }"], perf["exclude_user"],
                 perf["exclude_kernel"], perf["exclude_hv"], perf["exclude_idle"],
                 perf["exclude_host"], perf["pinned"], perf["precise_ip"]}))
        << name;
    if (excludes_guests) {
      EXPECT_EQ(bits(flag::exclude_guest), perf["exclude_guest"]) << name;
    }
  }
}

}  // namespace
}  // namespace pmu64::test
