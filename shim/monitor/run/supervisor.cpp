#include "supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <filesystem>
#include <optional>
#include <set>

#include "call_filter.hpp"
#include "lost_privileges.hpp"
#include "mends.hpp"
#include "messages.hpp"
#include "pmu64/kernel.hpp"
#include "traced_call.hpp"

namespace pmu64::monitor {
namespace {

// The kernel's ERESTARTNOINTR, which no program sees.
constexpr int start_again = 513;

// One thread's attr, as it is and as it should be.
struct Patch {
  const Caller& caller;
  std::uint64_t address;
  wire::EventAttr given;
  wire::EventAttr mended;

  // Only the words that differ, since the kernel may write to others.
  bool write(const wire::EventAttr& attr) const {
    const auto bytes = [](const wire::EventAttr& of, std::size_t offset) {
      return std::as_bytes(std::span(&of, 1)).subspan(offset, 8);
    };
    for (std::size_t offset = 0; offset < sizeof attr; offset += 8) {
      if (std::ranges::equal(bytes(given, offset), bytes(mended, offset))) continue;
      if (!caller.write(address + offset, bytes(attr, offset))) return false;
    }
    return true;
  }
};

// Nothing where the kernel will answer EFAULT or E2BIG.
std::optional<wire::EventAttr> read_attr(const Caller& caller, std::uint64_t address) {
  constexpr std::size_t first_size = 64;
  wire::EventAttr attr{};
  const auto bytes = std::as_writable_bytes(std::span(&attr, 1));
  const std::size_t readable = caller.read(address, bytes);
  const std::size_t size =
      attr.size == 0 ? first_size : std::min<std::size_t>(attr.size, sizeof attr);
  if (size < first_size || readable < size) return std::nullopt;
  std::ranges::fill(bytes.subspan(size), std::byte{0});
  return attr;
}

std::string why_unreadable() {
  const std::int64_t scope = kernel_setting("yama/ptrace_scope").value_or(0);
  const std::string cause = scope == 0 ? "it is not dumpable, or another user's"
                                       : "kernel.yama.ptrace_scope is " + std::to_string(scope);
  const char* cure = scope == 1   ? "; put 'pmu64 run' right before the monitor, or run as root"
                     : scope == 3 ? ""
                                  : "; run as root";
  return "its requests pass unmended, since the kernel keeps its memory closed (" + cause + ")" +
         cure;
}

class Supervisor {
 public:
  Supervisor(int listener, bool verbose)
      : listener_(listener), stops_(receive_child_signals()), verbose_(verbose) {}

  void run(int command_exit) {
    std::array<pollfd, 2> sources{{{listener_, POLLIN}, {command_exit, POLLIN}}};
    for (;;) {
      for (; !waiting_.empty(); waiting_.pop_front()) serve(waiting_.front());
      if (poll(sources.data(), sources.size(), -1) < 0) continue;
      if (sources[1].revents != 0) {
        sources[1].fd = -1;
        close(STDERR_FILENO);
        fill_standard_descriptors();
      }
      if ((sources[0].revents & POLLIN) != 0) {
        if (const auto call = receive()) waiting_.push_back(*call);
      } else if (sources[0].revents != 0) {
        return;
      }
    }
  }

 private:
  static int receive_child_signals() {
    sigset_t of_child;
    sigemptyset(&of_child);
    sigaddset(&of_child, SIGCHLD);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &of_child, nullptr);
    const int signals = signalfd(-1, &of_child, 0);
    require(signals >= 0, "cannot receive signals");
    return signals;
  }

  // Nothing if a signal has taken the call back.
  std::optional<seccomp_notif> receive() const {
    seccomp_notif call{};
    if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return std::nullopt;
    return call;
  }

  bool is_held(const seccomp_notif& call) const {
    return ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) == 0;
  }

  void respond(seccomp_notif_resp response) const {
    ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }

  void let_pass(const seccomp_notif& call) const {
    respond({.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
  }

  // A monitor opens the same event on every CPU and thread.
  void say_once(const Caller& caller, const std::string& sentence) {
    const std::string line = caller.name() + ": " + sentence;
    if (said_.insert(line).second) warn(line);
  }

  void serve(const seccomp_notif& call) {
    const Caller caller(static_cast<std::int32_t>(call.pid));
    if (!is_held(call)) return;  // Its number may be another thread's by now.
    try {
      if (inspect(call, caller)) return;
    } catch (const std::exception& error) {
      say_once(caller, std::string("a request passes unmended: ") + error.what());
    }
    let_pass(call);
  }

  // True if it has answered the call.
  bool inspect(const seccomp_notif& call, const Caller& caller) {
    const HeldCall kind = kind_of(call.data);
    const auto argument = [&](int index) {
      return static_cast<std::uint32_t>(call.data.args[index]);
    };
    if (kind == HeldCall::execve || kind == HeldCall::execveat) {
      const bool has_folder = kind == HeldCall::execveat;
      const std::string loss =
          lost_privileges(caller, has_folder ? static_cast<int>(argument(0)) : AT_FDCWD,
                          call.data.args[has_folder ? 1 : 0]);
      if (!loss.empty()) say_once(caller, loss);
      return false;
    }
    if (caller.refusal() != 0) {
      say_once(caller, why_unreadable());
      return false;
    }
    const bool opens = kind == HeldCall::open_event;
    std::error_code no_link;
    if (!opens && std::filesystem::read_symlink(caller.path("fd/" + std::to_string(argument(0))),
                                                no_link) != "anon_inode:[perf_event]") {
      return false;
    }
    const std::uint64_t address = argument(opens ? 0 : 2);
    const auto given = read_attr(caller, address);
    if (!given) return false;
    Patch patch{caller, address, *given, *given};
    const auto changes = mend(patch.mended, caller, opens ? static_cast<int>(argument(1)) : 0);
    if (changes.empty()) return false;
    pass_patched(call, patch, changes);
    return true;
  }

  // The monitor finds its attr as it left it: it may use it again, and it decodes samples by it.
  void pass_patched(const seccomp_notif& call, const Patch& patch,
                    const std::vector<std::string>& changes) {
    const auto apply = [&](const seccomp_notif& held) {
      const bool is_written = patch.write(patch.mended);
      if (!is_written)
        say_once(patch.caller, "a request passes unmended: its attr is write-protected");
      for (const std::string& change : changes) {
        if (verbose_ && is_written) say_once(patch.caller, "mended " + change);
      }
      let_pass(held);
    };
    if (!is_held(call)) return;
    std::optional<TracedCall> traced(patch.caller.thread());
    if (!traced->is_traced()) {
      if (verbose_) say_once(patch.caller, "it cannot be traced, so its attr stays mended");
      return apply(call);
    }
    respond({.id = call.id, .error = -start_again});
    if (!traced->restart()) return;
    const auto again = await_call(*traced, call.pid);
    if (!again) return;
    // Before Linux 5.19 a signal's handler may have come between, with a call of its own.
    const auto pointers = [](const seccomp_data& data) {
      return std::pair(data.args[0], data.args[2]);
    };
    if (again->data.nr != call.data.nr || pointers(again->data) != pointers(call.data))
      return let_pass(*again);
    apply(*again);
    await_call(*traced, 0);
    patch.write(patch.given);
  }

  // Until that thread's next call is held, or the traced thread stops. Other calls are queued.
  std::optional<seccomp_notif> await_call(TracedCall& traced, std::uint32_t thread) {
    std::array<pollfd, 2> sources{{{stops_.get(), POLLIN}, {listener_, POLLIN}}};
    // No signal tells of a thread that another thread's exec has removed.
    constexpr int recheck_ms = 100;
    while (!traced.has_stopped()) {
      if (poll(sources.data(), sources.size(), recheck_ms) < 0) continue;
      if (signalfd_siginfo signal; sources[0].revents != 0)
        require(read(stops_.get(), &signal, sizeof signal) > 0, "cannot receive a signal");
      const auto call = (sources[1].revents & POLLIN) != 0 ? receive() : std::nullopt;
      if (call && call->pid == thread) return call;
      if (call) waiting_.push_back(*call);
    }
    return std::nullopt;
  }

  int listener_;
  OwnedDescriptor stops_;
  bool verbose_;
  std::deque<seccomp_notif> waiting_;
  std::set<std::string> said_;
};

}  // namespace

void supervise(int listener, int command_exit, bool verbose) {
  Supervisor(listener, verbose).run(command_exit);
}

void fill_standard_descriptors() {
  int null = 0;
  while (null >= 0 && null <= STDERR_FILENO) null = open("/dev/null", O_RDWR);
  close(null);
}

}  // namespace pmu64::monitor
