// Splits an entry into the calls that are judged one by one: a socket's options, or what the first
// argument of prctl() chooses. A run with a symbolic selector shows the cases.

#pragma once

#include "kernel_audit/entries/entry.hpp"
#include "kernel_audit/entries/ioctl_list.hpp"

namespace abiparity::audit {

struct SubCommand {
  std::string name;
  std::string when;
  /// Of the case that gives the name.
  std::uint32_t number = 0;
  std::vector<Pin> pins;
  /// Where the native handler takes it.
  symbolic::Where where;
};

struct SubCommands {
  std::vector<SubCommand> all;
  Dispatch dispatch;
  /// Why there may be more.
  std::optional<symbolic::Gap> gap;
};

SubCommands list_sub_commands(Linker& linker, const Entry& entry, bool is_big_endian);

/// A run on the program's bytes as they are. The route's pins are not applied.
symbolic::Trace plain_run(symbolic::World& world, Linker& linker, const Route& route,
                          const Dispatch& dispatch, symbolic::Effort effort);

}  // namespace abiparity::audit
