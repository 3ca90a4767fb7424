// A quick test of whether two records are alike, so that only those that changed are compared.

#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>

#include "model/record.hpp"

namespace abiparity {

/// Equal for records whose members are alike at every depth, whatever the record itself is called
/// and wherever it stands. Remembers each answer, so nesting costs no more than its size.
class Fingerprints {
 public:
  explicit Fingerprints(bool both_have_symbols) : both_have_symbols_(both_have_symbols) {}

  std::size_t of(const Record& record);

 private:
  llvm::hash_code of(const std::vector<Member>& members);
  llvm::hash_code of(const std::vector<TypePtr>& parts);

  const bool both_have_symbols_;
  llvm::DenseMap<const Record*, std::size_t> known_;
};

}  // namespace abiparity
