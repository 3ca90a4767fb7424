#include "run.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "call_filter.hpp"
#include "messages.hpp"
#include "pmu64/kernel.hpp"
#include "supervisor.hpp"
#include "workload.hpp"

namespace pmu64::monitor {
namespace {

// A message of one byte with one descriptor.
struct Parcel {
  Parcel() = default;
  Parcel(const Parcel&) = delete;

  char byte = 0;
  iovec payload{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &payload,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

void send_descriptor(int channel, int descriptor) {
  Parcel parcel;
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_len = CMSG_LEN(sizeof descriptor);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  require(sendmsg(channel, &parcel.message, MSG_NOSIGNAL) == 1, "cannot reach the supervisor");
}

int receive_descriptor(int channel) {
  Parcel parcel;
  int descriptor = -1;
  if (recvmsg(channel, &parcel.message, 0) != 1) return descriptor;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message))
    std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  return descriptor;
}

// Keeps no folder mounted and no pipe open, and is out of reach of the terminal's signals.
void leave_surroundings(int channel) {
  setsid();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, SIG_IGN);
  require(chdir("/") == 0, "cannot leave the working folder");
  std::vector<int> inherited;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    inherited.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : inherited) {
    if (descriptor != channel && descriptor != STDERR_FILENO) close(descriptor);
  }
  fill_standard_descriptors();
}

[[noreturn]] void be_supervisor(int channel, pid_t command, bool verbose) try {
  leave_surroundings(channel);
  const OwnedDescriptor command_exit(static_cast<int>(syscall(SYS_pidfd_open, command, 0)));
  const pid_t self = getpid();
  send(channel, &self, sizeof self, MSG_NOSIGNAL);
  const OwnedDescriptor listener(receive_descriptor(channel));
  close(channel);
  if (listener.get() >= 0) supervise(listener.get(), command_exit.get(), verbose);
  _exit(0);
} catch (const std::exception& error) {
  warn(error.what());
  _exit(1);
}

// It is a grandchild, since the command would meet a child in wait(). It starts before there is a
// filter, since it ends when the filter has no users left.
void start_supervisor(bool verbose) {
  std::error_code failure;
  if (std::filesystem::read_symlink("/proc/self", failure) != std::to_string(getpid())) {
    Error{Errc::not_supported, "cannot mend without the /proc of this PID namespace",
          "mount it with 'mount -t proc proc /proc'"}
        .raise();
  }
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
          "cannot create a channel to the supervisor");
  const OwnedDescriptor channel(ends[0]);
  const pid_t command = getpid();
  sigset_t pending;
  sigpending(&pending);
  const pid_t middle = fork();
  require(middle >= 0, "cannot fork");
  if (middle == 0) {
    if (fork() == 0) be_supervisor(fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1), command, verbose);
    _exit(0);
  }
  close(ends[1]);
  waitpid(middle, nullptr, 0);
  if (sigismember(&pending, SIGCHLD) == 0) {
    // If it is blocked, the command would find it waiting.
    sigset_t of_child;
    sigemptyset(&of_child);
    sigaddset(&of_child, SIGCHLD);
    const timespec at_once{};
    sigtimedwait(&of_child, nullptr, &at_once);
  }
  pid_t supervisor = 0;
  if (read(channel.get(), &supervisor, sizeof supervisor) != sizeof supervisor)
    Error{Errc::system, "cannot start the supervisor"}.raise();
  // Where Yama lets only ancestors read a process. It fails, harmlessly, where there is no Yama.
  prctl(PR_SET_PTRACER, supervisor, 0, 0, 0);
  send_descriptor(channel.get(), install_call_filter().get());
}

std::string why_nothing_to_do() {
  if (!has_calls_to_mend()) return "no request needs mending on this architecture";
  if (is_call_filter_installed()) return "an outer 'pmu64 run' does the mending";
  const auto bits = kernel_bits();
  if (!bits) return "nothing is mended: " + bits.error().message();
  return *bits == 32 ? "no request needs mending on a 32-bit kernel" : "";
}

}  // namespace

void exec_mended(const RunOptions& options) {
  const std::string reason = why_nothing_to_do();
  if (reason.empty()) {
    start_supervisor(options.verbose);
  } else if (options.verbose) {
    warn(reason);
  }
  const std::vector<char*> arguments = argument_vector(options.command);
  execvp(arguments[0], arguments.data());
  const int failure = errno;
  throw CommandNotRun(Error::from_errno("cannot run '" + options.command.front() + "'", failure));
}

}  // namespace pmu64::monitor
