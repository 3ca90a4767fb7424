// A record that passes between the kernel and a program as it is: in a control message, through
// netlink, or in mapped memory. The core does not convert it, so its layouts decide.

#pragma once

#include "kernel_audit/symbolic/run.hpp"
#include "model/call.hpp"

namespace abiparity::audit {

struct Carried {
  struct Use {
    /// "hdr.length", without indices. Empty for the whole record.
    std::string path;
    code::SymbolRef function;
    code::Place place;
  };

  CallKind kind = CallKind::Netlink;
  std::string name;
  code::TypeRef type;
  std::vector<Use> uses;
  bool is_outward = false;
  /// The kernel refuses a shorter one.
  bool is_size_checked = false;
  /// More of the message lies behind it.
  bool is_followed = false;
  /// The core converts it.
  bool is_converted = false;
  /// A long that the code also has with 4 bytes, and chooses by a length.
  bool has_narrow_form = false;
  /// If not 0, only so many of its bytes are carried.
  std::int64_t bytes = 0;
};

/// From the text alone.
bool may_hold_message(llvm::StringRef source);
bool may_hold_mapping(llvm::StringRef source);

/// The other files of a function's module that may call it.
using CallersOf = std::function<std::vector<const code::File*>(code::SymbolRef)>;

/// In control messages and netlink, and in the buffers that a socket hands out.
std::vector<Carried> records_in_messages(const code::File& file, const CallersOf& callers);

struct Mapped {
  std::vector<Carried> records;
  /// Where the file first maps memory, if it does.
  std::optional<Carried::Use> mapping;
  /// Set if the memory may hold more than those records.
  std::optional<Carried::Use> lost;
};

/// In the memory that the file maps into a program, or that it knows to be mapped.
Mapped records_in_mappings(const code::File& file, Linker& linker, const CallersOf& callers);

}  // namespace abiparity::audit
