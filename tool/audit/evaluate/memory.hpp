// The kernel's stack and the buffers that a handler allocates, at one point of its code. Where two
// paths meet, an object keeps the contents of both, so its cells can overlap.

#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include "audit/evaluate/value.hpp"

namespace abiparity::audit {

/// The end of a cell whose length is not known.
inline constexpr std::int64_t unbounded = std::int64_t{1} << 30;

/// Two bit-fields that share a byte, and no bit.
inline bool are_other_bits(code::FieldRef one, code::FieldRef other) {
  return one && other && one->bit_width && other->bit_width &&
         one->bit_offset % 8 != other->bit_offset % 8;
}

struct Cell {
  enum class Kind : std::uint8_t {
    Scalar,
    Zero,
    /// Copied from the program.
    User,
    /// Copied from the kernel's own state.
    Kernel,
    /// Code that was not followed may have written here.
    Touched,
  };
  Kind kind = Kind::Scalar;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// Of a scalar, with the member that it was stored in.
  Value value;
  code::FieldRef field;
  /// For User: the offset in the object at which the region would start.
  Id region = 0;
  std::int64_t region_start = 0;
  /// What the bytes are. It starts at an offset in the object.
  View view;

  bool overlaps(std::int64_t from, std::int64_t to) const { return begin < to && from < end; }
  /// The part within these bounds, moved by `shift`.
  Cell part(std::int64_t from, std::int64_t to, std::int64_t shift = 0) const;
};

struct Object : llvm::RefCountedBase<Object> {
  llvm::SmallVector<Cell, 1> cells;
  /// Written at places that are not known, so no cell is sure to be current.
  bool is_blurred = false;

  void erase(std::int64_t begin, std::int64_t end);
  /// Keeps what is there.
  void add(const Cell& cell, bool widens = false);
};

class Memory {
 public:
  /// False where no path leads.
  bool is_reached = false;

  /// Null if nothing was stored in it.
  const Object* find(const Target& target) const;
  Object& change(const Target& target);
  /// Replaces all that it holds.
  void assign(const Target& target, Cell cell);

  Id stack_size() const { return stack_.size(); }
  void resize_stack(Id size) { stack_.resize(size); }

  void join(Memory other, bool widens = false);

 private:
  /// Copies of a Memory share an object until one of them changes it.
  using Objects = std::vector<llvm::IntrusiveRefCntPtr<Object>>;

  Objects::reference slot(const Target& target);

  Objects stack_;
  Objects heap_;
};

}  // namespace abiparity::audit
