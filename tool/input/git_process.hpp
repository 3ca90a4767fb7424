// Talks to the user's own git, so that every kind of repository that git reads can be read.

#pragma once

#include <unistd.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

/// A running git, started in the working folder without a shell.
class GitProcess {
 public:
  static Expected<std::unique_ptr<GitProcess>> start(const std::vector<std::string>& arguments);
  /// Runs git to its end and gives what it printed. If git fails, the error holds its complaint.
  static Expected<std::string> output_of(const std::vector<std::string>& arguments);

  GitProcess() = default;
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess() { finish(); }

  /// False in a process that was forked from the one that started it.
  bool is_own() const { return owner_ == getpid(); }

  /// Sends a line, and reads the line that answers it. Empty if git has gone.
  std::string ask(const std::string& line);
  std::optional<std::string> read(std::size_t bytes);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  /// Whether git succeeded.
  bool finish();

  const pid_t owner_ = getpid();
  pid_t id_ = 0;
  /// Both its input and its output.
  File channel_{nullptr, std::fclose};
  File complaints_{nullptr, std::fclose};
};

}  // namespace abiparity
