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

/// `base` is what split BTF adds to, and else empty. Every record is placed at `where`.
Error read_btf(llvm::StringRef bytes, llvm::StringRef base, const Abi& abi, const Location& where,
               UnitBuilder& builder);

}  // namespace abiparity
