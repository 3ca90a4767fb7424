// What the tests that need a kernel share.
#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>

#include "pmu64/pmu64.hpp"
#include "support/expect.hpp"

namespace pmu64::test {

/// Why this machine cannot offer `feature`, or nothing if it can. The features are perf, kernel
/// (its code may be watched), cpus, pmu, user-reads, breakpoints and tracepoints.
std::optional<std::string> lacking(std::string_view feature);

/// Whether $PMU64_TEST_REQUIRE names it: a guest knows what it has.
bool is_required(std::string_view feature);

/// Whether root could not provide it either: it is up to the hardware, or to how the machine
/// booted.
bool is_optional(std::string_view feature);

#define NEED(feature)                                                           \
  if (const auto why = lacking(feature)) {                                      \
    const std::string reason = std::string("needs ") + (feature) + ": " + *why; \
    if (is_required(feature)) FAIL() << reason;                                 \
    if (is_optional(feature)) SKIP_AS_IMPOSSIBLE(reason);                       \
    SKIP_OR_FAIL(reason);                                                       \
  }

struct Live : testing::Test {
  void SetUp() override { NEED("perf"); }
};

#if defined(__s390__) || defined(__mips__)
inline constexpr bool has_user_callchains = false;
#else
inline constexpr bool has_user_callchains = true;
#endif

/// From the width of the addresses in /proc/kallsyms, so without the library's help.
std::uint32_t true_kernel_bits();

/// Memory that faults once for each page.
class FreshPages {
 public:
  explicit FreshPages(std::uint32_t count);
  FreshPages(const FreshPages&) = delete;
  ~FreshPages() { munmap(start_, count_ * page_size()); }

  void touch();
  /// The first page only.
  void touch_from_kernel();
  Numbers addresses() const;
  bool holds(std::uint64_t address) const {
    return address - address_of(start_) < count_ * page_size();
  }

 private:
  static std::size_t page_size() { return sysconf(_SC_PAGESIZE); }

  std::uint32_t count_;
  char* start_;
};

/// Runs in user space for about that many instructions, times a small factor.
void spin(std::uint32_t rounds);

/// A forked child that waits for finish() to run `body`.
class Child {
 public:
  explicit Child(const std::function<std::string()>& body);
  Child(const Child&) = delete;
  ~Child() { finish(); }

  std::int32_t pid() const { return pid_; }
  /// Waits for the child's end, and gives what `body` returned.
  std::string finish();

 private:
  std::int32_t pid_;
  int channel_;
};

}  // namespace pmu64::test
