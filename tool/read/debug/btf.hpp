// Reads BTF, the compact type information of Linux kernels, modules and BPF programs. It names no
// source file, no line and no ABI, so its records are placed in the file that holds it.

#pragma once

#include <llvm/ADT/StringRef.h>

#include "read/debug/unit_builder.hpp"
#include "support/error.hpp"

namespace abiparity {

bool is_raw_btf(llvm::StringRef bytes);
bool is_big_endian_btf(llvm::StringRef bytes);

/// Whether it only adds to the types of another file, as a module's adds to the kernel's.
bool is_split_btf(llvm::StringRef bytes);

/// The width of its type `long`; 0 if it has none, or cannot be read.
unsigned long_bits_in_btf(llvm::StringRef bytes);

/// `base` is what split BTF adds to, and else empty. Every record is placed at `where`. All
/// types are checked for damage, and those that `is_wanted` names are built; all if it is null.
Error read_btf(llvm::StringRef bytes, llvm::StringRef base, const Abi& abi, const Location& where,
               llvm::function_ref<bool(llvm::StringRef)> is_wanted, UnitBuilder& builder);

}  // namespace abiparity
