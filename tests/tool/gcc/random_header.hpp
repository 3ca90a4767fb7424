#pragma once

#include <string>

namespace abiparity::test {

/// Structs and unions of every kind of member that bears on layout, each with an ioctl.
std::string random_header(unsigned seed, int record_count);

}  // namespace abiparity::test
