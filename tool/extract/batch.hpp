#pragma once

#include <functional>
#include <span>

#include "extract/guard.hpp"
#include "input/header_set.hpp"

namespace abiparity {

struct BatchOptions {
  bool isolated = false;
  std::function<void()> on_header_done;
};

/// Reads some of a set's headers on this thread, each with the result that it has alone. Units are
/// in no particular order. Fails on flags that Clang refuses.
Expected<Interface> read_batch(const HeaderSet& set, std::span<const Header> headers,
                               const BatchOptions& options, Guard& guard);

}  // namespace abiparity
