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

bool is_record_tag(llvm::dwarf::Tag tag);
/// The bits of a constant of any form; a negative one in two's complement.
std::optional<std::uint64_t> number_of(llvm::DWARFDie die, llvm::dwarf::Attribute attribute);
bool has_flag(llvm::DWARFDie die, llvm::dwarf::Attribute attribute);

class DwarfTable : public TypeTable {
 public:
  DwarfTable(DwarfFile& file, WrittenIn language) : file_(file), language_(language) {}

  /// Visits the entries at any depth below `unit`, and in what it imports. `seen` holds the units
  /// that were walked before, which are left out.
  void for_each_entry(llvm::DWARFUnit& unit, llvm::DenseSet<llvm::DWARFUnit*>& seen,
                      llvm::function_ref<void(llvm::DWARFDie)> visit);
  /// The typedefs, records and enumerations among those.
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
  Location location_of(llvm::DWARFDie die);

 protected:
  TypeId id_of(llvm::DWARFDie die);
  llvm::DWARFDie die_of(TypeId id) const { return dies_[id]; }
  std::string qualified_name(llvm::DWARFDie die, unsigned depth = 0);

 private:
  /// The entry that stands for all that describe the same type.
  virtual llvm::DWARFDie representative(llvm::DWARFDie die) { return die; }
  virtual llvm::StringRef own_name(llvm::DWARFDie die) {
    return string_of(die, llvm::dwarf::DW_AT_name);
  }
  void describe_array(llvm::DWARFDie die, TypeEntry& entry);
  void describe_record(llvm::DWARFDie die, TypeEntry& entry);
  bool is_signed_enumeration(llvm::DWARFDie die);
  std::optional<std::uint64_t> bit_offset_of(llvm::DWARFDie member, std::uint64_t width);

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
