// Whether a Rust struct has #[repr(C)]. Debug information does not say, so its source is asked.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace abiparity {

enum class RustRepr : std::uint8_t { Unknown, Default, C };

/// `before` is a file's text up to the struct's name. A macro around it may add any attribute.
RustRepr repr_after(llvm::StringRef before);

}  // namespace abiparity
