#pragma once

#include <string>

namespace abiparity::test {

struct RandomOptions {
  /// Bit-fields in packed records, and in unions.
  bool packed_bit_fields = true;
};

/// Structs and unions of every kind of member that bears on layout, each with an ioctl.
std::string random_header(unsigned seed, int record_count, const RandomOptions& options = {});

}  // namespace abiparity::test
