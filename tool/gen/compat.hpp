// `gen compat`: writes the twins and converters with which a 64-bit kernel serves 32-bit programs.

#pragma once

#include <functional>

#include "model/claims.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

struct CompatOptions {
  /// Write compat_uptr_t and compat_u64, for the kernel, instead of portable C.
  bool kernel_dialect = false;
  /// The code goes into a driver's source, and so is as one writes it by hand: twins without
  /// stated padding, and converters that cut what does not fit and cannot fail.
  bool for_patch = false;
  /// Whether the source has a use for a name already. May be null.
  std::function<bool(const std::string&)> is_taken;
  std::string prefix = "compat_";
  /// Globs of the records to convert; empty for all that differ.
  std::vector<std::string> records;
  std::vector<CompatChoice> choices;
  /// The driver's function that a generated compat handler calls; empty for no handler.
  std::string handler;
  /// "IOCTL=in:struct x", for each ioctl whose number does not say what it passes.
  std::vector<std::string> arguments;
  /// The error of each converter that is known not to compile, by its name.
  std::map<std::string, std::string> broken_converters;
};

/// A record that got no converters.
struct Unconverted {
  std::string record;
  Location location;
  /// May go on, over several lines, with what to put in the spec.
  std::string reason;
};

struct CompatCode {
  std::string header;
  std::vector<Unconverted> left;
  /// What the user should know, though nothing is wrong.
  std::vector<std::string> notes;
};

/// A C header for the kernel side of each pair: the user side's layouts in fixed-width types,
/// converters both ways, and the user side's ioctl numbers.
Expected<CompatCode> generate_compat(const std::vector<Interface>& interfaces,
                                     const std::vector<SidePair>& pairs,
                                     const CompatOptions& options);

}  // namespace abiparity
