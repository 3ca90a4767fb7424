#include "kernel_audit/symbolic/bytes.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace abiparity::symbolic {
namespace {

Piece cut(Terms& terms, const Piece& piece, std::int64_t begin, std::int64_t end) {
  if (piece.term->is_array()) return {begin, end - begin, piece.term};
  return {begin, end - begin, terms.bytes_of(piece.term, begin - piece.offset, end - begin)};
}

Term as_number(Terms& terms, const Piece& piece) {
  return piece.term->is_array() ? terms.read(piece.term, piece.offset, piece.size) : piece.term;
}

template <typename Pieces>
auto first_ending_after(Pieces& pieces, std::int64_t offset) {
  return llvm::partition_point(pieces, [&](const Piece& it) { return it.end() <= offset; });
}

}  // namespace

std::uint8_t Bytes::taints(std::int64_t offset, std::int64_t size) const {
  std::uint8_t result = 0;
  std::int64_t covered = offset;
  for (auto it = first_ending_after(pieces_, offset);
       it != pieces_.end() && it->offset < offset + size; ++it) {
    result |= it->term->taints | (it->offset > covered ? background_->taints : 0);
    covered = it->end();
  }
  return result | (covered < offset + size ? background_->taints : 0);
}

Term Bytes::load(Terms& terms, std::int64_t offset, unsigned size) const {
  const auto first = first_ending_after(pieces_, offset);
  if (first == pieces_.end() || first->offset >= offset + size)
    return terms.read(background_, offset, size);
  if (first->offset <= offset && first->end() >= offset + size)
    return as_number(terms, cut(terms, *first, offset, offset + size));
  Term result = nullptr;
  for (const Piece& piece : slice(terms, offset, size, offset)) {
    const Term part = as_number(terms, piece);
    result = result ? terms.joined(result, part) : part;
  }
  return result;
}

void Bytes::store(Terms& terms, Piece piece) {
  if (piece.size <= 0) return;
  const auto first = first_ending_after(pieces_, piece.offset);
  auto last = first;
  while (last != pieces_.end() && last->offset < piece.end()) ++last;
  llvm::SmallVector<Piece, 3> replacement;
  if (first != last && first->offset < piece.offset)
    replacement.push_back(cut(terms, *first, first->offset, piece.offset));
  replacement.push_back(piece);
  if (first != last && last[-1].end() > piece.end())
    replacement.push_back(cut(terms, last[-1], piece.end(), last[-1].end()));
  if (std::ssize(replacement) == last - first) {
    llvm::copy(replacement, first);
  } else {
    pieces_.insert(pieces_.erase(first, last), replacement.begin(), replacement.end());
  }
}

std::vector<Piece> Bytes::slice(Terms& terms, std::int64_t offset, std::int64_t size,
                                std::int64_t to) const {
  std::vector<Piece> result;
  const std::int64_t end = offset + size;
  auto next = first_ending_after(pieces_, offset);
  for (std::int64_t at = offset; at < end;) {
    Piece piece{at, (next == pieces_.end() ? end : std::min(end, next->offset)) - at, background_};
    if (piece.size <= 0) piece = cut(terms, *next, at, std::min(end, next->end())), ++next;
    at = piece.end();
    piece.offset += to - offset;
    if (piece.term->is_array()) piece.term = terms.shifted(piece.term, offset - to);
    result.push_back(piece);
  }
  return result;
}

Term Bytes::digest(Terms& terms, std::int64_t offset, std::int64_t size) const {
  Term result = nullptr;
  for (const Piece& piece : slice(terms, offset, size, 0)) {
    if (piece.term->is_array()) result = terms.pair(result, terms.constant(piece.size));
    result = terms.pair(result, piece.term);
  }
  return result ? result : terms.constant(0);
}

BytesPtr Bytes::merged(Terms& terms, Term condition, const Bytes& then, const Bytes& otherwise) {
  auto result = llvm::makeIntrusiveRefCnt<Bytes>(
      terms.choice(condition, then.background_, otherwise.background_));
  result->pieces_.reserve(std::max(then.pieces_.size(), otherwise.pieces_.size()));
  walk_in_step(terms, then.slice(terms, -unbounded, 3 * unbounded, -unbounded),
               otherwise.slice(terms, -unbounded, 3 * unbounded, -unbounded),
               [&](std::int64_t offset, std::int64_t size, Term one, Term other) {
                 if (one != then.background_ || other != otherwise.background_)
                   result->pieces_.push_back({offset, size, terms.choice(condition, one, other)});
               });
  return result;
}

void walk_in_step(Terms& terms, llvm::ArrayRef<Piece> one, llvm::ArrayRef<Piece> other,
                  llvm::function_ref<void(std::int64_t, std::int64_t, Term, Term)> visit) {
  while (!one.empty() && !other.empty()) {
    const std::int64_t begin = std::max(one.front().offset, other.front().offset);
    const std::int64_t end = std::min(one.front().end(), other.front().end());
    const Piece left = cut(terms, one.front(), begin, end);
    const Piece right = cut(terms, other.front(), begin, end);
    if (left.term->is_array() && right.term->is_array()) {
      visit(begin, end - begin, left.term, right.term);
    } else {
      visit(begin, end - begin, as_number(terms, left), as_number(terms, right));
    }
    if (one.front().end() == end) one = one.drop_front();
    if (other.front().end() == end) other = other.drop_front();
  }
}

}  // namespace abiparity::symbolic
