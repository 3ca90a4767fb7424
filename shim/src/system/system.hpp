// Every system call that the library makes, but those in perf32.h. Failures come back as negative
// errno values.
#pragma once

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "pmu64/target.hpp"
#include "pmu64/wire.hpp"

namespace pmu64::sys {

// Two of these hold a pointer's size. The kernel translates them for 32-bit callers.
namespace request {
inline constexpr std::uint32_t enable = _IO('$', 0);
inline constexpr std::uint32_t disable = _IO('$', 1);
inline constexpr std::uint32_t refresh = _IO('$', 2);
inline constexpr std::uint32_t reset = _IO('$', 3);
inline constexpr std::uint32_t period = _IOW('$', 4, std::uint64_t);
inline constexpr std::uint32_t set_output = _IO('$', 5);
inline constexpr std::uint32_t set_filter = _IOW('$', 6, char*);
inline constexpr std::uint32_t id = _IOR('$', 7, std::uint64_t*);
inline constexpr std::uint32_t pause_output = _IOW('$', 9, std::uint32_t);
}  // namespace request

/// Owns a descriptor, or holds the negative errno of the call that failed to make one.
class Descriptor {
 public:
  explicit Descriptor(int value = -EBADF) : value_(value) {}
  Descriptor(Descriptor&& other) noexcept : value_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Descriptor() {
    if (value_ >= 0) ::close(value_);
  }

  int get() const { return value_; }
  int error() const { return value_ < 0 ? -value_ : 0; }
  int release() { return std::exchange(value_, -EBADF); }

 private:
  int value_;
};

/// A shared mapping of a descriptor.
class Mapping {
 public:
  Mapping() = default;
  Mapping(int descriptor, std::uint64_t offset, std::uint32_t size, bool writable);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  int error() const { return error_; }
  std::span<std::byte> bytes() const { return bytes_; }
  /// False in a forked child: the kernel does not pass perf mappings on.
  bool present() const;

 private:
  std::span<std::byte> bytes_;
  std::uint32_t forks_at_start_ = 0;
  int error_ = 0;
};

/// On E2BIG the kernel writes its own size to `attr.size`.
Descriptor perf_event_open(wire::EventAttr& attr, Placement placement, int group_leader);

int control(int descriptor, std::uint32_t request, std::uintptr_t argument = 0);
int control(int descriptor, std::uint32_t request, const void* argument);

#ifdef __i386__
/// The kernel's own stub for system calls, or 0 where it maps none.
extern const std::uintptr_t system_call_stub;
#endif

// Inline, because every return that follows a system call is mispredicted. On i386, where the stub
// adds one more, it skips libc for the same reason.
inline std::int32_t read(int descriptor, std::span<std::uint64_t> buffer) {
#ifdef __i386__
  if (system_call_stub != 0) [[likely]] {
    std::int32_t result = SYS_read;
    asm volatile("call *%1"
                 : "+a"(result)
                 : "rm"(system_call_stub), "b"(descriptor), "c"(buffer.data()),
                   "d"(buffer.size_bytes())
                 : "memory", "cc");
    return result;
  }
#endif
  const auto size = ::read(descriptor, buffer.data(), buffer.size_bytes());
  return size < 0 ? -errno : static_cast<std::int32_t>(size);
}

Descriptor create_poll_set();
int add_to_poll_set(int set, int descriptor);
/// Waits for input. Removes the descriptors that hung up, and returns their number.
int wait_for_poll_set(int set, std::int32_t timeout_ms);

/// Becomes readable when a device, such as a CPU, comes or goes.
Descriptor open_device_notices();
/// Reads a non-blocking socket until it is empty. False if it was so already.
bool discard_input(int descriptor);

/// 0 if there is no such file.
std::uint64_t inode_of(const std::string& path);

std::uint32_t page_size();
std::optional<std::uint64_t> locked_memory_limit();

/// The first line of a small file; sets errno if there is none.
std::optional<std::string> read_line(const std::string& path);
/// Sorted names; sets errno if the folder cannot be read.
std::optional<std::vector<std::string>> list_folder(const std::string& path);

}  // namespace pmu64::sys
