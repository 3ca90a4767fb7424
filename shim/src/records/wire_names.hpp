// The kernel's names for bits, for error messages. The index is the bit's number.
#pragma once

#include <array>

namespace pmu64 {

inline constexpr auto sample_field_names = std::to_array<const char*>({"IP",
                                                                       "TID",
                                                                       "TIME",
                                                                       "ADDR",
                                                                       "READ",
                                                                       "CALLCHAIN",
                                                                       "ID",
                                                                       "CPU",
                                                                       "PERIOD",
                                                                       "STREAM_ID",
                                                                       "RAW",
                                                                       "BRANCH_STACK",
                                                                       "REGS_USER",
                                                                       "STACK_USER",
                                                                       "WEIGHT",
                                                                       "DATA_SRC",
                                                                       "IDENTIFIER",
                                                                       "TRANSACTION",
                                                                       "REGS_INTR",
                                                                       "PHYS_ADDR",
                                                                       "AUX",
                                                                       "CGROUP",
                                                                       "DATA_PAGE_SIZE",
                                                                       "CODE_PAGE_SIZE",
                                                                       "WEIGHT_STRUCT"});

inline constexpr auto read_format_names =
    std::to_array<const char*>({"TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID", "GROUP", "LOST"});

/// In the order of their declaration.
inline constexpr auto attr_flag_names = std::to_array<const char*>({"disabled",
                                                                    "inherit",
                                                                    "pinned",
                                                                    "exclusive",
                                                                    "exclude_user",
                                                                    "exclude_kernel",
                                                                    "exclude_hv",
                                                                    "exclude_idle",
                                                                    "mmap",
                                                                    "comm",
                                                                    "freq",
                                                                    "inherit_stat",
                                                                    "enable_on_exec",
                                                                    "task",
                                                                    "watermark",
                                                                    "precise_ip",
                                                                    "precise_ip",
                                                                    "mmap_data",
                                                                    "sample_id_all",
                                                                    "exclude_host",
                                                                    "exclude_guest",
                                                                    "exclude_callchain_kernel",
                                                                    "exclude_callchain_user",
                                                                    "mmap2",
                                                                    "comm_exec",
                                                                    "use_clockid",
                                                                    "context_switch",
                                                                    "write_backward",
                                                                    "namespaces",
                                                                    "ksymbol",
                                                                    "bpf_event",
                                                                    "aux_output",
                                                                    "cgroup",
                                                                    "text_poke",
                                                                    "build_id",
                                                                    "inherit_thread",
                                                                    "remove_on_exec",
                                                                    "sigtrap",
                                                                    "defer_callchain",
                                                                    "defer_output"});

}  // namespace pmu64
