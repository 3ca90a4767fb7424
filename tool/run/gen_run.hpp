// The steps of `dump` and `gen`, which read headers and write one file from them.

#pragma once

#include "gen/compat.hpp"
#include "run/settings.hpp"

namespace abiparity {

/// What could not be turned into output.
struct Leftovers {
  std::vector<Unchecked> unchecked;
  std::vector<Unconverted> unconverted;
  std::vector<std::string> notes;
};

/// `output` is a file, or "-".
Expected<Leftovers> run_dump(InputSettings input, const Spec& spec, const std::string& output);
Expected<Leftovers> run_gen_asserts(const InputSettings& input, const Spec& spec,
                                    const std::string& output);
Expected<Leftovers> run_gen_compat(const InputSettings& input, const Spec& spec,
                                   CompatOptions options, const std::string& output);

}  // namespace abiparity
