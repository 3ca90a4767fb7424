// How a running `pmu64 record` is told what to do: SIGUSR2, and the commands of perf's --control.
#pragma once

#include <optional>
#include <string>

#include "owned_descriptor.hpp"

namespace pmu64::monitor {

/// Throws pmu64::Exception.
class Control {
 public:
  /// `channel` is empty, "fifo:COMMANDS[,ANSWERS]" or "fd:COMMANDS[,ANSWERS]".
  explicit Control(const std::string& channel);

  /// From now on SIGUSR2 reads as the command "snapshot". Call it after the workload has forked.
  void take_signal();
  void watch(int descriptor) const;
  /// Readable when a command has come or a watched descriptor is.
  int descriptor() const { return poll_set_.get(); }

  std::optional<std::string> next_command();
  /// Tells whoever sent the last command that it has been carried out.
  void acknowledge();

 private:
  OwnedDescriptor poll_set_;
  std::optional<OwnedDescriptor> signal_;
  std::optional<OwnedDescriptor> commands_;
  std::optional<OwnedDescriptor> answers_;
  std::string unread_;
  bool owes_answer_ = false;
};

}  // namespace pmu64::monitor
