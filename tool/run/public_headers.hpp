// Joins a shared library with its public headers, which say which of its exports programs may use.

#pragma once

#include "run/compiled_inputs.hpp"

namespace abiparity {

/// Reads `paths` as `side` reads headers, and makes them the interface's units. Does
/// nothing if its library could not be read.
Error add_public_headers(Interface& interface, Side side, const std::vector<std::string>& paths,
                         const ReadOptions& options);

/// `dump LIBRARY --headers PATH`. Returns what could not be read.
Expected<std::vector<Unchecked>> dump_library(InputSettings input,
                                              const std::vector<std::string>& headers,
                                              const Spec& spec, const std::string& output);

}  // namespace abiparity
