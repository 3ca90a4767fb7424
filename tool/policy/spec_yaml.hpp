// A spec's YAML syntax, with a message for each mistake that says where it stands.

#pragma once

#include <memory>

#include "policy/spec.hpp"

namespace abiparity {

/// Reads and checks a spec's keys. Paths stay as they were written.
Expected<Spec> parse_spec(const std::shared_ptr<const SourceFile>& file);

}  // namespace abiparity
