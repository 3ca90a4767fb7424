// The types of one DWARF unit, and those that they refer to in other units and files. It hides
// where DWARF's versions, and the compilers of C, C++, Go and Rust, say one thing in different
// ways.

#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include "read/debug/source_names.hpp"
#include "read/debug/type_table.hpp"

namespace abiparity {

/// What the units of one file share.
struct DwarfFile {
  /// The file into which dwz moved what several programs have in common, or null.
  llvm::DWARFContext* supplement = nullptr;
  /// By signature.
  std::unordered_map<std::uint64_t, llvm::DWARFDie> type_units;
  SourceNames& sources;
  bool big_endian = false;
};

class DwarfTable : public TypeTable {
 public:
  DwarfTable(DwarfFile& file, WrittenIn language) : file_(file), language_(language) {}

  /// The typedefs, records and enumerations at any depth below `unit`, and in what it imports.
  /// `seen` holds the units that were walked before, which are left out.
  std::vector<TypeId> roots_of(llvm::DWARFUnit& unit, llvm::DenseSet<llvm::DWARFUnit*>& seen);

  TypeEntry entry(TypeId id) override;
  Location location(TypeId id) override;
  std::vector<MemberEntry> members(TypeId record) override;
  std::vector<EnumeratorEntry> enumerators(TypeId enumeration) override;

  /// Null where the entry has no such attribute.
  llvm::DWARFDie referenced(llvm::DWARFDie die, llvm::dwarf::Attribute attribute);
  llvm::StringRef string_of(llvm::DWARFDie die, llvm::dwarf::Attribute attribute);
  /// Absolute where the unit says in which folder it was compiled; empty if it names no file.
  std::string declaring_file(llvm::DWARFDie die);

 private:
  TypeId id_of(llvm::DWARFDie die);
  std::string qualified_name(llvm::DWARFDie die, unsigned depth = 0);
  void describe_array(llvm::DWARFDie die, TypeEntry& entry);
  void describe_record(llvm::DWARFDie die, TypeEntry& entry);
  bool is_signed_enumeration(llvm::DWARFDie die);
  std::optional<std::uint64_t> bit_offset_of(llvm::DWARFDie member, std::uint64_t width);
  Location location_of(llvm::DWARFDie die);

  DwarfFile& file_;
  WrittenIn language_;
  /// By TypeId.
  std::vector<llvm::DWARFDie> dies_{llvm::DWARFDie()};
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry*, TypeId> ids_;
  /// By unit and file number.
  llvm::DenseMap<std::pair<llvm::DWARFUnit*, std::uint64_t>, std::shared_ptr<const SourceFile>>
      files_;
};

}  // namespace abiparity
