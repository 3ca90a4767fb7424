#include "gcc/gcc_layouts.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>
#include <llvm/Object/ObjectFile.h>

#include <set>

namespace abiparity::test {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;

DWARFDie type_of(DWARFDie die) { return die.getAttributeValueAsReferencedDie(DW_AT_type); }

DWARFDie strip(DWARFDie type, std::initializer_list<Tag> wrappers) {
  while (type && llvm::is_contained(wrappers, type.getTag())) type = type_of(type);
  return type;
}

bool is_record(DWARFDie type) {
  return type && (type.getTag() == DW_TAG_structure_type || type.getTag() == DW_TAG_union_type) &&
         !type.find(DW_AT_declaration);
}

/// In bytes.
std::uint64_t size_of(DWARFDie type) {
  type = strip(type, {DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_atomic_type, DW_TAG_typedef});
  if (type.getTag() != DW_TAG_array_type)
    return type.getTypeSize(type.getDwarfUnit()->getAddressByteSize()).value_or(0);
  std::uint64_t size = size_of(type_of(type));
  for (const DWARFDie extent : type.children()) {
    const auto last = toUnsigned(extent.find(DW_AT_upper_bound));
    size *= toUnsigned(extent.find(DW_AT_count), last ? *last + 1 : 0);
  }
  return size;
}

void add_members(DWARFDie record, std::uint64_t start, const std::string& prefix, Layout& layout) {
  for (const DWARFDie member : record.children()) {
    if (member.getTag() != DW_TAG_member) continue;
    std::uint64_t offset = start + toUnsigned(member.find(DW_AT_data_bit_offset), 0) +
                           8 * toUnsigned(member.find(DW_AT_data_member_location), 0);
    // DWARF's older form, which counts from the top of a word.
    if (const auto from_top = member.find(DW_AT_bit_offset);
        from_top && member.getDwarfUnit()->isLittleEndian()) {
      offset += 8 * toUnsigned(member.find(DW_AT_byte_size), 0) - from_top->getRawUValue() -
                toUnsigned(member.find(DW_AT_bit_size), 0);
    }
    const std::string name = member.getShortName() ? member.getShortName() : "";
    const DWARFDie inner =
        strip(type_of(member), {DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_array_type});
    if (is_record(inner) && !inner.getShortName()) {
      add_members(inner, offset, name.empty() ? prefix : prefix + name + ".", layout);
      continue;
    }
    layout.members[prefix + name] = {
        offset, toUnsigned(member.find(DW_AT_bit_size), 8 * size_of(type_of(member)))};
  }
}

}  // namespace

std::map<std::string, DeclaredLayout> read_layouts(const std::string& path) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(path));
  const auto dwarf = llvm::DWARFContext::create(*file.getBinary());
  std::map<std::string, DeclaredLayout> layouts;
  std::set<std::uint64_t> named;
  for (const auto& unit : dwarf->compile_units()) {
    for (const DWARFDie die : unit->getUnitDIE(false).children()) {
      if (!die.getShortName()) continue;
      std::string name = die.getShortName();
      DWARFDie record = die;
      if (is_record(die)) {
        name.insert(0, die.getTag() == DW_TAG_union_type ? "union " : "struct ");
      } else {
        record = strip(type_of(die), {DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_array_type,
                                      DW_TAG_pointer_type});
        // The first typedef names an untagged record.
        if (!is_record(record) || record.getShortName()) continue;
        if (!named.insert(record.getOffset()).second) continue;
      }
      DeclaredLayout& entry = layouts[name];
      entry.file =
          record.getDeclFile(llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
      entry.layout.size = toUnsigned(record.find(DW_AT_byte_size), 0);
      add_members(record, 0, "", entry.layout);
    }
  }
  return layouts;
}

}  // namespace abiparity::test
