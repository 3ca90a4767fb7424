// Turns the types of debug information into the model's records and enumerations, named as the
// reader of headers names them. A program describes a record again in every source file that uses
// it, so equal descriptions become one record here.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <unordered_map>

#include "model/interface.hpp"
#include "read/debug/type_table.hpp"

namespace abiparity {

class UnitBuilder {
 public:
  explicit UnitBuilder(const Abi& abi) : abi_(abi) {}

  /// Adds the named records and the enumerations among `roots`. Ids need to hold only for the
  /// call. After it, the caller must look at the table's damage.
  void add(TypeTable& table, llvm::ArrayRef<TypeId> roots);

  /// Gives a type with its parts, and adds the records and enumerations that it leads to.
  using Describe = llvm::function_ref<Type(TypeId)>;
  /// Adds only what `use` has described. The same holds for the table's damage.
  void add_reached(TypeTable& table, llvm::function_ref<void(Describe)> use);

  bool is_empty() const { return units_.empty(); }

  llvm::StringSet<> record_names() const;

  /// One unit for each declaring file.
  std::vector<Unit> take_units();

 private:
  class Conversion;

  Unit& unit_at(const Location& location);
  /// BTF puts a whole kernel in one file, where unrelated things share names. The later ones are
  /// numbered as libbpf numbers them: "x___2".
  std::string distinct_name(std::string name, const Location& location);

  const Abi& abi_;
  std::map<std::string, Unit> units_;
  /// By a hash of the name, the file and the whole layout.
  std::unordered_map<std::size_t, RecordPtr> records_;
  llvm::DenseSet<llvm::hash_code> enumerations_;
  llvm::DenseMap<llvm::hash_code, unsigned> name_counts_;
};

}  // namespace abiparity
