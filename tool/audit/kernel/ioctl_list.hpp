// Lists the ioctls that a 64-bit program can use on one table of handlers, under the names that
// programs write. The handler's code suggests numbers, and each is then tried on it.

#pragma once

#include <set>

#include "audit/evaluate/evaluate.hpp"
#include "audit/kernel/program_view.hpp"

namespace abiparity::audit {

struct Ioctl {
  std::string name;
  std::uint32_t number = 0;
  /// The header from which programs take it; empty if only kernel code has it.
  std::string header;
  /// Null unless the handler's code names it.
  code::ConstantRef constant;
  /// Where the native handler takes it.
  Where where;
  bool succeeds = false;
  /// Another module's code only prepares it for a callback, so the driver may not have it at all.
  std::optional<Gap> doubt;
};

struct IoctlList {
  std::vector<Ioctl> ioctls;
  /// Every name whose number the native handler takes, the kernel's own ones too.
  std::set<std::string> names;
  /// Why there may be more.
  std::optional<Gap> gap;
  /// The calls through pointers that get a number which the handler does not know.
  std::vector<Where> hand_overs;
  /// The handler takes any number, so there are none to list.
  bool ignores_command = false;
};

IoctlList list_ioctls(Linker& linker, ProgramView& programs, const Table& table,
                      const std::vector<AbiPair>& pairs);

/// What a program passes to an ioctl.
struct UserCall {
  std::uint32_t number = 0;
  /// The type whose size is in the number.
  std::optional<Shape> declared;
};

UserCall user_call(ProgramView& programs, const Ioctl& ioctl, AbiPair pair);

}  // namespace abiparity::audit
