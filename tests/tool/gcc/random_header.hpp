#pragma once

#include <string>

namespace abiparity::test {

struct RandomOptions {
  /// Bit-fields in packed records, and in unions.
  bool packed_bit_fields = true;
  /// Atomics, vectors, and attributes on a declaration that is no definition.
  bool gnu_extensions = true;
  /// Base classes in the place of the atomics, for a header that is C++.
  bool cxx = false;
};

/// Structs and unions of every kind of member that bears on layout, each with an ioctl.
std::string random_header(unsigned seed, int record_count, const RandomOptions& options = {});

}  // namespace abiparity::test
