// Walks two versions of a type side by side, through pointers, callbacks and template arguments,
// and finds each place where a program and a library would misread each other. It stops at a record
// that keeps its name, which is compared by itself.

#pragma once

#include <llvm/ADT/DenseMap.h>

#include "drift/call_reach.hpp"
#include "drift/verdict.hpp"
#include "model/abi.hpp"

namespace abiparity {

struct TypeChange {
  Level level = kBreaking;
  fact::MemberRetyped::Meaning meaning{};
  /// What differs, in the end.
  Both<const Type*> types;
  /// The innermost typedef on the way there that both versions spell alike, if any: the cause.
  Both<const Type*> alias;
  /// Which part of the outermost function leads there: 0 for the result, 1 for the first argument.
  std::optional<unsigned> argument;
  /// It is not the type that the walk began with.
  bool is_inner = false;

  std::optional<fact::InnerType> inner() const;
};

/// "time_t" for "const time_t"; empty unless the type is spelled as one name.
llvm::StringRef alias_name(const Type& type);

class TypeChanges {
 public:
  TypeChanges(const Abi& abi, Both<const NamedRecords*> records, CallReach::IsOpaque is_opaque)
      : abi_(abi), records_(records), is_opaque_(std::move(is_opaque)) {}

  /// The worst comes first. The results point into the two types.
  std::vector<TypeChange> between(const Type& was, const Type& is) const;

 private:
  class Walk;

  const Abi& abi_;
  const Both<const NamedRecords*> records_;
  const CallReach::IsOpaque is_opaque_;
  mutable llvm::DenseMap<std::pair<const Record*, const Record*>, bool> same_layout_;
};

}  // namespace abiparity
