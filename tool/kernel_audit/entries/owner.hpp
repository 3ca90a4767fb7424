// Whose a record is: the kernel's own, or one that a program may share.

#pragma once

#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

/// From what a program is surest to have, to what it cannot have.
enum class Owner : std::uint8_t {
  /// It is in a header that programs include.
  Programs,
  /// A driver declares it for itself, and a program may have a copy. So are plain numbers.
  Either,
  /// Likewise, but it holds a pointer without `__user`.
  LikelyKernel,
  /// It is in a header of the kernel's core, or in another of the kernel's and holds such a
  /// pointer.
  Kernel,
};

/// An array's is that of its elements.
Owner owner_of(code::TypeRef type);

/// Whether the place lies in one of the kernel's headers that no program sees.
bool is_in_kernels_header(const code::File& file, code::Place place);
/// Likewise, and not in those of one kind of driver.
bool is_in_cores_header(const code::File& file, code::Place place);

/// Whether it holds a pointer without `__user`, other than in a record of programs.
bool points_into_kernel(code::TypeRef type);

}  // namespace abiparity::audit
