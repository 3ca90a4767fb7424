// One value for each symbol, and so for each term. The solver finds it, and a replay follows it.

#pragma once

#include <llvm/ADT/SetVector.h>

#include <map>
#include <random>

#include "kernel_audit/symbolic/term.hpp"

namespace abiparity::symbolic {

class Model {
 public:
  explicit Model(bool is_big_endian) : is_big_endian_(is_big_endian) {}

  void set_byte(Term source, std::int64_t offset, std::uint8_t value);
  /// Gives a Read this value.
  void set(Term read, std::uint64_t value);
  /// With the values of these Reads alone.
  Model restricted_to(llvm::ArrayRef<Term> reads);
  /// With other values for about half of the words that are set.
  Model scrambled(std::mt19937& random) const;
  /// Of a bit-vector. Bytes that were never set are zero.
  std::uint64_t value_of(Term term);
  bool holds(Term condition) { return value_of(condition) != 0; }

 private:
  std::uint64_t evaluate(Term term);
  std::uint8_t byte_of(Term source, std::int64_t offset);

  bool is_big_endian_;
  /// By the source's id.
  std::map<std::uint32_t, std::map<std::int64_t, std::uint8_t>> sources_;
  llvm::DenseMap<Term, std::uint64_t> values_;
};

using Reads = llvm::SetVector<Term>;

/// The symbols that terms are made of. With a model, only those on the branches that it takes.
Reads reads_in(llvm::ArrayRef<Term> terms, Model* model);

/// For each Read, the one that a replay makes in its place: a replay takes one path, so its
/// addresses lack the choices.
std::vector<Term> as_replayed(Terms& terms, llvm::ArrayRef<Term> reads, Model& model);

}  // namespace abiparity::symbolic
