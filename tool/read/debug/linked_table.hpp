// The DWARF of a whole library as one table. A unit often only declares a class that another unit
// defines, and each unit repeats the headers' types; here every name leads to one definition.

#pragma once

#include <llvm/ADT/StringMap.h>

#include "read/debug/dwarf_table.hpp"

namespace abiparity {

class LinkedTable : public DwarfTable {
 public:
  using DwarfTable::DwarfTable;

  /// Every entry of every unit must be noted before any type is asked for.
  void note(llvm::DWARFDie die);

  /// The entry, and those that it completes: an abstract instance, a declaration in a class.
  llvm::SmallVector<llvm::DWARFDie, 3> origins_of(llvm::DWARFDie die);
  /// Of a function or a variable.
  TypeId type_of(llvm::DWARFDie die);

  TypeEntry entry(TypeId id) override;
  PartEntries parts(TypeId id) override;

  struct VirtualFunction {
    llvm::StringRef name;
    TypeId type = void_type;
  };
  /// In the order of the class's primary table. A place that no known class fills has no name.
  const std::vector<VirtualFunction>& virtual_functions(TypeId record);
  /// The records that entry() has been asked about and that have a definition.
  const llvm::SetVector<TypeId>& records() const { return records_; }

 private:
  struct Namesakes {
    std::vector<llvm::DWARFDie> unsorted;
    /// By qualified name; one for each line and size.
    llvm::StringMap<llvm::SmallVector<llvm::DWARFDie, 1>> distinct;
  };

  llvm::DWARFDie representative(llvm::DWARFDie die) override;
  llvm::StringRef own_name(llvm::DWARFDie die) override;
  void note_typedef(llvm::DWARFDie alias);
  llvm::DWARFDie without_aliases(llvm::DWARFDie type);
  Passing passing_of(llvm::DWARFDie record);
  bool copies_or_moves(llvm::DWARFDie constructor, llvm::DWARFDie record);
  void add_parameters(llvm::DWARFDie function, PartEntries& parts);
  void add_arguments(llvm::DWARFDie instance, PartEntries& parts);
  std::vector<VirtualFunction> inherited_functions(llvm::DWARFDie record);

  /// The definitions of records and enumerations, by their names without a scope.
  llvm::DenseMap<llvm::StringRef, Namesakes> definitions_;
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry*, llvm::DWARFDie> representatives_;
  /// For a record or enumeration without a tag, that of its first typedef.
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry*, llvm::StringRef> given_names_;
  std::unordered_map<TypeId, std::vector<VirtualFunction>> tables_;
  llvm::DenseMap<TypeId, Passing> passings_;
  llvm::SetVector<TypeId> records_;
};

}  // namespace abiparity
