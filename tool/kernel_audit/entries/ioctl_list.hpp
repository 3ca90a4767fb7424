// Lists the ioctls that a 64-bit program can use on one table of handlers, under the names that
// programs write. A run with a symbolic command suggests numbers, and each is then tried.

#pragma once

#include <set>

#include "kernel_audit/entries/program_view.hpp"
#include "kernel_audit/entries/tables.hpp"

namespace abiparity::audit {

/// The bits of a number that every architecture has in one place.
inline constexpr std::uint32_t ordinal_bits = 0xff;
inline constexpr std::uint32_t identity_bits = 0xffff;

struct Ioctl {
  std::string name;
  std::uint32_t number = 0;
  /// The header from which programs take it; empty if only kernel code has it.
  std::string header;
  /// Null unless the handler's code names it.
  code::ConstantRef constant;
  /// Where the native handler takes it.
  symbolic::Where where;
  /// The handler's own code knows it, so the calls that pass on any number are not for it.
  bool is_recognised = false;
};

/// How the handlers of a table treat the command.
struct Dispatch {
  llvm::StringSet<> functions;
  /// All that its calls were seen to enter, by identity_of().
  std::set<std::string> reached;
  llvm::DenseSet<const code::Node*> tests;
  /// The calls through pointers that get a number which the native handler does not know.
  llvm::DenseSet<const code::Node*> hand_overs;
  /// The ioctl macros that the code for 32-bit programs compares it with.
  std::vector<symbolic::Comparison> compat_cases;
};

struct IoctlList {
  std::vector<Ioctl> ioctls;
  Dispatch dispatch;
  /// Why there may be more.
  std::optional<symbolic::Gap> gap;
  /// The handler takes numbers that cannot be listed.
  bool has_nameless = false;
};

using NameTest = llvm::function_ref<bool(const std::string&)>;

/// The names that are known are not tried.
IoctlList list_ioctls(Linker& linker, ProgramView& programs, const Table& table,
                      const std::vector<AbiPair>& pairs, NameTest is_known = nullptr);

/// What a program passes to an ioctl.
struct UserCall {
  std::uint32_t number = 0;
  /// The type whose size is in the number.
  std::optional<Shape> declared;
};

UserCall user_call(ProgramView& programs, const Ioctl& ioctl, Program program);

}  // namespace abiparity::audit
