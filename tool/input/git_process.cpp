#include "input/git_process.hpp"

#include <llvm/Support/Errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace abiparity {
namespace {

std::string read_until(std::FILE* file, int end) {
  std::string bytes;
  for (int byte = 0; (byte = std::getc(file)) != EOF && byte != end;) {
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace

Expected<std::unique_ptr<GitProcess>> GitProcess::start(const std::vector<std::string>& arguments) {
  const auto refused = [](int error) {
    return fail("cannot run git: {0}", llvm::sys::StrError(error));
  };
  auto git = std::make_unique<GitProcess>();
  git->complaints_.reset(fdopen(memfd_create("git-stderr", MFD_CLOEXEC), "r"));
  // A socket, since writing to a pipe whose reader has gone would end this program.
  std::array<int, 2> ends{};
  if (!git->complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return refused(errno);
  }
  git->channel_.reset(fdopen(ends[0], "r"));

  std::vector<std::string> words{"git"};
  llvm::append_range(words, arguments);
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(git->complaints_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&git->id_, "git", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) return refused(error);
  return git;
}

Expected<std::string> GitProcess::output_of(const std::vector<std::string>& arguments) {
  auto started = start(arguments);
  if (!started) return started.takeError();
  GitProcess& git = **started;
  std::string output = read_until(git.channel_.get(), EOF);
  if (git.finish()) return output;
  std::fseek(git.complaints_.get(), 0, SEEK_SET);
  const std::string complaint = read_until(git.complaints_.get(), '\n');
  return fail("git {0} failed{1}", arguments.front(), complaint.empty() ? "" : ": " + complaint);
}

std::string GitProcess::ask(const std::string& line) {
  const std::string question = line + "\n";
  if (send(fileno(channel_.get()), question.data(), question.size(), MSG_NOSIGNAL) < 0) return "";
  return read_until(channel_.get(), '\n');
}

std::optional<std::string> GitProcess::read(std::size_t bytes) {
  std::string content(bytes, '\0');
  if (std::fread(content.data(), 1, bytes, channel_.get()) != bytes) return std::nullopt;
  return content;
}

bool GitProcess::finish() {
  channel_.reset();
  const pid_t id = std::exchange(id_, 0);
  int status = 0;
  return id != 0 && llvm::sys::RetryAfterSignal(-1, waitpid, id, &status, 0) == id && status == 0;
}

}  // namespace abiparity
