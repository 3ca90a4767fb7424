// What the user asked to have read, and the sides that this comes to. The command line wins over
// the spec; flags and skips add up.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/compile_flags.hpp"
#include "input/read_options.hpp"
#include "policy/spec.hpp"

namespace abiparity {

/// As typed on the command line.
struct InputSettings {
  std::vector<std::string> paths;
  bool system = false;
  std::vector<std::string> skip;
  /// "ABI=DIR".
  std::vector<std::string> sysroots;
  /// As pkg-config names them.
  std::vector<std::string> packages;
  /// For both sides.
  Flags flags;
  /// For the user's side and for the kernel's. Each string may hold several flags.
  Both<std::vector<std::string>> side_flags;
  /// One for both sides, or one for each.
  std::vector<std::string> compile_commands;
  std::vector<std::string> pairs;
  std::vector<std::string> abis;
  /// "user" or "kernel": whose flags every ABI gets in a command that takes no pairs.
  std::string side;
  /// A git revision: read only what its differences from the work tree can reach.
  std::string since;
  ReadOptions read;
};

/// Puts the packages' flags in their place, and returns their headers if `needs_headers`.
Expected<std::vector<std::string>> resolve_packages(InputSettings& input, bool needs_headers);

/// Fails if neither they nor a package name a header.
Expected<InputSettings> with_headers_of(const Spec& spec, InputSettings input);

/// The headers, with no database yet.
Expected<HeaderFiles> header_files(const InputSettings& input);

Expected<std::vector<SidePair>> pairs_for(const InputSettings& input, const Spec& spec);

/// For a command that reads each ABI once. An ABI gets the flags of the side on which the pairs
/// have it; one that they lack counts as the user's if it has 32 bits.
Expected<std::vector<SidePtr>> sides_for(const InputSettings& input, const Spec& spec);

/// read_sides() for pairs.
Expected<std::vector<Interface>> read_pairs(const std::vector<SidePair>& pairs,
                                            const ReadOptions& options);

}  // namespace abiparity
