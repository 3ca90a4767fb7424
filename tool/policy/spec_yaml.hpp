#pragma once

#include <memory>

#include "policy/spec.hpp"

namespace abiparity {

/// Reads and checks a spec's keys. Paths stay as they were written.
Expected<Spec> parse_spec(const std::shared_ptr<const SourceFile>& file);

}  // namespace abiparity
