// Nearly every constant is integers and operators, which take a fraction of the time when Clang
// builds no syntax tree for them. Whatever is unusual, or undefined in C, is left to its parser.

#pragma once

#include <clang/Sema/Sema.h>

#include <array>
#include <optional>

#include "model/constant.hpp"

namespace abiparity {

class IntegerExpression {
 public:
  struct Integer {
    Value value = 0;
    clang::QualType type;
  };
  using Tokens = llvm::ArrayRef<clang::Token>;
  /// Gives the value of the tokens `sizeof(...)`.
  using Measure = llvm::function_ref<std::optional<Value>(Tokens)>;

  explicit IntegerExpression(clang::Sema& sema);

  /// The value and the type that Clang would give the expanded tokens, or nothing.
  std::optional<Integer> evaluate(Tokens tokens, Measure measure);

 private:
  struct IntegerType {
    clang::QualType type;
    unsigned bits = 0;
    bool is_signed = false;

    Value wrap(Value value) const;
  };
  /// An index into `types_`. A higher one wins the usual arithmetic conversions, but see common().
  using Rank = std::size_t;
  struct Operand {
    Value value = 0;
    Rank rank = 0;
  };
  using Result = std::optional<Operand>;

  Result binary(unsigned least_precedence);
  Result unary();
  Result after_parenthesis();
  Result size();
  Result number(llvm::StringRef spelling) const;
  Result apply(clang::tok::TokenKind operation, Operand left, Operand right) const;
  /// Nothing, if it overflows a signed type.
  Result in_type(Value value, Rank rank) const;
  Rank common(Rank left, Rank right) const;
  std::optional<Rank> rank_of(clang::QualType type) const;
  const clang::NamedDecl* declaration_of(const clang::Token& token) const;
  bool take(clang::tok::TokenKind kind);

  clang::Sema& sema_;
  /// Signed and unsigned in turn, from char to long long.
  std::array<IntegerType, 10> types_;
  Tokens rest_;
  Measure measure_;
  unsigned depth_ = 0;
};

}  // namespace abiparity
