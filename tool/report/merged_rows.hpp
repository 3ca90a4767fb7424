// Lines up the rows of one record's layouts on several sides, for layout_table.cpp.

#pragma once

#include <llvm/ADT/StringMap.h>

#include <list>
#include <vector>

namespace abiparity {

/// Merges sequences that mostly agree. A key that is new stands after the one that precedes it.
template <typename Row>
class MergedRows {
 public:
  void start_sequence() { cursor_ = rows_.begin(); }

  Row& next(llvm::StringRef key) {
    const auto [entry, is_new] = places_.try_emplace(key);
    if (is_new) entry->second = rows_.emplace(cursor_);
    cursor_ = std::next(entry->second);
    return *entry->second;
  }

  std::vector<Row> take() {
    return {std::make_move_iterator(rows_.begin()), std::make_move_iterator(rows_.end())};
  }

 private:
  std::list<Row> rows_;
  std::list<Row>::iterator cursor_ = rows_.begin();
  llvm::StringMap<typename std::list<Row>::iterator> places_;
};

}  // namespace abiparity
