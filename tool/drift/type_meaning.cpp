#include "drift/type_meaning.hpp"

#include <llvm/ADT/STLExtras.h>

#include "lex/tokens.hpp"

namespace abiparity {
namespace {

bool is_whole_number(const Type& type) {
  return type.kind == TypeKind::Integer || type.kind == TypeKind::Enum;
}

/// The canonical type's tokens, less what cannot change how a value is read.
std::vector<std::string_view> shape_of(const Type& type, const Abi& abi) {
  const Tokens tokens(type.canonical);
  std::vector<std::string_view> words;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view word = tokens[index].text;
    if (llvm::is_contained({"const", "volatile", "restrict", "__restrict", "noexcept"}, word))
      continue;
    if (word == "void" && tokens[index - 1].text == "(" && tokens[index + 1].text == ")") continue;
    // __u64 and uint64_t are two types of one width there.
    if (word == "long" && tokens[index - 1].text == "long" && abi.long_bits == 64) continue;
    words.push_back(word);
  }
  return words;
}

bool points_elsewhere(const Type& before, const Type& after, const Abi& abi) {
  const auto was = shape_of(before, abi);
  const auto is = shape_of(after, abi);
  // `void *` says nothing of what is there.
  const std::vector<std::string_view> opaque{"void", "*"};
  return was != is && was != opaque && is != opaque;
}

}  // namespace

Meaning change_of_meaning(const Type& before, const Type& after, const Abi& abi,
                          bool both_have_symbols) {
  if (before.kind != after.kind && !(is_whole_number(before) && is_whole_number(after)))
    return Meaning::Kind;
  if (before.element_bits != after.element_bits) return Meaning::Division;
  if (before.extents.size() > 1 && after.extents.size() > 1 && before.extents != after.extents)
    return Meaning::Division;
  if (!before.signature.empty() && !after.signature.empty() && before.signature != after.signature)
    return Meaning::Signature;
  const bool is_indirect = before.kind == TypeKind::Pointer || !before.signature.empty();
  if (is_indirect && points_elsewhere(before, after, abi)) return Meaning::Pointee;

  const auto is_big_endian = [&](const Type& type) {
    const ByteOrder order = both_have_symbols ? type.byte_order : byte_order_named(type.spelling);
    return order == ByteOrder::Native ? abi.big_endian : order == ByteOrder::Big;
  };
  const bool has_opaque = is_indirect && before.canonical != after.canonical;
  if (is_big_endian(before) != is_big_endian(after) && !has_opaque) return Meaning::ByteOrder;
  const bool is_bytes = before.is_array() && before.element_bits == 8;
  const bool has_enum = before.kind == TypeKind::Enum || after.kind == TypeKind::Enum;
  return before.is_signed != after.is_signed && !is_bytes && !has_enum ? Meaning::Sign
                                                                       : Meaning::Same;
}

}  // namespace abiparity
