// Says where a 32-bit program keeps the bytes that the native handler takes from a 64-bit one.
// The types come from the ioctl's number and from the native handler's own copies.

#pragma once

#include "audit/evaluate/trace.hpp"
#include "audit/kernel/program_view.hpp"
#include "model/call.hpp"

namespace abiparity::audit {

/// A member, as the 32-bit program has it.
struct Spot {
  ByteSpan bytes;
  std::string path;
  /// What it is a member of. Null for bytes that have no type.
  const Shape* shape = nullptr;
  bool is_signed = false;
  bool is_length = false;
  bool is_padding = false;
  /// In the third or a later element of an array, which the two runs need not both sample.
  bool is_far = false;
  /// A union or a bit-field, which is held only to its place.
  bool is_union = false;
  bool in_union = false;
  /// Nothing else of the program's lies in the bytes that the 64-bit member would cover.
  bool has_room = false;
};

class ArgumentLayout {
 public:
  struct Hints {
    std::optional<Shape> declared;
    /// The caller states a length in bytes, so plain words are only bytes.
    bool counts_bytes = false;
  };

  ArgumentLayout(ProgramView& programs, AbiPair pair, const Trace& native, const Trace& compat,
                 Hints hints);

  /// One for each member of a union that it could be, the likeliest first. Never empty.
  std::vector<Spot> find(const Span& span);
  /// The first member among these bytes that the 32-bit program has elsewhere, and its 64-bit
  /// place.
  std::optional<std::pair<Spot, ByteSpan>> first_difference(const Span& bytes);
  /// Where the record that a native transfer lies in ends for the 32-bit program.
  Spot end_of(const Span& transfer);

 private:
  struct Placed {
    const Shape* shape = nullptr;
    std::int64_t start = 0;
    bool is_declared = false;
  };

  const Shape* shape_of(code::TypeRef type, Id region);
  /// Unsigned longs that are copied in bulk. Little-endian, they are the same bytes on both sides.
  bool is_bitmap(code::TypeRef type, Id region) const;
  std::vector<Placed> shapes_over(const Span& span);
  std::int64_t user_start(Id region, const Placed& placed);
  std::vector<Spot> find_in(const Placed& placed, const Span& span);

  ProgramView& programs_;
  AbiPair pair_;
  const Trace& native_;
  Hints hints_;
  /// No header gives the argument's type, and the compat handler takes its words at half width.
  bool words_shrink_ = false;
  /// The record that a 32-bit program uses in place of the one that the native handler copies.
  std::map<const code::Type*, code::TypeRef> published_twins_;
  std::map<std::pair<const code::Type*, bool>, Shape> shapes_;
};

}  // namespace abiparity::audit
