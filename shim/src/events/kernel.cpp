#include "pmu64/kernel.hpp"

#include "pmu64/event.hpp"
#include "pmu64/perf32.h"
#include "system.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

// The kernels that can run this program: a 32-bit one, and a 64-bit one.
constexpr std::pair<Architecture, Architecture> possible_kernels =
#if defined(__i386__) || defined(__x86_64__)
    {Architecture::x86_32, Architecture::x86_64};
#elif defined(__arm__) || defined(__aarch64__)
    {Architecture::arm, Architecture::arm64};
#elif defined(__powerpc__)
    {Architecture::ppc32, Architecture::ppc64};
#elif defined(__s390__)
    {Architecture::other, Architecture::s390x};
#elif defined(__mips__)
    {Architecture::mips32, Architecture::mips64};
#elif defined(__riscv)
    {Architecture::riscv32, Architecture::riscv64};
#elif defined(__sparc__)
    {Architecture::other, Architecture::sparc64};
#else
    {Architecture::other, Architecture::other};
#endif

// What anyone who may use perf at all may open.
Result<Event> open_probe() { return Event::open(*parse_event("dummy:u")); }

}  // namespace

const char* version() noexcept { return PMU64_VERSION; }

Result<std::uint32_t> kernel_bits() {
  if constexpr (sizeof(void*) == 8) return 64;
  const auto probe = open_probe();
  if (!probe) return probe.error();
  const int bits = perf32_kernel_bits(probe->descriptor());
  const int failure = errno;
  if (bits < 0) return Error::from_errno("cannot find the kernel's width", failure);
  return bits;
}

Result<Architecture> kernel_architecture() {
  const auto bits = kernel_bits();
  if (!bits) return bits.error();
  return *bits == 64 ? possible_kernels.second : possible_kernels.first;
}

std::string_view architecture_name(Architecture architecture) {
  static constexpr std::array names = {"other",   "i386",    "x86_64", "arm",  "aarch64",
                                       "ppc",     "ppc64",   "s390x",  "mips", "mips64",
                                       "riscv32", "riscv64", "sparc64"};
  const auto index = static_cast<std::size_t>(architecture);
  return names[index < names.size() ? index : 0];
}

Result<std::uint32_t> kernel_attr_size() {
  // No kernel takes an attr of one byte; each answers E2BIG and writes back its own size.
  wire::EventAttr attr{.size = 1};
  const int refusal = sys::perf_event_open(attr, {}, -1).error();
  if (refusal == E2BIG) return attr.size;
  const auto probe = open_probe();
  return probe ? Error::from_errno("cannot find the kernel's attr size", refusal) : probe.error();
}

std::optional<std::int64_t> kernel_setting(std::string_view name) {
  return parse_integer<std::int64_t>(
      sys::read_line(std::string("/proc/sys/kernel/").append(name)).value_or(""));
}

}  // namespace pmu64
