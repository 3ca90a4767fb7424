#include "read/debug/library_reader.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "read/debug/dwarf.hpp"
#include "read/debug/elf_exports.hpp"
#include "read/debug/linked_table.hpp"

namespace abiparity {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::StringRef;

/// Finds the entry that describes each export.
class ExportFinder {
 public:
  ExportFinder(llvm::ArrayRef<ElfExport> exports, LinkedTable& table)
      : exports_(exports), table_(table), best_(exports.size()) {
    for (const auto& [index, entry] : llvm::enumerate(exports)) {
      by_name_[entry.symbol.link_name].push_back(index);
      if (entry.address) by_address_[*entry.address].push_back(index);
    }
  }

  void note(DWARFDie die) {
    const bool is_function = die.getTag() == DW_TAG_subprogram;
    if (!is_function && die.getTag() != DW_TAG_variable) return;
    for (const std::uint64_t address : addresses_of(die)) {
      if (const auto found = by_address_.find(address); found != by_address_.end())
        offer(found->second, die, Evidence::Address);
    }
    const auto found = by_name_.find(linked_name_of(die));
    if (found == by_name_.end()) return;
    // The versions of one name are several functions, and only their addresses tell which.
    const Symbol& first = exports_[found->second.front()].symbol;
    if (found->second.size() > 1 || first.exported->is_superseded) {
      for (const std::size_t index : found->second) {
        if (!exports_[index].symbol.exported->is_superseded)
          offer(index, die, Evidence::Declaration);
      }
    } else {
      offer(found->second, die,
            has_flag(die, DW_AT_declaration) ? Evidence::Declaration : Evidence::Definition);
    }
  }

  /// Null if there is none.
  DWARFDie description_of(std::size_t index) const { return best_[index].second; }

 private:
  enum class Evidence : std::uint8_t { None, Declaration, Address, Definition };

  void offer(llvm::ArrayRef<std::size_t> indices, DWARFDie die, Evidence evidence) {
    for (const std::size_t index : indices) {
      const bool is_function = exports_[index].symbol.kind == Symbol::Kind::Function;
      if (evidence > best_[index].first && is_function == (die.getTag() == DW_TAG_subprogram))
        best_[index] = {evidence, die};
    }
  }

  static llvm::SmallVector<std::uint64_t, 2> addresses_of(DWARFDie die) {
    llvm::SmallVector<std::uint64_t, 2> addresses;
    if (const auto start = toAddress(die.find(DW_AT_low_pc))) {
      // Thumb code may have the lowest bit set here, and never has in its symbol's address.
      addresses = {*start, *start & ~std::uint64_t{1}};
    } else if (die.find(DW_AT_ranges)) {
      for (const auto& range : llvm::expectedToStdOptional(die.getAddressRanges())
                                   .value_or(llvm::DWARFAddressRangesVector()))
        addresses.push_back(range.LowPC);
    } else if (const auto program = toBlock(die.find(DW_AT_location));
               program && !program->empty() && program->front() == DW_OP_addr) {
      const llvm::DWARFUnit& unit = *die.getDwarfUnit();
      std::uint64_t at = 1;
      addresses.push_back(
          llvm::DataExtractor(*program, unit.isLittleEndian(), unit.getAddressByteSize())
              .getAddress(&at));
    }
    return addresses;
  }

  /// Empty for what no other file can name, and for GCC's typeless declarations of built-ins.
  StringRef linked_name_of(DWARFDie die) {
    StringRef name;
    bool is_external = false;
    for (const DWARFDie origin : table_.origins_of(die)) {
      const StringRef own = table_.string_of(origin, DW_AT_name);
      if (own.starts_with("__builtin_")) return "";
      for (const Attribute attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
        if (const StringRef linked = table_.string_of(origin, attribute); !linked.empty())
          return linked;
      }
      if (name.empty()) name = own;
      is_external |= has_flag(origin, DW_AT_external);
    }
    return is_external ? name : "";
  }

  const llvm::ArrayRef<ElfExport> exports_;
  LinkedTable& table_;
  llvm::DenseMap<StringRef, llvm::SmallVector<std::size_t, 1>> by_name_;
  std::unordered_map<std::uint64_t, llvm::SmallVector<std::size_t, 1>> by_address_;
  std::vector<std::pair<Evidence, DWARFDie>> best_;
};

/// Assembly and -g1 name functions without their types, as if all were `void f(void)`.
bool describes_types(llvm::DWARFUnit& unit, LinkedTable& table) {
  const DWARFDie top = unit.getUnitDIE();
  if (number_of(top, DW_AT_language) == DW_LANG_Mips_Assembler) return false;
  const StringRef producer = table.string_of(top, DW_AT_producer);
  if (producer.starts_with("GNU") && producer.contains(" -g"))
    return llvm::none_of(llvm::split(producer, ' '),
                         [](StringRef it) { return it == "-g1" || it == "-ggdb1"; });
  return llvm::any_of(unit.dies(), [&](const llvm::DWARFDebugInfoEntry& entry) {
    return DWARFDie(&unit, &entry)
        .find({DW_AT_type, DW_AT_prototyped, DW_AT_import, DW_AT_abstract_origin, DW_AT_frame_base})
        .has_value();
  });
}

std::string slot_name(StringRef name, const Type& function) {
  if (name == "~" || function.parts.size() < 2) return name.str();
  std::vector<StringRef> parameters;
  for (const TypePtr& part : llvm::drop_begin(function.parts, 2))
    parameters.emplace_back(part->canonical);
  const Type& self = *function.parts[1];
  const bool is_const = !self.parts.empty() && self.parts.front()->is_const;
  return text("{0}({1}){2}", name, llvm::join(parameters, ", "), is_const ? " const" : "");
}

void add_virtual_tables(LinkedTable& table, UnitBuilder::Describe describe, Unit& unit) {
  // Describing a function can add to the list.
  for (std::size_t next = 0; next < table.records().size(); ++next) {
    const TypeId record = table.records()[next];
    const auto& functions = table.virtual_functions(record);
    if (functions.empty()) continue;
    Symbol symbol{.name = table.entry(record).name,
                  .kind = Symbol::Kind::VirtualTable,
                  .location = table.location(record)};
    for (const auto& [name, id] : functions) {
      Type type = describe(id);
      symbol.definition += (name.empty() ? unknown_slot : slot_name(name, type)) + "; ";
      // `this` follows whichever class overrides it last.
      if (type.parts.size() > 1) type.parts.erase(type.parts.begin() + 1);
      symbol.type.parts.push_back(std::make_shared<const Type>(std::move(type)));
    }
    unit.symbols.push_back(std::move(symbol));
  }
}

/// The function that a resolver returns, if it says more than `void *`.
Type chosen_by(const Type& resolver) {
  if (resolver.parts.empty() || resolver.parts.front()->signature.empty()) return {};
  return *resolver.parts.front()->parts.front();
}

/// The unit's symbols are the exports, in order.
void describe_exports(const DwarfUnits& dwarf, llvm::ArrayRef<ElfExport> exports, const Abi& abi,
                      LinkedTable& table, Unit& unit) {
  ExportFinder finder(exports, table);
  llvm::DenseSet<llvm::DWARFUnit*> seen;
  for (llvm::DWARFUnit* source : dwarf.units) {
    if (!source->isTypeUnit() && !describes_types(*source, table)) continue;
    table.for_each_entry(*source, seen, [&](DWARFDie die) {
      table.note(die);
      finder.note(die);
    });
  }
  UnitBuilder builder(abi);
  builder.add_reached(table, [&](UnitBuilder::Describe describe) {
    for (std::size_t index = 0; index < exports.size(); ++index) {
      const DWARFDie die = finder.description_of(index);
      if (!die) continue;
      Symbol& symbol = unit.symbols[index];
      symbol.type = describe(table.type_of(die));
      if (exports[index].is_indirect && !has_flag(die, DW_AT_declaration))
        symbol.type = chosen_by(symbol.type);
      const auto origins = table.origins_of(die);
      for (const DWARFDie origin : llvm::reverse(origins)) {
        if (Location place = table.location_of(origin); place.source)
          symbol.location = std::move(place);
      }
    }
    add_virtual_tables(table, describe, unit);
  });
  for (Unit& file : builder.take_units()) {
    llvm::append_range(unit.reached, file.records);
    llvm::append_range(unit.enumerations, file.enumerations);
    llvm::append_range(unit.constants, file.constants);
  }
}

Error add_types(const OpenObject& object, llvm::ArrayRef<ElfExport> exports, const Abi& abi,
                SourceNames& sources, Unit& unit) {
  std::optional<OpenObject> separate;
  if (!has_dwarf(object)) {
    if (Error error = open_separate_debug_file(object).moveInto(separate)) return error;
    if (!separate || !has_dwarf(*separate))
      return fail("it has no DWARF; compile with -g, or name its headers");
  }
  return use_dwarf(separate ? *separate : object, sources, [&](const DwarfUnits& dwarf) {
    LinkedTable table(dwarf.file, dwarf.language);
    sources.set_build_folder(table.string_of(dwarf.units.front()->getUnitDIE(), DW_AT_comp_dir));
    describe_exports(dwarf, exports, abi, table, unit);
    return table.damage();
  });
}

/// GCC describes a class that has a virtual table only where it emits that table.
bool is_member_of_undescribed(const Symbol& symbol, const llvm::StringSet<>& described) {
  const std::vector<TypePtr>& parts = symbol.type.parts;
  return symbol.exported && !symbol.exported->is_weak && parts.size() > 1 &&
         parts[1]->spelling == "this" && !parts[1]->parts.empty() &&
         !described.contains(parts[1]->parts.front()->canonical);
}

std::string list_untyped(const Unit& unit) {
  constexpr std::size_t most_named = 3;
  llvm::StringSet<> described;
  for (const RecordPtr& record : unit.reached) described.insert(record->name);
  llvm::SetVector<StringRef> names;
  for (const Symbol& symbol : unit.symbols) {
    if (lacks_type(symbol)) names.insert(symbol.name);
    if (is_member_of_undescribed(symbol, described))
      names.insert(symbol.type.parts[1]->parts.front()->canonical);
  }
  if (names.empty()) return "";
  return text("its DWARF does not describe {0}{1}; name its headers",
              llvm::join(names.getArrayRef().take_front(most_named), ", "),
              names.size() > most_named ? text(" and {0} more", names.size() - most_named) : "");
}

}  // namespace

bool lacks_type(const Symbol& symbol) {
  const StringRef name = symbol.link_name;
  if (!symbol.exported || !symbol.type.spelling.empty()) return false;
  // An inline function's static variable is weak, and often no unit keeps its description.
  const bool is_inline_data =
      name.starts_with("_Z") && symbol.exported->is_weak && symbol.kind == Symbol::Kind::Variable;
  return !is_inline_data && !name.starts_with("_ZT") && !name.starts_with("_ZG");
}

void read_library(const OpenObject& object, const Abi& abi, DebugTypes& types) {
  auto exports = exports_of(object);
  if (!exports) {
    types.unchecked.push_back(
        {object.path, abi.name, "its symbols are damaged: " + toString(exports.takeError())});
    return;
  }
  const auto file =
      std::make_shared<const SourceFile>(llvm::sys::path::filename(object.path).str(), object.path);
  const auto without_types = [&] {
    Unit unit{.header = file->name};
    for (const ElfExport& entry : *exports)
      unit.symbols.emplace_back(entry.symbol).location = {.source = file};
    return unit;
  };
  SourceNames sources(file);
  Unit unit = without_types();
  std::string gap;
  if (Error error = add_types(object, *exports, abi, sources, unit)) {
    // What was made from damaged bytes may be wrong anywhere.
    unit = without_types();
    gap = "only its symbols were read, not their types: " + toString(std::move(error));
  } else {
    gap = list_untyped(unit);
  }
  if (!gap.empty()) types.unchecked.push_back({object.path, abi.name, gap, /*is_partial=*/true});
  types.library = {soname_of(object), std::move(unit)};
}

}  // namespace abiparity
