// All that a program passes in the call that a witness describes, laid out for each side. A probe
// is written from it.

#pragma once

#include "model/call.hpp"

namespace abiparity {

struct ProgramInput {
  /// A register, a member, or a run of plain bytes.
  struct Value {
    std::string name;
    ByteSpan native_bytes;
    ByteSpan compat_bytes;
    /// They differ only where the sides say the same in other ways, as with a record's size.
    std::uint64_t native = 0;
    std::uint64_t compat = 0;
    /// It is the address of this region instead.
    std::optional<std::size_t> target;
    bool is_signed = false;
    /// The kernel writes it for a 64-bit program.
    bool is_output = false;
  };

  /// Memory that the program points to. Bytes that no value covers are zero.
  struct Region {
    std::string type;
    std::int64_t native_size = 0;
    std::int64_t compat_size = 0;
    /// Nothing follows the records, so no later byte may be touched.
    bool is_whole = false;
    std::vector<Value> values;
  };

  /// The argument, the length if there is one, and then the others in their order.
  std::vector<Value> registers;
  std::vector<Region> regions;
  /// If not 0, the handler is an operation of sockets of this family.
  std::int64_t family = 0;
  /// What the witness gives for the 64-bit side follows from this input, whatever the kernel's
  /// state.
  bool is_decisive = false;
};

}  // namespace abiparity
