// What an object holds: pieces that were stored, over an array for all the rest.

#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

#include "kernel_audit/symbolic/term.hpp"

namespace abiparity::symbolic {

/// Stands for "to the end", where the end is not known.
inline constexpr std::int64_t unbounded = std::int64_t{1} << 40;

struct Piece {
  std::int64_t offset = 0;
  std::int64_t size = 0;
  /// A number of that size, or an array that is indexed as the object is.
  Term term = nullptr;

  std::int64_t end() const { return offset + size; }
};

class Bytes : public llvm::RefCountedBase<Bytes> {
 public:
  explicit Bytes(Term background) : background_(background) {}

  Term background() const { return background_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  /// Of all that a range holds.
  std::uint8_t taints(std::int64_t offset, std::int64_t size) const;

  void set_background(Term background) { background_ = background; }
  void reset(Term background) {
    background_ = background;
    pieces_.clear();
  }
  Term load(Terms& terms, std::int64_t offset, unsigned size) const;
  void store(Terms& terms, Piece piece);
  /// The pieces that cover a range, cut to it and moved to start at `to`.
  std::vector<Piece> slice(Terms& terms, std::int64_t offset, std::int64_t size,
                           std::int64_t to) const;
  /// One term that is the same for the same content.
  Term digest(Terms& terms, std::int64_t offset, std::int64_t size) const;

  static llvm::IntrusiveRefCntPtr<Bytes> merged(Terms& terms, Term condition, const Bytes& then,
                                                const Bytes& otherwise);

 private:
  Term background_;
  /// In order, and apart.
  std::vector<Piece> pieces_;
};

using BytesPtr = llvm::IntrusiveRefCntPtr<Bytes>;

/// Walks two slices of one range in step. `visit` gets two numbers of one size, or two arrays.
void walk_in_step(
    Terms& terms, llvm::ArrayRef<Piece> one, llvm::ArrayRef<Piece> other,
    llvm::function_ref<void(std::int64_t offset, std::int64_t size, Term, Term)> visit);

}  // namespace abiparity::symbolic
