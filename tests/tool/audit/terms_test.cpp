// Terms, their simplification and the solver's circuits, each held against plain arithmetic.

#include <gtest/gtest.h>
#include <llvm/Support/MathExtras.h>

#include <random>

#include "kernel_audit/symbolic/bytes.hpp"
#include "kernel_audit/symbolic/solver.hpp"

namespace abiparity::symbolic {
namespace {

/// A term, and the value that it must have.
struct Known {
  Term term = nullptr;
  std::uint64_t value = 0;
};

class RandomTerms {
 public:
  explicit RandomTerms(unsigned seed) : terms(seed % 2 == 1), model(seed % 2 == 1), random_(seed) {
    for (int i = 0; i < source_bytes; ++i)
      model.set_byte(source, i, below(3) ? -below(2) : random_());
  }

  static constexpr int source_bytes = 16;
  Terms terms;
  Model model;
  Term source = terms.source(Origin::Program, "input");

  unsigned below(unsigned count) { return random_() % count; }

  /// That the source holds what the model says.
  Term is_input() {
    Term result = terms.truth(true);
    for (int i = 0; i < source_bytes; ++i) {
      const Term byte = terms.read(source, i, 1);
      result = terms.both(result, terms.equal(byte, terms.constant(model.value_of(byte), 8)));
    }
    return result;
  }

  Known make(unsigned width, int depth) {
    const std::uint64_t all = mask_of(width);
    switch (depth == 0 ? below(2) : below(9)) {
      case 0: {
        const std::uint64_t samples[] = {below(9), all, all >> below(width), 1ULL << below(width),
                                         random_()};
        const std::uint64_t value = samples[below(5)] & all;
        return {terms.constant(value, width), value};
      }
      case 1: {
        const Term read = terms.read(source, below(3) * 4L, (width + 7) / 8);
        return {terms.resize(read, width), model.value_of(read) & all};
      }
      case 2: {
        const Known test = condition(depth - 1);
        const Known then = make(width, depth - 1);
        const Known otherwise = make(width, depth - 1);
        return {terms.choice(test.term, then.term, otherwise.term),
                (test.value ? then : otherwise).value};
      }
      case 3: {
        const Known from = make(8 << below(4), depth - 1);
        const bool is_signed = below(2);
        return {terms.resize(from.term, width, is_signed),
                (is_signed ? llvm::SignExtend64(from.value, from.term->width) : from.value) & all};
      }
      case 4: {
        const Known whole = make(64, depth - 1);
        const unsigned first = below(65 - width) & (below(2) ? ~7U : ~0U);
        return {terms.extract(whole.term, first, width), whole.value >> first & all};
      }
      case 5: {
        if (width < 16) return make(width, depth - 1);
        const Known high = make(width / 2, depth - 1);
        const Known low = make(width / 2, depth - 1);
        return {terms.concat(high.term, low.term), high.value << width / 2 | low.value};
      }
      default:
        return operation(Kind::Add, Kind::BitXor, width, depth);
    }
  }

  Known condition(int depth) {
    if (depth == 0 || below(3))
      return operation(Kind::Equal, Kind::SignedLess, 8 << below(4), depth + 1);
    const Known one = condition(depth - 1);
    const Known other = condition(depth - 1);
    return {terms.both(one.term, terms.negation(other.term)), one.value && !other.value};
  }

 private:
  Known operation(Kind first, Kind last, unsigned width, int depth) {
    const auto kind = static_cast<Kind>(
        static_cast<int>(first) + below(static_cast<int>(last) - static_cast<int>(first) + 1));
    const Known a = make(width, depth - 1);
    const Known b = below(8) ? make(width, below(2) ? 0 : depth - 1) : a;
    return {terms.binary(kind, a.term, b.term), apply(kind, width, a.value, b.value)};
  }

  std::mt19937_64 random_;
};

TEST(Terms, ArithmeticIsThatOfC) {
  EXPECT_EQ(apply(Kind::SignedDivide, 32, -7U, 2), -3U);
  EXPECT_EQ(apply(Kind::SignedRemainder, 32, -7U, 2), -1U);
  EXPECT_EQ(apply(Kind::SignedRemainder, 32, 7, -2U), 1U);
  EXPECT_EQ(apply(Kind::SignedShiftRight, 8, 0x80, 3), 0xf0U);
  EXPECT_EQ(apply(Kind::SignedLess, 16, 0x8000, 1), 1U);
  EXPECT_EQ(apply(Kind::Less, 16, 0x8000, 1), 0U);
}

TEST(Terms, SimplifyingKeepsTheValueAndItsRange) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomTerms random(seed);
    for (int i = 0; i < 100; ++i) {
      const Known made = i % 4 ? random.make(8 << random.below(4), 4) : random.condition(3);
      ASSERT_EQ(random.model.value_of(made.term), made.value) << seed << " " << i;
      ASSERT_TRUE(made.term->low <= made.value && made.value <= made.term->high)
          << seed << " " << i;
    }
  }
}

TEST(Terms, AValueThatIsTakenApartAndJoinedIsItself) {
  for (const bool is_big_endian : {false, true}) {
    Terms terms(is_big_endian);
    const Term word = terms.read(terms.source(Origin::Program, "word"), 0, 4);
    for (const Term value :
         {terms.resize(word, 64, true), terms.resize(word, 64), terms.address(1ULL << 60, false)}) {
      EXPECT_EQ(terms.joined(terms.bytes_of(value, 0, 4), terms.bytes_of(value, 4, 4)), value);
    }
  }
}

TEST(Solver, CircuitsComputeWhatTermsDo) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomTerms random(seed);
    Terms& terms = random.terms;
    const Term is_input = random.is_input();
    Solver solver(terms);
    const Known made = random.make(8 << random.below(4), 3);
    const Term is_right = terms.equal(made.term, terms.constant(made.value, made.term->width));
    ASSERT_TRUE(solver.ask(terms.both(is_input, terms.negation(is_right))).is_impossible()) << seed;
    Answer answer = solver.ask(terms.both(is_input, is_right));
    ASSERT_TRUE(answer.model && answer.model->holds(is_right)) << seed;
  }
}

/// The comparison of two values is wired up late, or never.
TEST(Solver, ComparesTwoValuesAsTheyAre) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomTerms random(seed);
    Terms& terms = random.terms;
    const unsigned width = 8 << random.below(4);
    const Known shared = random.make(width, 2);
    const auto side = [&] {
      const Known test = random.condition(2);
      const Known own = random.make(width, 2);
      return Known{terms.choice(test.term, shared.term, own.term),
                   (test.value ? shared : own).value};
    };
    const Known one = side();
    const Known other = side();
    for (const Kind kind : {Kind::Equal, Kind::Less, Kind::SignedLess}) {
      const Term claim = terms.equal(terms.binary(kind, one.term, other.term),
                                     terms.truth(apply(kind, width, one.value, other.value)));
      Solver solver(terms);
      ASSERT_TRUE(solver.ask(terms.both(random.is_input(), terms.negation(claim))).is_impossible())
          << seed;
      ASSERT_TRUE(solver.ask(terms.both(random.is_input(), claim)).model) << seed;
    }
  }
}

TEST(Solver, GivesUpOnFactoring) {
  Terms terms(false);
  const Term source = terms.source(Origin::Program, "factors");
  const Term product = terms.binary(Kind::Multiply, terms.resize(terms.read(source, 0, 4), 64),
                                    terms.resize(terms.read(source, 4, 4), 64));
  EXPECT_EQ(
      Solver(terms).ask(terms.equal(product, terms.constant(2654435761ULL * 2246822519ULL))).is,
      Answer::Is::Undecided);
}

TEST(Bytes, HoldWhatAnArrayWould) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomTerms random(seed);
    Terms& terms = random.terms;
    const auto scribbled = [&](std::array<std::uint8_t, 16>& plain) {
      Bytes bytes(random.source);
      for (int i = 0; i < 16; ++i)
        plain[i] = random.model.value_of(terms.read(random.source, i, 1));
      for (int turn = 0; turn < 4; ++turn) {
        const unsigned size = 1 << random.below(4);
        const unsigned to = random.below(17 - size);
        const unsigned from = random.below(17 - size);
        if (random.below(2)) {
          for (const Piece& piece : bytes.slice(terms, from, size, to)) bytes.store(terms, piece);
          std::memmove(&plain[to], &plain[from], size);
          continue;
        }
        const Known made = random.make(size * 8, 2);
        bytes.store(terms, {to, size, made.term});
        for (unsigned i = 0; i < size; ++i)
          plain[to + (terms.is_big_endian() ? size - 1 - i : i)] = made.value >> 8 * i;
      }
      return bytes;
    };
    std::array<std::uint8_t, 16> then{};
    std::array<std::uint8_t, 16> otherwise{};
    const Known test = random.condition(1);
    const Bytes first = scribbled(then);
    const BytesPtr merged = Bytes::merged(terms, test.term, first, scribbled(otherwise));
    for (unsigned at = 0; at <= 8; ++at) {
      std::uint64_t expected = 0;
      for (unsigned i = 0; i < 8; ++i)
        expected = expected << 8 |
                   (test.value ? then : otherwise)[at + (terms.is_big_endian() ? i : 7 - i)];
      ASSERT_EQ(random.model.value_of(merged->load(terms, at, 8)), expected) << seed;
    }
  }
}

}  // namespace
}  // namespace abiparity::symbolic
