#include "kernel_audit/entries/owner.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace abiparity::audit {

bool is_in_kernels_header(const code::File& file, code::Place place) {
  // All headers outside the kernel are public, so a module's own folder of this name is not meant.
  const llvm::StringRef path = file.strings[place.file];
  return path.ends_with(".h") && path.contains("/include/") &&
         !llvm::is_contained(file.public_headers, place.file);
}

bool points_into_kernel(code::TypeRef type) {
  if (type->kind == code::Type::Kind::Array) return points_into_kernel(type.type(type->element));
  if (type->kind == code::Type::Kind::Pointer) return !type->is_user_address;
  return !type->is_public &&
         llvm::any_of(type.file->fields_of(*type), [&](const code::Field& field) {
           return points_into_kernel(type.type(field.type));
         });
}

Owner owner_of(code::TypeRef type) {
  if (type->kind == code::Type::Kind::Array) return owner_of(type.type(type->element));
  if (type->is_public) return Owner::Programs;
  if (is_in_kernels_header(*type.file, type->place)) return Owner::Kernel;
  return points_into_kernel(type) ? Owner::LikelyKernel : Owner::Either;
}

}  // namespace abiparity::audit
