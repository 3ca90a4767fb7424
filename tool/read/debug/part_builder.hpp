// Makes Type::parts from debug information. unit_builder.cpp asks it for what a pointer, a function
// or a template instance leads to, and later converts the records that were only named.

#pragma once

#include <llvm/ADT/DenseMap.h>

#include <functional>

#include "read/debug/type_table.hpp"

namespace abiparity {

class PartBuilder {
 public:
  /// `whole` converts a type that is no named record.
  PartBuilder(TypeTable& table, std::function<Type(TypeId)> whole)
      : table_(table), whole_(std::move(whole)) {}

  /// Gives a pointer, a function or a record its parts, and the first two their spellings.
  void complete(Type& type, TypeId id, const TypeEntry& entry);

  /// A record that a part has named and that has not been taken yet; else void_type.
  TypeId take_named();

 private:
  TypePtr part_of(TypeId id);
  Type name_only(TypeId id, const TypeEntry& entry);
  void complete_function(Type& type, TypeId id);

  TypeTable& table_;
  const std::function<Type(TypeId)> whole_;
  llvm::DenseMap<TypeId, TypePtr> parts_;
  std::vector<TypeId> named_;
  unsigned depth_ = 0;
};

}  // namespace abiparity
