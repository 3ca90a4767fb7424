#include "read/debug/dwarf_table.hpp"

#include <llvm/Support/LEB128.h>

#include "support/error.hpp"

namespace abiparity {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::DWARFFormValue;
using llvm::StringRef;

constexpr unsigned deepest_scope = 256;

bool is_signed_encoding(std::uint64_t encoding) {
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

/// Go describes its strings, slices and interfaces as structs.
bool is_go_built_in(StringRef name) {
  return name == "string" || name.starts_with("[]") || name == "runtime.iface" ||
         name == "runtime.eface";
}

}  // namespace

bool is_record_tag(Tag tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

std::optional<std::uint64_t> number_of(DWARFDie die, Attribute attribute) {
  const std::optional<DWARFFormValue> value = die.find(attribute);
  if (!value || !value->isFormClass(DWARFFormValue::FC_Constant) ||
      value->getForm() == DW_FORM_data16) {
    return std::nullopt;
  }
  return value->getRawUValue();
}

bool has_flag(DWARFDie die, Attribute attribute) { return toUnsigned(die.find(attribute), 0) != 0; }

void DwarfTable::for_each_entry(llvm::DWARFUnit& unit, llvm::DenseSet<llvm::DWARFUnit*>& seen,
                                llvm::function_ref<void(DWARFDie)> visit) {
  for (std::vector<llvm::DWARFUnit*> pending{&unit}; !pending.empty();) {
    llvm::DWARFUnit* next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    for (const llvm::DWARFDebugInfoEntry& stored : next->dies()) {
      const DWARFDie die(next, &stored);
      if (die.getTag() != DW_TAG_imported_unit) {
        visit(die);
      } else if (const DWARFDie part = referenced(die, DW_AT_import)) {
        pending.push_back(part.getDwarfUnit());
      }
    }
  }
}

std::vector<TypeId> DwarfTable::roots_of(llvm::DWARFUnit& unit,
                                         llvm::DenseSet<llvm::DWARFUnit*>& seen) {
  std::vector<TypeId> roots;
  for_each_entry(unit, seen, [&](DWARFDie die) {
    const Tag tag = die.getTag();
    if (is_record_tag(tag) || tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef)
      roots.push_back(id_of(die));
  });
  return roots;
}

DWARFDie DwarfTable::referenced(DWARFDie die, Attribute attribute) {
  const std::optional<DWARFFormValue> value = die.find(attribute);
  if (!value) return {};
  DWARFDie target;
  if (const auto signature = value->getAsSignatureReference()) {
    const auto unit = file_.type_units.find(*signature);
    if (unit != file_.type_units.end()) target = unit->second;
  } else if (const auto offset = value->getAsSupplementaryReference()) {
    if (file_.supplement) target = file_.supplement->getDIEForOffset(*offset);
  } else {
    target = die.getAttributeValueAsReferencedDie(*value);
  }
  if (target && !target.isNULL()) return target;
  note_damage(text("the entry at {0:x} refers to one that is not there", die.getOffset()));
  return {};
}

StringRef DwarfTable::string_of(DWARFDie die, Attribute attribute) {
  const std::optional<DWARFFormValue> value = die.find(attribute);
  if (!value) return "";
  if (value->getForm() == DW_FORM_GNU_strp_alt || value->getForm() == DW_FORM_strp_sup) {
    const StringRef strings =
        file_.supplement ? file_.supplement->getDWARFObj().getStrSection() : "";
    if (value->getRawUValue() < strings.size()) {
      return strings.drop_front(value->getRawUValue()).split('\0').first;
    }
  } else if (const auto string = llvm::expectedToStdOptional(value->getAsCString())) {
    return *string;
  }
  note_damage(text("the entry at {0:x} has a name that is not there", die.getOffset()));
  return "";
}

TypeId DwarfTable::id_of(DWARFDie die) {
  // A stub stands for a type that has a unit of its own.
  if (die && die.find(DW_AT_signature)) die = referenced(die, DW_AT_signature);
  if (!die) return void_type;
  die = representative(die);
  const auto [entry, is_new] = ids_.try_emplace(die.getDebugInfoEntry(), dies_.size());
  if (is_new) dies_.push_back(die);
  return entry->second;
}

std::string DwarfTable::qualified_name(DWARFDie die, unsigned depth) {
  if (language_ == WrittenIn::C) return own_name(die).str();
  if (language_ == WrittenIn::Go) {
    // A type that is declared inside a function has a number after a middle dot.
    const StringRef name = string_of(die, DW_AT_name);
    StringRef plain = name.rtrim("0123456789");
    return (plain.consume_back("\xc2\xb7") ? plain : name).str();
  }
  if (depth > deepest_scope) {
    note_damage("scopes nest without end");
    return "";
  }
  if (const DWARFDie declaration = referenced(die, DW_AT_specification)) {
    return qualified_name(declaration, depth + 1);
  }
  if (const DWARFDie whole = referenced(die, DW_AT_signature); whole && !die.find(DW_AT_name)) {
    return qualified_name(whole, depth + 1);
  }
  const StringRef own = own_name(die);
  const bool is_namespace = die.getTag() == DW_TAG_namespace;
  if (own.empty() && !is_namespace) return "";
  const DWARFDie parent = die.getParent();
  const bool is_scope =
      parent && (parent.getTag() == DW_TAG_namespace || is_record_tag(parent.getTag()));
  std::string scope = is_scope ? qualified_name(parent, depth + 1) : "";
  if (own.empty() || (is_namespace && has_flag(die, DW_AT_export_symbols))) return scope;
  return scope.empty() ? own.str() : scope + "::" + own.str();
}

TypeEntry DwarfTable::entry(TypeId id) {
  using Kind = TypeEntry::Kind;
  if (id == void_type) return {};
  const DWARFDie die = dies_[id];
  TypeEntry entry{.name = qualified_name(die),
                  .size = number_of(die, DW_AT_byte_size),
                  .align = number_of(die, DW_AT_alignment).value_or(0),
                  .target = id_of(referenced(die, DW_AT_type)),
                  .language = language_};
  const auto qualifier = [&](const char* keyword) {
    entry.kind = Kind::Qualifier;
    entry.name = keyword;
  };
  switch (die.getTag()) {
    case DW_TAG_base_type: {
      const std::uint64_t encoding = number_of(die, DW_AT_encoding).value_or(0);
      entry.is_complex = encoding == DW_ATE_complex_float;
      const bool is_float =
          entry.is_complex || encoding == DW_ATE_float || encoding == DW_ATE_decimal_float;
      entry.kind = is_float ? Kind::Float : Kind::Integer;
      entry.is_signed = is_signed_encoding(encoding);
      break;
    }
    case DW_TAG_ptr_to_member_type:
      // One to a member function also holds an adjustment of `this`.
      if (entry.target && dies_[entry.target].getTag() == DW_TAG_subroutine_type) {
        entry.size = 2 * die.getDwarfUnit()->getAddressByteSize();
      }
      [[fallthrough]];
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_unspecified_type:
      entry.kind = Kind::Pointer;
      if (!entry.size) entry.size = die.getDwarfUnit()->getAddressByteSize();
      break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      describe_record(die, entry);
      break;
    case DW_TAG_enumeration_type:
      entry.kind = Kind::Enum;
      entry.is_signed = is_signed_enumeration(die);
      break;
    case DW_TAG_array_type:
      describe_array(die, entry);
      break;
    case DW_TAG_typedef:
    case DW_TAG_template_alias:
      entry.kind = Kind::Typedef;
      break;
    case DW_TAG_const_type:
      qualifier("const");
      break;
    case DW_TAG_volatile_type:
      qualifier("volatile");
      break;
    case DW_TAG_atomic_type:
      qualifier("_Atomic");
      break;
    case DW_TAG_restrict_type:
      qualifier("");
      break;
    case DW_TAG_subroutine_type:
      if (entry.name.empty()) entry.name = "function";
      break;
    default:
      note_damage(text("the entry at {0:x} is used as a type, but is none", die.getOffset()));
  }
  return entry;
}

void DwarfTable::describe_array(DWARFDie die, TypeEntry& entry) {
  entry.kind = TypeEntry::Kind::Array;
  const std::uint64_t all_ones =
      llvm::maxUIntN(die.getDwarfUnit()->getAddressByteSize() == 4 ? 32 : 64);
  for (const DWARFDie range : die.children()) {
    if (range.getTag() != DW_TAG_subrange_type) continue;
    const std::optional<std::uint64_t> last = number_of(range, DW_AT_upper_bound);
    const std::uint64_t count = number_of(range, DW_AT_count).value_or(last ? *last + 1 : 0);
    // Compilers write the bound of `[0]`, and the count of `[]`, as -1.
    entry.extents.push_back(last == all_ones || count == ~std::uint64_t{0} ? 0 : count);
  }
  if (entry.extents.empty()) entry.extents = {0};
}

void DwarfTable::describe_record(DWARFDie die, TypeEntry& entry) {
  if (has_flag(die, DW_AT_declaration)) entry.size.reset();
  const StringRef name = entry.name;
  if (language_ == WrittenIn::Go && is_go_built_in(name)) return;
  if (language_ == WrittenIn::Rust && llvm::any_of(die.children(), [](DWARFDie child) {
        return child.getTag() == DW_TAG_variant_part;
      })) {
    return;
  }
  if (language_ == WrittenIn::Go && name.starts_with("struct {")) entry.name.clear();
  entry.kind = die.getTag() == DW_TAG_union_type ? TypeEntry::Kind::Union : TypeEntry::Kind::Struct;
}

bool DwarfTable::is_signed_enumeration(DWARFDie die) {
  DWARFDie type = die;
  for (unsigned depth = 0; type && depth < deepest_scope; ++depth) {
    if (const auto encoding = number_of(type, DW_AT_encoding)) return is_signed_encoding(*encoding);
    type = referenced(type, DW_AT_type);
  }
  // DWARF 2 gives an enumeration no underlying type.
  return llvm::any_of(die.children(), [](DWARFDie enumerator) {
    const std::optional<DWARFFormValue> value = enumerator.find(DW_AT_const_value);
    return value && value->getForm() == DW_FORM_sdata && value->getAsSignedConstant() < 0;
  });
}

std::optional<std::uint64_t> DwarfTable::bit_offset_of(DWARFDie member, std::uint64_t width) {
  if (const auto bits = number_of(member, DW_AT_data_bit_offset)) return bits;
  std::uint64_t bytes = number_of(member, DW_AT_data_member_location).value_or(0);
  if (const auto program = toBlock(member.find(DW_AT_data_member_location))) {
    // DWARF 2 has a program that adds the offset. Only a virtual base needs a longer one.
    if (program->size() < 2 || program->front() != DW_OP_plus_uconst) return std::nullopt;
    bytes = llvm::decodeULEB128(program->data() + 1, nullptr, program->end());
  }
  // Before DWARF 4 a bit-field is counted from the most significant bit of the word it stands in.
  const std::optional<std::uint64_t> from_top = number_of(member, DW_AT_bit_offset);
  if (!from_top || file_.big_endian) return bytes * 8 + from_top.value_or(0);
  const std::optional<std::uint64_t> word_bytes = number_of(member, DW_AT_byte_size);
  if (!word_bytes) return std::nullopt;
  return (bytes + *word_bytes) * 8 - *from_top - width;
}

std::vector<MemberEntry> DwarfTable::members(TypeId record) {
  std::vector<MemberEntry> members;
  for (const DWARFDie die : dies_[record].children()) {
    const bool is_base = die.getTag() == DW_TAG_inheritance;
    const bool is_static = has_flag(die, DW_AT_external) || has_flag(die, DW_AT_declaration);
    if ((die.getTag() != DW_TAG_member && !is_base) || is_static) continue;
    const StringRef name = string_of(die, DW_AT_name);
    const std::uint64_t width = number_of(die, DW_AT_bit_size).value_or(0);
    members.push_back(
        {.name = name.starts_with("_vptr") && has_flag(die, DW_AT_artificial) ? "(vptr)" : name,
         .type = id_of(referenced(die, DW_AT_type)),
         .bit_offset = bit_offset_of(die, width),
         .bit_width = width,
         .align = number_of(die, DW_AT_alignment).value_or(0),
         .is_base = is_base,
         .location = location_of(die)});
    if (members.back().location.line == 0) members.back().location = location(record);
  }
  return members;
}

std::vector<EnumeratorEntry> DwarfTable::enumerators(TypeId enumeration) {
  const bool is_signed = is_signed_enumeration(dies_[enumeration]);
  std::vector<EnumeratorEntry> enumerators;
  for (const DWARFDie die : dies_[enumeration].children()) {
    const std::optional<std::uint64_t> bits = number_of(die, DW_AT_const_value);
    if (die.getTag() != DW_TAG_enumerator || !bits) continue;
    enumerators.push_back(
        {string_of(die, DW_AT_name), is_signed ? Value{static_cast<std::int64_t>(*bits)} : *bits});
  }
  return enumerators;
}

std::string DwarfTable::declaring_file(DWARFDie die) {
  const std::optional<std::uint64_t> number = number_of(die, DW_AT_decl_file);
  llvm::DWARFUnit* unit = die.getDwarfUnit();
  // A split unit's files are listed with its skeleton.
  if (unit->getLinkedUnit()) unit = unit->getLinkedUnit();
  const llvm::DWARFDebugLine::LineTable* lines =
      number ? unit->getContext().getLineTableForUnit(unit) : nullptr;
  std::string path;
  if (lines) {
    lines->getFileNameByIndex(*number, string_of(unit->getUnitDIE(), DW_AT_comp_dir),
                              llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
  }
  return path;
}

Location DwarfTable::location_of(DWARFDie die) {
  const std::optional<std::uint64_t> number = number_of(die, DW_AT_decl_file);
  if (!number) return {};
  const auto [known, is_new] = files_.try_emplace({die.getDwarfUnit(), *number});
  if (is_new) {
    if (const std::string path = declaring_file(die); !path.empty()) {
      known->second = file_.sources.file_at(path);
    }
  }
  if (!known->second) return {};
  return {.source = known->second,
          .line = static_cast<std::uint32_t>(number_of(die, DW_AT_decl_line).value_or(0)),
          .column = static_cast<std::uint32_t>(number_of(die, DW_AT_decl_column).value_or(0))};
}

Location DwarfTable::location(TypeId id) {
  Location location = location_of(dies_[id]);
  if (!location.source)
    location.source = file_.sources.package_of(qualified_name(dies_[id]), language_);
  return location;
}

}  // namespace abiparity
