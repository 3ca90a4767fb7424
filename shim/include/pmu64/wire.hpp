// The bytes that cross perf_event_open(2), as of Linux 6.12, with the kernel's member names.
// Stated here so that old system headers do not matter. Every struct has one layout on all ABIs.
#pragma once

#if __cplusplus < 202002L
#error "pmu64's C++ headers need C++20 (-std=c++20); <pmu64/pmu64.h> serves older C++ and C"
#endif

#include <array>
#include <bit>
#include <cstdint>

namespace pmu64::wire {

/// Where a C bit-field that is declared `first` bits into a u64 lies in that word.
/// Big-endian compilers fill the word from the top.
constexpr std::uint32_t bit_field_shift(std::uint32_t first, std::uint32_t width,
                                        std::endian order = std::endian::native) {
  return order == std::endian::big ? 64 - first - width : first;
}

constexpr std::uint64_t bit_field_mask(std::uint32_t first, std::uint32_t width = 1,
                                       std::endian order = std::endian::native) {
  return ((std::uint64_t{1} << width) - 1) << bit_field_shift(first, width, order);
}

/// struct perf_event_attr. A union goes by its first member's name, or by configN.
struct alignas(8) EventAttr {
  std::uint32_t type;
  std::uint32_t size;
  std::uint64_t config;
  std::uint64_t sample_period;  ///< A frequency with attr_flag::freq.
  std::uint64_t sample_type;
  std::uint64_t read_format;
  std::uint64_t flags;          ///< The bit-fields, as attr_flag values.
  std::uint32_t wakeup_events;  ///< Bytes with attr_flag::watermark.
  std::uint32_t bp_type;
  std::uint64_t config1;  ///< Also bp_addr.
  std::uint64_t config2;  ///< Also bp_len.
  std::uint64_t branch_sample_type;
  std::uint64_t sample_regs_user;
  std::uint32_t sample_stack_user;
  std::int32_t clockid;
  std::uint64_t sample_regs_intr;
  std::uint32_t aux_watermark;
  std::uint16_t sample_max_stack;
  std::uint16_t reserved_2;
  std::uint32_t aux_sample_size;
  std::uint32_t reserved_3;
  std::uint64_t sig_data;
  std::uint64_t config3;
};

/// struct perf_event_mmap_page.
struct alignas(8) MmapPage {
  std::uint32_t version;
  std::uint32_t compat_version;
  std::uint32_t lock;
  std::uint32_t index;
  std::int64_t offset;
  std::uint64_t time_enabled;
  std::uint64_t time_running;
  std::uint64_t capabilities;  ///< The bit-fields, as capability values.
  std::uint16_t pmc_width;
  std::uint16_t time_shift;
  std::uint32_t time_mult;
  std::uint64_t time_offset;
  std::uint64_t time_zero;
  std::uint32_t size;
  std::uint32_t reserved_1;
  std::uint64_t time_cycles;
  std::uint64_t time_mask;
  std::array<std::uint8_t, 928> reserved;
  std::uint64_t data_head;
  std::uint64_t data_tail;
  std::uint64_t data_offset;
  std::uint64_t data_size;
  std::uint64_t aux_head;
  std::uint64_t aux_tail;
  std::uint64_t aux_offset;
  std::uint64_t aux_size;
};

/// struct perf_event_header. `size` includes the header.
struct EventHeader {
  std::uint32_t type;
  std::uint16_t misc;
  std::uint16_t size;
};

/// struct perf_branch_entry.
struct alignas(8) BranchEntry {
  std::uint64_t from;
  std::uint64_t to;
  std::uint64_t flags;
};

/// struct perf_ns_link_info.
struct alignas(8) NamespaceLink {
  std::uint64_t dev;
  std::uint64_t ino;
};

// The fixed parts that follow an EventHeader.

struct ThreadIds {
  std::uint32_t pid;
  std::uint32_t tid;
};

struct alignas(8) MmapBody {
  std::uint32_t pid;
  std::uint32_t tid;
  std::uint64_t addr;
  std::uint64_t len;
  std::uint64_t pgoff;
};

/// Follows MmapBody in an mmap2 record, unless misc::mmap_build_id is set.
struct alignas(8) MmapInode {
  std::uint32_t maj;
  std::uint32_t min;
  std::uint64_t ino;
  std::uint64_t ino_generation;
};

/// Takes MmapInode's place when misc::mmap_build_id is set.
struct MmapBuildId {
  std::uint8_t build_id_size;
  std::uint8_t reserved_1;
  std::uint16_t reserved_2;
  std::array<std::uint8_t, 20> build_id;
};

struct MmapAccess {
  std::uint32_t prot;
  std::uint32_t flags;
};

struct alignas(8) LostBody {
  std::uint64_t id;
  std::uint64_t lost;
};

/// Of fork and exit records.
struct alignas(8) TaskBody {
  std::uint32_t pid;
  std::uint32_t ppid;
  std::uint32_t tid;
  std::uint32_t ptid;
  std::uint64_t time;
};

struct alignas(8) ThrottleBody {
  std::uint64_t time;
  std::uint64_t id;
  std::uint64_t stream_id;
};

struct alignas(8) AuxBody {
  std::uint64_t aux_offset;
  std::uint64_t aux_size;
  std::uint64_t flags;
};

struct alignas(8) KsymbolBody {
  std::uint64_t addr;
  std::uint32_t len;
  std::uint16_t ksym_type;
  std::uint16_t flags;
};

struct BpfEventBody {
  std::uint16_t type;
  std::uint16_t flags;
  std::uint32_t id;
  std::array<std::uint8_t, 8> tag;
};

/// EventAttr::type. Other PMUs publish their number in sysfs.
namespace event_type {
inline constexpr std::uint32_t hardware = 0;
inline constexpr std::uint32_t software = 1;
inline constexpr std::uint32_t tracepoint = 2;
inline constexpr std::uint32_t hw_cache = 3;
inline constexpr std::uint32_t raw = 4;
inline constexpr std::uint32_t breakpoint = 5;
}  // namespace event_type

/// EventAttr::flags, in this machine's bit order.
namespace attr_flag {
inline constexpr std::uint64_t disabled = bit_field_mask(0);
inline constexpr std::uint64_t inherit = bit_field_mask(1);
inline constexpr std::uint64_t pinned = bit_field_mask(2);
inline constexpr std::uint64_t exclusive = bit_field_mask(3);
inline constexpr std::uint64_t exclude_user = bit_field_mask(4);
inline constexpr std::uint64_t exclude_kernel = bit_field_mask(5);
inline constexpr std::uint64_t exclude_hv = bit_field_mask(6);
inline constexpr std::uint64_t exclude_idle = bit_field_mask(7);
inline constexpr std::uint64_t mmap = bit_field_mask(8);
inline constexpr std::uint64_t comm = bit_field_mask(9);
inline constexpr std::uint64_t freq = bit_field_mask(10);
inline constexpr std::uint64_t inherit_stat = bit_field_mask(11);
inline constexpr std::uint64_t enable_on_exec = bit_field_mask(12);
inline constexpr std::uint64_t task = bit_field_mask(13);
inline constexpr std::uint64_t watermark = bit_field_mask(14);
inline constexpr std::uint64_t precise_ip = bit_field_mask(15, 2);
inline constexpr std::uint64_t mmap_data = bit_field_mask(17);
inline constexpr std::uint64_t sample_id_all = bit_field_mask(18);
inline constexpr std::uint64_t exclude_host = bit_field_mask(19);
inline constexpr std::uint64_t exclude_guest = bit_field_mask(20);
inline constexpr std::uint64_t exclude_callchain_kernel = bit_field_mask(21);
inline constexpr std::uint64_t exclude_callchain_user = bit_field_mask(22);
inline constexpr std::uint64_t mmap2 = bit_field_mask(23);
inline constexpr std::uint64_t comm_exec = bit_field_mask(24);
inline constexpr std::uint64_t use_clockid = bit_field_mask(25);
inline constexpr std::uint64_t context_switch = bit_field_mask(26);
inline constexpr std::uint64_t write_backward = bit_field_mask(27);
inline constexpr std::uint64_t namespaces = bit_field_mask(28);
inline constexpr std::uint64_t ksymbol = bit_field_mask(29);
inline constexpr std::uint64_t bpf_event = bit_field_mask(30);
inline constexpr std::uint64_t aux_output = bit_field_mask(31);
inline constexpr std::uint64_t cgroup = bit_field_mask(32);
inline constexpr std::uint64_t text_poke = bit_field_mask(33);
inline constexpr std::uint64_t build_id = bit_field_mask(34);
inline constexpr std::uint64_t inherit_thread = bit_field_mask(35);
inline constexpr std::uint64_t remove_on_exec = bit_field_mask(36);
inline constexpr std::uint64_t sigtrap = bit_field_mask(37);
inline constexpr std::uint64_t defer_callchain = bit_field_mask(38);  ///< Linux 6.19
inline constexpr std::uint64_t defer_output = bit_field_mask(39);     ///< Linux 6.19
}  // namespace attr_flag

/// The flags that ask for a precise_ip of `level`, 0 to 3.
constexpr std::uint64_t precise_ip_flags(std::uint32_t level) {
  return (std::uint64_t{level} << bit_field_shift(15, 2)) & attr_flag::precise_ip;
}

/// The flags of a machine of byte order `from`, as one of order `to` would set them.
constexpr std::uint64_t reordered_flags(std::uint64_t flags, std::endian from, std::endian to) {
  std::uint64_t result = 0;
  for (std::uint32_t first = 0, width = 1; first < 64; first += width) {
    width = first == 15 ? 2 : 1;  // precise_ip is a number, whose bits keep their order.
    const std::uint64_t field =
        (flags & bit_field_mask(first, width, from)) >> bit_field_shift(first, width, from);
    result |= field << bit_field_shift(first, width, to);
  }
  return result;
}

/// EventAttr::sample_type.
namespace sample_field {
inline constexpr std::uint64_t ip = 1U << 0;
inline constexpr std::uint64_t tid = 1U << 1;
inline constexpr std::uint64_t time = 1U << 2;
inline constexpr std::uint64_t addr = 1U << 3;
inline constexpr std::uint64_t read = 1U << 4;
inline constexpr std::uint64_t callchain = 1U << 5;
inline constexpr std::uint64_t id = 1U << 6;
inline constexpr std::uint64_t cpu = 1U << 7;
inline constexpr std::uint64_t period = 1U << 8;
inline constexpr std::uint64_t stream_id = 1U << 9;
inline constexpr std::uint64_t raw = 1U << 10;
inline constexpr std::uint64_t branch_stack = 1U << 11;
inline constexpr std::uint64_t regs_user = 1U << 12;
inline constexpr std::uint64_t stack_user = 1U << 13;
inline constexpr std::uint64_t weight = 1U << 14;
inline constexpr std::uint64_t data_src = 1U << 15;
inline constexpr std::uint64_t identifier = 1U << 16;
inline constexpr std::uint64_t transaction = 1U << 17;
inline constexpr std::uint64_t regs_intr = 1U << 18;
inline constexpr std::uint64_t phys_addr = 1U << 19;
inline constexpr std::uint64_t aux = 1U << 20;
inline constexpr std::uint64_t cgroup = 1U << 21;
inline constexpr std::uint64_t data_page_size = 1U << 22;
inline constexpr std::uint64_t code_page_size = 1U << 23;
inline constexpr std::uint64_t weight_struct = 1U << 24;
}  // namespace sample_field

/// EventAttr::read_format.
namespace read_format {
inline constexpr std::uint64_t total_time_enabled = 1U << 0;
inline constexpr std::uint64_t total_time_running = 1U << 1;
inline constexpr std::uint64_t id = 1U << 2;
inline constexpr std::uint64_t group = 1U << 3;
inline constexpr std::uint64_t lost = 1U << 4;
}  // namespace read_format

/// EventAttr::branch_sample_type.
namespace branch_sample {
inline constexpr std::uint64_t user = 1U << 0;
inline constexpr std::uint64_t kernel = 1U << 1;
inline constexpr std::uint64_t hv = 1U << 2;
inline constexpr std::uint64_t any = 1U << 3;
inline constexpr std::uint64_t any_call = 1U << 4;
inline constexpr std::uint64_t any_return = 1U << 5;
inline constexpr std::uint64_t ind_call = 1U << 6;
inline constexpr std::uint64_t abort_tx = 1U << 7;
inline constexpr std::uint64_t in_tx = 1U << 8;
inline constexpr std::uint64_t no_tx = 1U << 9;
inline constexpr std::uint64_t cond = 1U << 10;
inline constexpr std::uint64_t call_stack = 1U << 11;
inline constexpr std::uint64_t ind_jump = 1U << 12;
inline constexpr std::uint64_t call = 1U << 13;
inline constexpr std::uint64_t no_flags = 1U << 14;
inline constexpr std::uint64_t no_cycles = 1U << 15;
inline constexpr std::uint64_t type_save = 1U << 16;
inline constexpr std::uint64_t hw_index = 1U << 17;
inline constexpr std::uint64_t priv_save = 1U << 18;
inline constexpr std::uint64_t counters = 1U << 19;
}  // namespace branch_sample

/// EventAttr::bp_type.
namespace breakpoint_type {
inline constexpr std::uint32_t read = 1;
inline constexpr std::uint32_t write = 2;
inline constexpr std::uint32_t execute = 4;
}  // namespace breakpoint_type

/// MmapPage::capabilities, in this machine's bit order.
namespace capability {
inline constexpr std::uint64_t bit0_is_deprecated = bit_field_mask(1);
inline constexpr std::uint64_t user_rdpmc = bit_field_mask(2);
inline constexpr std::uint64_t user_time = bit_field_mask(3);
inline constexpr std::uint64_t user_time_zero = bit_field_mask(4);
inline constexpr std::uint64_t user_time_short = bit_field_mask(5);
}  // namespace capability

/// EventHeader::type.
namespace record_type {
inline constexpr std::uint32_t mmap = 1;
inline constexpr std::uint32_t lost = 2;
inline constexpr std::uint32_t comm = 3;
inline constexpr std::uint32_t exit = 4;
inline constexpr std::uint32_t throttle = 5;
inline constexpr std::uint32_t unthrottle = 6;
inline constexpr std::uint32_t fork = 7;
inline constexpr std::uint32_t read = 8;
inline constexpr std::uint32_t sample = 9;
inline constexpr std::uint32_t mmap2 = 10;
inline constexpr std::uint32_t aux = 11;
inline constexpr std::uint32_t itrace_start = 12;
inline constexpr std::uint32_t lost_samples = 13;
inline constexpr std::uint32_t context_switch = 14;
inline constexpr std::uint32_t switch_cpu_wide = 15;
inline constexpr std::uint32_t namespaces = 16;
inline constexpr std::uint32_t ksymbol = 17;
inline constexpr std::uint32_t bpf_event = 18;
inline constexpr std::uint32_t cgroup = 19;
inline constexpr std::uint32_t text_poke = 20;
inline constexpr std::uint32_t aux_output_hw_id = 21;
inline constexpr std::uint32_t callchain_deferred = 22;  ///< Linux 6.19
}  // namespace record_type

/// EventHeader::misc. The record's type says what a shared bit means.
namespace misc {
inline constexpr std::uint16_t cpumode_mask = 7;
inline constexpr std::uint16_t mmap_data = 1U << 13;
inline constexpr std::uint16_t comm_exec = 1U << 13;
inline constexpr std::uint16_t switch_out = 1U << 13;
inline constexpr std::uint16_t exact_ip = 1U << 14;
inline constexpr std::uint16_t switch_out_preempt = 1U << 14;
inline constexpr std::uint16_t mmap_build_id = 1U << 14;
}  // namespace misc

/// Callchain entries from `max` up are not addresses: they say whose frames follow.
namespace context {
inline constexpr std::uint64_t hv = -std::uint64_t{32};
inline constexpr std::uint64_t kernel = -std::uint64_t{128};
inline constexpr std::uint64_t user = -std::uint64_t{512};
/// Ends a callchain. A cookie follows, which a later callchain_deferred record repeats.
inline constexpr std::uint64_t user_deferred = -std::uint64_t{640};
inline constexpr std::uint64_t guest = -std::uint64_t{2048};
inline constexpr std::uint64_t guest_kernel = -std::uint64_t{2176};
inline constexpr std::uint64_t guest_user = -std::uint64_t{2560};
inline constexpr std::uint64_t max = -std::uint64_t{4095};
}  // namespace context

}  // namespace pmu64::wire
