#include "pmu64/record.hpp"

#include "pmu64/reflect.hpp"

namespace pmu64 {
namespace {

template <class... Structs>
constexpr bool all_wire_structs = (WireStruct<Structs> && ...);

// Here, so that the proof runs for every target that the library is built for.
static_assert(
    all_wire_structs<wire::EventAttr, wire::MmapPage, wire::EventHeader, wire::BranchEntry,
                     wire::NamespaceLink, wire::ThreadIds, wire::MmapBody, wire::MmapInode,
                     wire::MmapBuildId, wire::MmapAccess, wire::LostBody, wire::TaskBody,
                     wire::ThrottleBody, wire::AuxBody, wire::KsymbolBody, wire::BpfEventBody>);

}  // namespace

std::string_view record_type_name(std::uint32_t type) {
  static constexpr auto names = std::to_array<const char*>({"",
                                                            "MMAP",
                                                            "LOST",
                                                            "COMM",
                                                            "EXIT",
                                                            "THROTTLE",
                                                            "UNTHROTTLE",
                                                            "FORK",
                                                            "READ",
                                                            "SAMPLE",
                                                            "MMAP2",
                                                            "AUX",
                                                            "ITRACE_START",
                                                            "LOST_SAMPLES",
                                                            "SWITCH",
                                                            "SWITCH_CPU_WIDE",
                                                            "NAMESPACES",
                                                            "KSYMBOL",
                                                            "BPF_EVENT",
                                                            "CGROUP",
                                                            "TEXT_POKE",
                                                            "AUX_OUTPUT_HW_ID",
                                                            "CALLCHAIN_DEFERRED"});
  return type < names.size() ? names[type] : "";
}

}  // namespace pmu64
