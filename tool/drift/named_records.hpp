// Finds a version's records by name, which is all that Type::parts say of them.

#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include "model/interface.hpp"

namespace abiparity {

class NamedRecords {
 public:
  explicit NamedRecords(llvm::ArrayRef<Unit> units);

  /// Empty for one that is only declared. Several files may each define one of this name.
  llvm::ArrayRef<RecordPtr> named(std::string_view name) const;
  /// What became of another version's record: its namesake in the same file, or else the first.
  RecordPtr successor_of(const Record& record) const;

 private:
  void add(const RecordPtr& record);
  void add_held(const std::vector<Member>& members);

  llvm::StringMap<llvm::SmallVector<RecordPtr, 1>> by_name_;
};

}  // namespace abiparity
