// The records of one side, to be found by a name that may have another case, other underscores
// and another package.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include "model/interface.hpp"

namespace abiparity {

/// The loose name without a template's arguments, and without the `_t` or `_s` that C habit adds.
std::string name_stem(llvm::StringRef name);

class RecordIndex {
 public:
  /// Null gives an empty index. `with_held`: also the records of other headers that these hold.
  explicit RecordIndex(const Interface* interface, bool with_held = false);

  /// Each once, in the order of their files and lines.
  const std::vector<RecordPtr>& all() const { return all_; }

  /// Those that answer to the name. If some have it letter for letter, only those.
  std::vector<RecordPtr> find(llvm::StringRef name) const;
  /// Also whatever a `_t`, an `_s` or a template's arguments.
  std::vector<RecordPtr> find_by_stem(llvm::StringRef name) const;

 private:
  void add_held(const std::vector<Member>& members);

  std::vector<RecordPtr> all_;
  llvm::StringMap<std::vector<RecordPtr>> by_loose_name_;
  llvm::StringMap<std::vector<RecordPtr>> by_stem_;
};

}  // namespace abiparity
