// What a call passes besides an ioctl's number and argument, and how it gets to a handler.

#pragma once

#include "kernel_audit/symbolic/world.hpp"

namespace abiparity::audit {

/// A number or an address that both programs mean alike.
struct Register {
  std::string name;
  unsigned bytes = 4;
  bool is_signed = false;
  /// Like an ioctl's argument, it is an unsigned long that can stand for anything.
  bool is_untyped = false;
  /// Its top bit is zero.
  bool is_half_used = false;

  bool operator==(const Register&) const = default;
};

inline const Register argument_register{"argument", 4, false, true};

/// What one parameter of a handler is given.
struct Operand {
  enum class Part : std::uint8_t { Whole, Low, SignedLow, High, Nothing };
  /// Among the call's registers.
  unsigned index = 0;
  Part part = Part::Whole;

  bool operator==(const Operand&) const = default;
};

/// Where a program puts the value that chooses a sub-command.
struct Selector {
  Register place;
  /// If set, it lies so many bytes after the address in the register.
  std::optional<std::int64_t> offset;
  unsigned bytes = 4;

  bool operator==(const Selector&) const = default;
};

struct Pin {
  Selector selector;
  std::uint64_t value = 0;
};

/// With as many bytes as it has.
symbolic::Term value_in(symbolic::Terms& terms, const Register& place);
/// As a 64-bit program passes it.
symbolic::Term wide_value_in(symbolic::Terms& terms, const Register& place);
symbolic::Term part_of(symbolic::Terms& terms, symbolic::Term wide, Operand::Part part);

/// From now on, every run finds `value` there.
void pin(symbolic::World& world, const Selector& selector, symbolic::Term value);
void pin(symbolic::World& world, llvm::ArrayRef<Pin> pins);

}  // namespace abiparity::audit
