// Makes a name fit for JSON or XML. Names of threads and symbols are any bytes, and the kernel may
// cut one in the middle of a character, but a single invalid byte makes such a document unreadable.
#pragma once

#include <string>
#include <string_view>

namespace pmu64::monitor {

/// Replaces each byte that is no part of a valid UTF-8 character by U+FFFD.
std::string valid_utf8(std::string_view text);

}  // namespace pmu64::monitor
