// Says which members of two layouts belong in one row of a table or a byte map: those with one
// path, or, where one side is Go, with one path but for case and underscores.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "model/layout.hpp"

namespace abiparity {

inline bool is_written_in_go(const Record* record) {
  return record && record->language == WrittenIn::Go;
}

inline std::string row_key(const Field& field, bool has_go) {
  if (!has_go) return field.path;
  // Go allows any number of blank fields.
  if (field.member->name == "_") return "_" + std::to_string(field.begin);
  std::string key = llvm::StringRef(field.path).lower();
  std::erase(key, '_');
  return key;
}

}  // namespace abiparity
