// Prints every field of a record as text, for golden files and fuzzers.
#pragma once

#include <string>

#include "pmu64/decoder.hpp"

namespace pmu64::test {

/// One line with everything that the decoder finds in a record. Numbers are hexadecimal, and
/// fields that are 0 or empty are left out.
std::string describe(const Decoder& decoder, Record record);

}  // namespace pmu64::test
