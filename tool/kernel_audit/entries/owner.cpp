#include "kernel_audit/entries/owner.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace abiparity::audit {

bool is_in_cores_header(const code::File& file, code::Place place) {
  const llvm::StringRef name = llvm::StringRef(file.strings[place.file]).rsplit("/include/").second;
  return (name.starts_with("linux/") || name.starts_with("net/") || name.starts_with("asm")) &&
         !llvm::is_contained(file.public_headers, place.file);
}

bool is_in_kernels_header(const code::File& file, code::Place place) {
  if (is_in_cores_header(file, place)) return true;
  const auto [root, name] = llvm::StringRef(file.strings[place.file]).rsplit("/include/");
  if (!name.ends_with(".h") || llvm::is_contained(file.public_headers, place.file)) return false;
  // A driver may have a folder of that name too, but not with the core's headers in it.
  const std::string core = root.str() + "/include/linux/";
  return llvm::any_of(file.strings, [&](const std::string& it) { return it.starts_with(core); });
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
  // A subsystem's header may still be shared by copying, as iSCSI's and Xen's are.
  if (is_in_cores_header(*type.file, type->place) ||
      ((type->count == 0 || points_into_kernel(type)) &&
       is_in_kernels_header(*type.file, type->place)))
    return Owner::Kernel;
  return points_into_kernel(type) ? Owner::LikelyKernel : Owner::Either;
}

}  // namespace abiparity::audit
