#include "read/debug/linked_table.hpp"

#include <llvm/Support/LEB128.h>

namespace abiparity {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::StringRef;

/// Sound files stay far below these.
constexpr unsigned longest_chain = 64;
constexpr std::uint64_t most_virtual_functions = 1 << 16;

bool is_tagged_type(DWARFDie die) {
  return is_record_tag(die.getTag()) || die.getTag() == DW_TAG_enumeration_type;
}

bool is_virtual(DWARFDie die) { return has_flag(die, DW_AT_virtuality); }

std::optional<std::uint64_t> place_in_table(DWARFDie function) {
  const auto program = toBlock(function.find(DW_AT_vtable_elem_location));
  if (!program || program->size() < 2 || program->front() != DW_OP_constu) return std::nullopt;
  return llvm::decodeULEB128(program->data() + 1, nullptr, program->end());
}

}  // namespace

void LinkedTable::note(DWARFDie die) {
  if (die.getTag() == DW_TAG_typedef) return note_typedef(die);
  if (!is_tagged_type(die) || has_flag(die, DW_AT_declaration) || die.find(DW_AT_signature)) return;
  const StringRef name = string_of(origins_of(die).back(), DW_AT_name);
  if (!name.empty()) definitions_[name].unsorted.push_back(die);
}

void LinkedTable::note_typedef(DWARFDie alias) {
  DWARFDie target = referenced(alias, DW_AT_type);
  if (target && target.getTag() == DW_TAG_pointer_type) target = referenced(target, DW_AT_type);
  if (!target || !is_tagged_type(target) ||
      target.find({DW_AT_name, DW_AT_specification, DW_AT_signature})) {
    return;
  }
  const StringRef name = string_of(alias, DW_AT_name);
  if (given_names_.try_emplace(target.getDebugInfoEntry(), name).second)
    definitions_[name].unsorted.push_back(target);
}

StringRef LinkedTable::own_name(DWARFDie die) {
  const StringRef name = string_of(die, DW_AT_name);
  return name.empty() ? given_names_.lookup(die.getDebugInfoEntry()) : name;
}

DWARFDie LinkedTable::representative(DWARFDie die) {
  if (!is_tagged_type(die)) return die;
  const auto [known, is_new] = representatives_.try_emplace(die.getDebugInfoEntry(), die);
  if (!is_new) return known->second;
  const auto found = definitions_.find(own_name(die));
  if (found == definitions_.end()) return die;

  const auto is_repeat_of = [](DWARFDie one) {
    return [one](DWARFDie other) {
      return number_of(one, DW_AT_decl_line) == number_of(other, DW_AT_decl_line) &&
             number_of(one, DW_AT_byte_size) == number_of(other, DW_AT_byte_size);
    };
  };
  Namesakes& namesakes = found->second;
  for (const DWARFDie definition : std::exchange(namesakes.unsorted, {})) {
    auto& distinct = namesakes.distinct[qualified_name(definition)];
    if (llvm::none_of(distinct, is_repeat_of(definition))) distinct.push_back(definition);
  }
  const auto& distinct = namesakes.distinct[qualified_name(die)];
  const auto* same = has_flag(die, DW_AT_declaration) ? distinct.begin()
                                                      : llvm::find_if(distinct, is_repeat_of(die));
  return known->second = same == distinct.end() ? die : *same;
}

llvm::SmallVector<DWARFDie, 3> LinkedTable::origins_of(DWARFDie die) {
  llvm::SmallVector<DWARFDie, 3> origins;
  while (die && origins.size() < longest_chain) {
    origins.push_back(die);
    const DWARFDie abstract = referenced(die, DW_AT_abstract_origin);
    die = abstract ? abstract : referenced(die, DW_AT_specification);
  }
  return origins;
}

TypeId LinkedTable::type_of(DWARFDie die) {
  if (die.getTag() == DW_TAG_subprogram) return id_of(die);
  for (const DWARFDie origin : origins_of(die)) {
    if (const DWARFDie type = referenced(origin, DW_AT_type)) return id_of(type);
  }
  return void_type;
}

TypeEntry LinkedTable::entry(TypeId id) {
  const DWARFDie die = die_of(id);
  if (die.getTag() == DW_TAG_subprogram || die.getTag() == DW_TAG_subroutine_type)
    return {.is_function = true};
  TypeEntry entry = DwarfTable::entry(id);
  entry.is_untagged = given_names_.contains(die.getDebugInfoEntry());
  entry.is_reference =
      die.getTag() == DW_TAG_reference_type || die.getTag() == DW_TAG_rvalue_reference_type;
  if (is_record_tag(die.getTag()) && entry.size) {
    if (records_.insert(id)) passings_[id] = passing_of(die);
    entry.passing = passings_.lookup(id);
  }
  return entry;
}

DWARFDie LinkedTable::without_aliases(DWARFDie type) {
  for (unsigned step = 0; type && step < longest_chain; ++step) {
    if (!llvm::is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type},
                            type.getTag()))
      break;
    type = referenced(type, DW_AT_type);
  }
  return type;
}

bool LinkedTable::copies_or_moves(DWARFDie constructor, DWARFDie record) {
  if (string_of(constructor, DW_AT_name) != own_name(record).split('<').first) return false;
  PartEntries parts;
  add_parameters(constructor, parts);
  if (parts.types.size() != 2 || parts.types[1] == void_type) return false;
  const DWARFDie source = without_aliases(die_of(parts.types[1]));
  return source &&
         llvm::is_contained({DW_TAG_reference_type, DW_TAG_rvalue_reference_type},
                            source.getTag()) &&
         id_of(without_aliases(referenced(source, DW_AT_type))) == id_of(record);
}

/// Clang states it. For GCC this applies the C++ ABI's rule, and leaves the members to the caller.
Passing LinkedTable::passing_of(DWARFDie record) {
  if (const auto stated = number_of(record, DW_AT_calling_convention))
    return stated == DW_CC_pass_by_reference ? Passing::Address : Passing::Copy;
  unsigned copiers = 0;
  unsigned deleted = 0;
  for (const DWARFDie child : record.children()) {
    if (is_virtual(child)) return Passing::Address;
    if (child.getTag() != DW_TAG_subprogram || has_flag(child, DW_AT_artificial)) continue;
    const bool is_copier = copies_or_moves(child, record);
    if (!is_copier && !string_of(child, DW_AT_name).starts_with("~")) continue;
    const bool is_deleted = has_flag(child, DW_AT_deleted);
    if (!is_deleted && number_of(child, DW_AT_defaulted) != DW_DEFAULTED_in_class)
      return Passing::Address;
    copiers += is_copier;
    deleted += is_copier && is_deleted;
  }
  return copiers > 0 && deleted == copiers ? Passing::Address : Passing::Unknown;
}

void LinkedTable::add_parameters(DWARFDie function, PartEntries& parts) {
  bool is_first = function.getTag() != DW_TAG_GNU_formal_parameter_pack;
  for (const DWARFDie child : function.children()) {
    if (child.getTag() == DW_TAG_GNU_formal_parameter_pack) add_parameters(child, parts);
    if (child.getTag() == DW_TAG_unspecified_parameters) parts.is_variadic = true;
    if (child.getTag() != DW_TAG_formal_parameter) continue;
    // GCC gives constructors and destructors further parameters of its own.
    const bool is_artificial = has_flag(child, DW_AT_artificial);
    parts.has_this |= is_artificial && is_first;
    if (!is_artificial || is_first) parts.types.push_back(type_of(child));
    is_first = false;
  }
}

void LinkedTable::add_arguments(DWARFDie instance, PartEntries& parts) {
  for (const DWARFDie child : instance.children()) {
    if (child.getTag() == DW_TAG_GNU_template_parameter_pack) add_arguments(child, parts);
    if (child.getTag() == DW_TAG_template_type_parameter) parts.types.push_back(type_of(child));
  }
}

PartEntries LinkedTable::parts(TypeId id) {
  PartEntries parts;
  const DWARFDie die = die_of(id);
  if (is_record_tag(die.getTag())) {
    add_arguments(die, parts);
    return parts;
  }
  const auto origins = origins_of(die);
  parts.types.push_back(void_type);
  for (const DWARFDie origin : llvm::reverse(origins)) {
    // The definition knows what `auto` stands for.
    if (const DWARFDie result = referenced(origin, DW_AT_type)) parts.types[0] = id_of(result);
    const std::uint64_t convention = number_of(origin, DW_AT_calling_convention).value_or(0);
    // Clang marks a function whose unused parameters it dropped as not to be called.
    if (convention > DW_CC_nocall) parts.convention = ConventionString(convention);
  }
  add_parameters(origins.back(), parts);
  // `int f()` in C looks as if it took `...`.
  if (parts.types.size() == 1 && !has_flag(die, DW_AT_prototyped)) parts.is_variadic = false;
  return parts;
}

/// Those of the first base that has any, with which the class shares its table.
std::vector<LinkedTable::VirtualFunction> LinkedTable::inherited_functions(DWARFDie record) {
  for (const DWARFDie child : record.children()) {
    if (child.getTag() != DW_TAG_inheritance || is_virtual(child)) continue;
    const TypeId base = id_of(without_aliases(referenced(child, DW_AT_type)));
    if (base == void_type) continue;
    if (has_flag(die_of(base), DW_AT_declaration)) {
      if (number_of(child, DW_AT_data_member_location) == 0) return {VirtualFunction{}};
    } else if (!virtual_functions(base).empty()) {
      return virtual_functions(base);
    }
  }
  return {};
}

const std::vector<LinkedTable::VirtualFunction>& LinkedTable::virtual_functions(TypeId record) {
  const auto [known, is_new] = tables_.try_emplace(record);
  std::vector<VirtualFunction>& result = known->second;
  if (!is_new) return result;
  const DWARFDie die = die_of(record);
  std::vector<VirtualFunction> table = inherited_functions(die);
  const bool has_unknown_base = !table.empty() && table.front().name.empty();
  TypeId destructor = void_type;
  for (const DWARFDie child : die.children()) {
    if (child.getTag() != DW_TAG_subprogram || !is_virtual(child)) continue;
    const StringRef name = string_of(child, DW_AT_name);
    const auto place = place_in_table(child);
    if (name.starts_with("~")) {
      if (!has_flag(child, DW_AT_artificial)) destructor = id_of(child);
    } else if (place && *place < most_virtual_functions) {
      table.resize(std::max<std::size_t>(table.size(), *place + 1));
      table[*place] = {name, id_of(child)};
    }
  }
  // No compiler says where a destructor's two places are: they are the two that are left.
  const auto is_destructor = [](const VirtualFunction& it) { return it.name == "~"; };
  if (destructor != void_type && !has_unknown_base && llvm::none_of(table, is_destructor)) {
    const std::size_t gap = std::ranges::find(table, "", &VirtualFunction::name) - table.begin();
    table.resize(std::max(table.size(), gap + 2));
    table[gap] = table[gap + 1] = {"~", destructor};
  }
  return result = std::move(table);
}

}  // namespace abiparity
