#include "control.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>

#include <array>
#include <charconv>
#include <csignal>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// A fifo is opened for writing too, so that it has no end between two writers.
OwnedDescriptor open_end(const std::string& name, bool is_fifo) {
  int number = -1;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ptr !=
      name.data() + name.size())
    number = -1;
  OwnedDescriptor end(is_fifo ? open(name.c_str(), O_RDWR | O_CLOEXEC)
                              : fcntl(number, F_DUPFD_CLOEXEC, 3));
  require(end.get() >= 0, ("--control: cannot use " + printable(name)).c_str());
  return end;
}

}  // namespace

Control::Control(const std::string& channel) : poll_set_(epoll_create1(EPOLL_CLOEXEC)) {
  require(poll_set_.get() >= 0, "cannot create a poll set");
  if (channel.empty()) return;
  const bool is_fifo = channel.starts_with("fifo:");
  if (!is_fifo && !channel.starts_with("fd:")) {
    Error{Errc::invalid_argument, "--control: '" + printable(channel) +
                                      "' is not fifo:COMMANDS[,ANSWERS] or fd:COMMANDS[,ANSWERS]"}
        .raise();
  }
  const std::string names = channel.substr(channel.find(':') + 1);
  const std::size_t comma = names.find(',');
  watch(commands_.emplace(open_end(names.substr(0, comma), is_fifo)).get());
  if (comma != std::string::npos) answers_.emplace(open_end(names.substr(comma + 1), is_fifo));
}

void Control::take_signal() {
  sigset_t taken;
  sigemptyset(&taken);
  sigaddset(&taken, SIGUSR2);
  sigprocmask(SIG_BLOCK, &taken, nullptr);
  watch(signal_.emplace(signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK)).get());
}

void Control::watch(int descriptor) const {
  epoll_event readable{.events = EPOLLIN};
  require(epoll_ctl(poll_set_.get(), EPOLL_CTL_ADD, descriptor, &readable) == 0,
          "cannot wait for commands, which must come through a fifo, a pipe or a socket");
}

std::optional<std::string> Control::next_command() {
  if (signalfd_siginfo signal{}; read(signal_->get(), &signal, sizeof signal) > 0)
    return "snapshot";
  // The descriptor may be shared, so it is not made non-blocking.
  if (pollfd source{commands_ ? commands_->get() : -1, POLLIN};
      commands_ && poll(&source, 1, 0) > 0) {
    std::array<char, 256> text{};
    if (const ssize_t size = read(source.fd, text.data(), text.size()); size > 0) {
      unread_.append(text.data(), size);
    } else {
      epoll_ctl(poll_set_.get(), EPOLL_CTL_DEL, source.fd, nullptr);
      commands_.reset();
    }
  }
  // As in perf, a command also ends where the writer stopped.
  constexpr std::string_view separators("\0\n\r\t ", 5);
  unread_.erase(0, unread_.find_first_not_of(separators));
  if (unread_.empty()) return std::nullopt;
  std::string command = unread_.substr(0, unread_.find_first_of(separators.substr(0, 3)));
  unread_.erase(0, command.size());
  owes_answer_ = true;
  return command.erase(command.find_last_not_of(separators) + 1);
}

void Control::acknowledge() {
  constexpr std::string_view answer("ack\n\0", 5);  // As perf's, with the NUL.
  if (std::exchange(owes_answer_, false) && answers_ &&
      write(answers_->get(), answer.data(), answer.size()) < 0)
    warn("--control: cannot answer");
}

}  // namespace pmu64::monitor
