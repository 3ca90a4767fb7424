#include "workload.hpp"

#include <fcntl.h>
#include <mntent.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <fstream>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// Nothing tells a monitor that a process which is not its child has exited, so it looks.
constexpr std::int64_t exit_check_ms = 100;

std::string joined(const std::vector<std::string>& words, char separator) {
  std::string text;
  for (const std::string& word : words) text.append(word).push_back(separator);
  if (!text.empty()) text.pop_back();
  return text;
}

std::string id_list(const std::vector<std::int32_t>& ids) {
  std::vector<std::string> words(ids.size());
  std::ranges::transform(ids, words.begin(), [](std::int32_t id) { return std::to_string(id); });
  return joined(words, ',');
}

// A zombie counts as gone, unless other threads of its process still run.
bool has_exited(std::int32_t id, bool whole_process) {
  std::ifstream status("/proc/" + std::to_string(id) + "/status");
  bool zombie = false;
  for (std::string line; std::getline(status, line);) {
    zombie = zombie || line.starts_with("State:\tZ");
    if (line.starts_with("Threads:")) return zombie && (!whole_process || line == "Threads:\t1");
  }
  return true;
}

// Where the perf_event controller is: in a hierarchy of version 1 if one has it, or else in version
// 2's.
std::string cgroup_root() {
  std::string unified;
  std::FILE* mounts = setmntent("/proc/self/mounts", "re");
  require(mounts != nullptr, "cannot read /proc/self/mounts");
  std::string separate;
  while (const mntent* mount = getmntent(mounts)) {
    const std::string_view type = mount->mnt_type;
    if (type == "cgroup2" && unified.empty()) unified = mount->mnt_dir;
    if (type == "cgroup" && hasmntopt(mount, "perf_event") != nullptr) separate = mount->mnt_dir;
  }
  endmntent(mounts);
  return separate.empty() ? unified : separate;
}

// By its name, as in /proc/PID/cgroup, or by its folder's whole path.
OwnedDescriptor open_cgroup(const std::string& name) {
  const std::string root = cgroup_root();
  if (root.empty()) {
    Error{Errc::not_supported, "no cgroup file system is mounted",
          "run 'mount -t cgroup2 none /sys/fs/cgroup'"}
        .raise();
  }
  const std::string path = (name + '/').starts_with(root + '/') ? name : root + '/' + name;
  OwnedDescriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() >= 0) return folder;
  const int failure = errno;
  Error error =
      Error::from_errno("cannot open cgroup '" + printable(name) + "' in " + root, failure);
  if (name.find(',') != std::string::npos) error.cure = "-G takes one cgroup, for all the events";
  error.raise();
}

// What the monitor changes in itself, but each command must get as the monitor got it.
struct Inherited {
  sigset_t blocked_signals{};
  rlimit files{};
};

const Inherited& inherited() {
  static const Inherited first = [] {
    Inherited now;
    sigprocmask(SIG_BLOCK, nullptr, &now.blocked_signals);
    getrlimit(RLIMIT_NOFILE, &now.files);
    return now;
  }();
  return first;
}

}  // namespace

std::vector<char*> argument_vector(const std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return arguments;
}

Workload::Workload(const WorkloadOptions& options) {
  // An event takes a descriptor for each thread and CPU.
  const rlimit most_files{inherited().files.rlim_max, inherited().files.rlim_max};
  setrlimit(RLIMIT_NOFILE, &most_files);

  sigset_t handled;
  sigemptyset(&handled);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) sigaddset(&handled, number);
  // If SIGCHLD were left ignored, the kernel would discard the command's status.
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &handled, nullptr);
  signals_ = signalfd(-1, &handled, SFD_CLOEXEC);
  require(signals_ >= 0, "cannot receive signals");

  if (!options.pids.empty()) {
    target_ = {Target::Kind::processes, options.pids};
    description_ = "process id '" + id_list(options.pids) + "'";
  } else if (!options.tids.empty()) {
    target_ = {Target::Kind::threads, options.tids};
    description_ = "thread id '" + id_list(options.tids) + "'";
  } else if (!options.cgroup.empty()) {
    target_ = Target::cgroup(
        cgroup_.emplace(open_cgroup(options.cgroup)).get(),
        options.cpus.empty() ? std::vector<std::int32_t>{} : parse_cpu_list(options.cpus).value());
    description_ = "cgroup '" + options.cgroup + "'" +
                   (options.cpus.empty() ? "" : " on CPU(s) " + options.cpus);
  } else if (!options.cpus.empty()) {
    target_ = {Target::Kind::cpus, parse_cpu_list(options.cpus).value()};
    description_ = "'CPU(s) " + options.cpus + "'";
  } else if (options.all_cpus || options.command.empty()) {
    target_ = Target::all_cpus();
    description_ = "'system wide'";
  }
  if (!options.command.empty()) fork_command(options.command);
  if (description_.empty()) {
    target_ = Target::command(child_);
    description_ = "'" + joined(options.command, ' ') + "'";
  }
}

Workload::~Workload() {
  // A child that was never released exits when its channel closes.
  if (channel_ >= 0) {
    close(channel_);
    waitpid(child_, nullptr, 0);
  } else if (child_ > 0) {
    kill(child_, SIGTERM);
  }
  close(signals_);
}

void Workload::fork_command(const std::vector<std::string>& command) {
  program_ = command.front();
  const std::vector<char*> arguments = argument_vector(command);
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
          "cannot create a channel to the command");
  child_ = fork();
  require(child_ >= 0, "cannot fork");
  if (child_ == 0) {
    close(ends[0]);
    char go = 0;
    if (read(ends[1], &go, 1) == 1) {
      sigprocmask(SIG_SETMASK, &inherited().blocked_signals, nullptr);
      setrlimit(RLIMIT_NOFILE, &inherited().files);
      execvp(arguments[0], arguments.data());
      const int failure = errno;
      send(ends[1], &failure, sizeof failure, MSG_NOSIGNAL);
    }
    _exit(127);
  }
  close(ends[1]);
  channel_ = ends[0];
}

void Workload::start() {
  if (channel_ < 0) return;
  int failure = 0;
  send(channel_, "", 1, MSG_NOSIGNAL);
  if (read(channel_, &failure, sizeof failure) > 0) {
    throw CommandNotRun(Error::from_errno("cannot run '" + program_ + "'", failure));
  }
  close(std::exchange(channel_, -1));
}

bool Workload::wait(std::int32_t timeout_ms, std::int32_t descriptor) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::milliseconds(timeout_ms);
  const bool watches_exits = program_.empty() && target_.kind != Target::Kind::cpus;
  while (!over_) {
    std::int64_t sleep_ms = -1;
    if (timeout_ms >= 0) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      sleep_ms = std::max<std::int64_t>(left.count(), 0);
    }
    if (watches_exits && (sleep_ms < 0 || sleep_ms > exit_check_ms)) sleep_ms = exit_check_ms;
    std::array<pollfd, 2> sources{{{signals_, POLLIN}, {descriptor, POLLIN}}};
    require(poll(sources.data(), sources.size(), static_cast<int>(sleep_ms)) >= 0 || errno == EINTR,
            "cannot wait");
    if (sources[0].revents != 0) handle_signal();
    if (watches_exits && watched_tasks_exited()) over_ = true;
    if (sources[1].revents != 0 || (timeout_ms >= 0 && Clock::now() >= deadline)) break;
  }
  return over_;
}

void Workload::handle_signal() {
  signalfd_siginfo signal{};
  require(read(signals_, &signal, sizeof signal) > 0, "cannot receive a signal");
  int status = 0;
  was_interrupted_ = was_interrupted_ || signal.ssi_signo != SIGCHLD;
  if (signal.ssi_signo == SIGCHLD) {
    rusage usage{};
    if (child_ <= 0 || wait4(child_, &status, WNOHANG, &usage) != child_) return;
    usage_ = usage;
    exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    child_ = 0;
    over_ = true;
  } else if (child_ <= 0) {
    over_ = true;
  } else if (signal.ssi_code != SI_KERNEL || getpgid(child_) != getpgrp()) {
    // A terminal's Ctrl-C has reached the command already, and a second one might cut its clean-up.
    kill(child_, static_cast<int>(signal.ssi_signo));
  }
}

bool Workload::watched_tasks_exited() const {
  return std::ranges::all_of(target_.ids, [&](std::int32_t id) {
    return has_exited(id, target_.kind == Target::Kind::processes);
  });
}

}  // namespace pmu64::monitor
