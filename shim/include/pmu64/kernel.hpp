// What the running kernel is and can do, found by asking it rather than from its version.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmu64/event_spec.hpp"
#include "pmu64/registers.hpp"

namespace pmu64 {

/// The library's version, such as "2.0.0".
PMU64_API const char* version() noexcept;

/// 32 or 64. Unlike uname(2), it is not fooled by linux32.
PMU64_API Result<std::uint32_t> kernel_bits();
PMU64_API Result<Architecture> kernel_architecture();
/// As uname(2) spells it outside linux32, without the CPU's generation: "aarch64", "arm".
PMU64_API std::string_view architecture_name(Architecture architecture);

/// The size of the kernel's perf_event_attr, which may be below or above wire::EventAttr's.
PMU64_API Result<std::uint32_t> kernel_attr_size();

/// The value of /proc/sys/kernel/`name`, such as "perf_event_paranoid".
PMU64_API std::optional<std::int64_t> kernel_setting(std::string_view name);

/// The PMUs that `pmu/term=value/` can name, sorted.
PMU64_API std::vector<std::string> pmu_names(const EventSources& sources = {});

}  // namespace pmu64
