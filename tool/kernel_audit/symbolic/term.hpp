// The values of a symbolic run: bit-vectors of 1 to 64 bits, and arrays of bytes. Terms are
// simplified as they are made and stored once, so two runs that compute alike get the same pointer.

#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <deque>
#include <optional>

namespace abiparity::symbolic {

enum class Kind : std::uint8_t {
  Constant,
  /// The start of an object. `value` is the address that it is given.
  Address,
  /// Bytes that mean nothing. Each has the value `value`.
  Undefined,
  /// From the Source `a`, at the offset `value`.
  Read,
  /// Of truth values, which have one bit.
  Not,
  And,
  Add,
  Subtract,
  Multiply,
  Divide,
  SignedDivide,
  Remainder,
  SignedRemainder,
  ShiftLeft,
  ShiftRight,
  SignedShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  Less,
  SignedLess,
  /// `b` if `a`, else `c`. Of bit-vectors or of arrays.
  Choice,
  /// The bits of `a` from `value` up.
  Extract,
  /// `a` above `b`.
  Concat,
  SignExtend,

  /// Arrays, which have no width. Bytes that nothing is known of, but that they are the same for
  /// the same origin, name and key `a`.
  Source,
  /// The byte `a`, over and over.
  Fill,
  /// Byte i is byte i + `value` of `a`.
  Shifted,
  /// `b` below the index `a`, and `c` from there on.
  Prefix,
  /// Joins `a` and `b`, to make the key of a Source.
  Pair,
};

enum class Origin : std::uint8_t {
  /// What the program passes.
  Program,
  /// What happens to lie after the program's record.
  Beyond,
  Command,
  /// The kernel's memory, before the call.
  State,
  /// What code that was not followed returns or stores.
  Unfollowed,
  /// The result of a function that is not modelled, and depends on the key alone.
  Computed,
};

/// What a term's value comes from. The condition of a Choice does not count.
enum Taint : std::uint8_t {
  FromProgram = 1,
  FromArgument = 2,
  FromCommand = 4,
  FromUnfollowed = 8,
  /// The address of a local variable, or of memory that the call allocated.
  FromPrivateAddress = 16,
  FromUndefined = 32,
  FromBeyond = 64,
  FromAddress = 128,
};

struct Node;
using Term = const Node*;

struct Node {
  Kind kind = Kind::Constant;
  std::uint8_t width = 0;
  std::uint8_t taints = 0;
  /// With those of the conditions.
  std::uint8_t all_taints = 0;
  /// If it is a constant, or a Choice of such: how many there are, up to 255. Else 0.
  std::uint8_t constants = 0;
  /// On some path it is a constant other than 0.
  bool may_be_constant = false;
  /// Counts up from 0, so a term's is above those of its operands.
  std::uint32_t id = 0;
  std::uint64_t value = 0;
  Term a = nullptr;
  Term b = nullptr;
  Term c = nullptr;
  /// The value lies between these, taken as unsigned.
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool is_constant() const { return kind == Kind::Constant; }
  bool is(std::uint64_t number) const { return is_constant() && value == number; }
  bool is_array() const { return width == 0; }
  std::int64_t offset() const { return static_cast<std::int64_t>(value); }
  /// Of a Source.
  Origin origin() const { return static_cast<Origin>(value & 0xff); }
};

inline std::uint64_t mask_of(unsigned width) { return width >= 64 ? ~0ULL : (1ULL << width) - 1; }

inline bool commutes(Kind kind) {
  return kind == Kind::Add || kind == Kind::Multiply ||
         (kind >= Kind::BitAnd && kind <= Kind::Equal);
}

/// What an operation on two bit-vectors gives. Division by zero gives all ones, or the dividend.
std::uint64_t apply(Kind kind, unsigned width, std::uint64_t left, std::uint64_t right);

/// Makes and owns the terms of the runs that are compared.
class Terms {
 public:
  explicit Terms(bool is_big_endian);

  bool is_big_endian() const { return is_big_endian_; }
  std::size_t size() const { return count_; }
  /// There are too many. Operations now give any term of the right width, so that work in progress
  /// ends soon, and nothing that is made from here on may be trusted.
  bool is_full() const { return count_ > limit_; }
  /// It is full after so many more, if not sooner.
  void allow_only(std::uint32_t count) { limit_ = std::min(limit_, count_ + count); }
  /// Undoes that, unless it is too late.
  void allow_all() { limit_ = is_full() ? limit_ : max_terms; }

  Term constant(std::uint64_t value, unsigned width = 64);
  Term truth(bool value) const { return value ? true_ : false_; }
  Term address(std::uint64_t value, bool is_private);
  /// Memory that nothing has written.
  Term uninitialized(unsigned width);
  /// A hole in a program's record. It is taken to be zero.
  Term padding(unsigned width);

  Term negation(Term a);
  Term both(Term a, Term b);
  Term either(Term a, Term b) { return negation(both(negation(a), negation(b))); }
  Term choice(Term condition, Term then, Term otherwise);
  /// The same choices, with `change` applied to what they choose among.
  template <typename Change>
  Term map_choices(Term term, Change change) {
    llvm::SmallDenseMap<Term, Term> known;
    const auto walk = [&](const auto& self, Term part) -> Term {
      if (part->kind != Kind::Choice) return change(part);
      if (const Term answer = known.lookup(part)) return answer;
      const Term then = self(self, part->b);
      const Term answer = choice(part->a, then, self(self, part->c));
      return known[part] = answer;
    };
    return walk(walk, term);
  }
  /// From Add to SignedLess. The operands have one width.
  Term binary(Kind kind, Term a, Term b);
  Term equal(Term a, Term b) { return binary(Kind::Equal, a, b); }
  Term unequal(Term a, Term b) { return negation(equal(a, b)); }
  Term less(Term a, Term b) { return binary(Kind::Less, a, b); }
  Term is_zero(Term a) { return equal(a, constant(0, a->width)); }
  Term is_negative(Term a) { return binary(Kind::SignedLess, a, constant(0, a->width)); }
  Term add(Term a, Term b) { return binary(Kind::Add, a, b); }
  Term add(Term a, std::int64_t b) { return add(a, constant(b, a->width)); }
  Term extract(Term a, unsigned first_bit, unsigned width);
  Term concat(Term high, Term low);
  /// Cuts or widens it.
  Term resize(Term a, unsigned width, bool is_signed = false);

  Term source(Origin origin, llvm::StringRef name, Term key = nullptr, std::uint8_t taints = 0);
  llvm::StringRef name_of(Term source) const { return names_[source->value >> 8]; }
  Term pair(Term a, Term b);
  Term fill(Term byte);
  Term shifted(Term array, std::int64_t distance);
  Term prefix(Term limit, Term below, Term rest);
  /// The number that these bytes of an array make, in the machine's byte order.
  Term read(Term array, std::int64_t offset, unsigned bytes);
  /// From now on, these bytes of a Source hold this number.
  void fix(Term source, std::int64_t offset, Term number) {
    fixed_.push_back({source, offset, number});
  }
  /// Of a number that lies in memory, the part in these of its bytes.
  Term bytes_of(Term number, unsigned first_byte, unsigned bytes);
  /// The number that two neighbours in memory make.
  Term joined(Term first, Term second);
  /// The byte of an array at any `index`. Its Sources stand for symbols of their own, so this
  /// serves only to show that two arrays agree.
  Term any_byte(Term array, Term index, std::int64_t distance = 0);
  /// A number at `offset` whose bytes are those of `below` up to the index `limit`.
  Term mixed(Term limit, std::int64_t offset, Term below, Term rest);

 private:
  static constexpr std::uint32_t max_terms = 700'000;

  struct Key {
    std::uint32_t head = 0;
    std::uint64_t value = 0;
    Term a = nullptr;
    Term b = nullptr;
    Term c = nullptr;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    Term term = nullptr;
    /// The entry before it whose key has the same hash, or 0.
    std::uint32_t next = 0;
  };

  /// What was made for the key, to be set if it is null. It stays where it is.
  Term& entry_for(const Key& key);
  static Key key_of(Kind kind, unsigned width, std::uint64_t value, Term a, Term b, Term c);
  Term make(Kind kind, unsigned width, std::uint64_t value, Term a = nullptr, Term b = nullptr,
            Term c = nullptr, std::uint8_t taints = 0);
  /// Simplifying can walk a whole graph, so each request is answered once.
  template <typename Simplify>
  Term remembered(const Key& request, Simplify simplify) {
    if (is_full()) return constant(0, request.head & 0xff);
    Term& result = entry_for(request);
    if (!result) result = simplify();
    return result;
  }
  Term simplified(Kind kind, Term a, Term b);
  Term with_constant(Kind kind, Term a, Term b);
  Term comparison(Kind kind, Term a, Term b);
  Term extracted(Term a, unsigned first_bit, unsigned width);

  Term read_source(Term source, std::int64_t offset, unsigned bytes);

  bool is_big_endian_;
  std::vector<std::tuple<Term, std::int64_t, Term>> fixed_;
  llvm::BumpPtrAllocator memory_;
  /// Most lookups find nothing, so they meet only a small table of hashes.
  llvm::DenseMap<std::uint32_t, std::uint32_t> last_entries_;
  std::deque<Entry> entries_{1};
  std::uint32_t count_ = 0;
  std::uint32_t limit_ = max_terms;
  llvm::StringMap<std::uint32_t> name_numbers_;
  std::vector<llvm::StringRef> names_;
  Term false_;
  Term true_;
};

}  // namespace abiparity::symbolic
