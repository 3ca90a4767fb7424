#include "system.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <string_view>

namespace pmu64::sys {
namespace {

static_assert(sizeof(off_t) == 8, "compile the library with _FILE_OFFSET_BITS=64");

std::atomic<std::uint32_t> forks{0};

int or_errno(long result) { return result < 0 ? -errno : static_cast<int>(result); }

}  // namespace

#ifdef __i386__
const std::uintptr_t system_call_stub = getauxval(AT_SYSINFO);
#endif

Mapping::Mapping(int descriptor, std::uint64_t offset, std::uint32_t size, bool writable) {
  [[maybe_unused]] static const int counting_forks =
      pthread_atfork(nullptr, nullptr, [] { ++forks; });
  forks_at_start_ = forks;
  void* start = mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, descriptor,
                     static_cast<off_t>(offset));
  if (start == MAP_FAILED) {
    error_ = errno;
  } else {
    bytes_ = {static_cast<std::byte*>(start), size};
  }
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  std::swap(forks_at_start_, other.forks_at_start_);
  std::swap(error_, other.error_);
  return *this;
}

Mapping::~Mapping() {
  if (present()) munmap(bytes_.data(), bytes_.size());
}

bool Mapping::present() const {
  return !bytes_.empty() && forks_at_start_ == forks.load(std::memory_order_relaxed);
}

Descriptor perf_event_open(wire::EventAttr& attr, Placement placement, int group_leader) {
  constexpr unsigned long close_on_exec = 8;
  constexpr unsigned long pid_is_cgroup = 4;
  const bool is_cgroup = placement.cgroup >= 0;
  return Descriptor(or_errno(
      syscall(SYS_perf_event_open, &attr, is_cgroup ? placement.cgroup : placement.thread,
              placement.cpu, group_leader, close_on_exec | (is_cgroup ? pid_is_cgroup : 0))));
}

int control(int descriptor, std::uint32_t request, std::uintptr_t argument) {
  return or_errno(ioctl(descriptor, request, argument));
}

int control(int descriptor, std::uint32_t request, const void* argument) {
  return or_errno(ioctl(descriptor, request, argument));
}

Descriptor create_poll_set() { return Descriptor(or_errno(epoll_create1(EPOLL_CLOEXEC))); }

int add_to_poll_set(int set, int descriptor) {
  epoll_event interest{.events = EPOLLIN, .data = {.fd = descriptor}};
  return or_errno(epoll_ctl(set, EPOLL_CTL_ADD, descriptor, &interest));
}

int wait_for_poll_set(int set, std::int32_t timeout_ms) {
  std::array<epoll_event, 64> ready{};
  const int count = epoll_wait(set, ready.data(), ready.size(), timeout_ms);
  if (count < 0) return errno == EINTR ? 0 : -errno;
  int hung_up = 0;
  for (const epoll_event& event : std::span(ready).first(count)) {
    if ((event.events & (EPOLLHUP | EPOLLERR)) == 0) continue;
    epoll_ctl(set, EPOLL_CTL_DEL, event.data.fd, nullptr);
    ++hung_up;
  }
  return hung_up;
}

Descriptor open_device_notices() {
  Descriptor notices(or_errno(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT)));
  if (notices.error() != 0) return notices;
  // A poll set would take an overflow for a hang-up.
  const int on = 1;
  setsockopt(notices.get(), SOL_NETLINK, NETLINK_NO_ENOBUFS, &on, sizeof on);
  const sockaddr_nl from_kernel{.nl_family = AF_NETLINK, .nl_groups = 1};
  if (bind(notices.get(), reinterpret_cast<const sockaddr*>(&from_kernel), sizeof from_kernel) != 0)
    return Descriptor(-errno);
  return notices;
}

bool discard_input(int descriptor) {
  bool had_some = false;
  for (char first = 0; recv(descriptor, &first, 1, 0) > 0;) had_some = true;
  return had_some;
}

std::uint64_t inode_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

std::uint32_t page_size() { return static_cast<std::uint32_t>(sysconf(_SC_PAGESIZE)); }

std::optional<std::uint64_t> locked_memory_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return {};
  return limit.rlim_cur;
}

std::optional<std::string> read_line(const std::string& path) {
  const Descriptor file(or_errno(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
  if (file.error() != 0) return std::nullopt;
  std::array<char, 4096> text;
  const auto size = ::read(file.get(), text.data(), text.size());
  if (size < 0) return std::nullopt;
  return std::string(text.data(), std::find(text.data(), text.data() + size, '\n'));
}

std::optional<std::vector<std::string>> list_folder(const std::string& path) {
  const auto close_folder = [](DIR* folder) { closedir(folder); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()));
  if (!folder) return std::nullopt;
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace pmu64::sys
