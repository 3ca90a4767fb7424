#include "read/debug/dwarf.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFTypeUnit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "input/paths.hpp"

namespace abiparity {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFContext;
using llvm::DWARFDie;
using llvm::DWARFUnit;
using llvm::StringRef;

WrittenIn language_of(DWARFUnit& unit) {
  const auto code = static_cast<llvm::dwarf::SourceLanguage>(
      toUnsigned(unit.getUnitDIE().find(DW_AT_language), DW_LANG_C));
  if (code == DW_LANG_Go) return WrittenIn::Go;
  if (code == DW_LANG_Rust) return WrittenIn::Rust;
  return isCPlusPlus(code) ? WrittenIn::Cxx : WrittenIn::C;
}

class DwarfReader {
 public:
  DwarfReader(const OpenObject& object, SourceNames& sources)
      : object_(object), file_{.sources = sources, .big_endian = !object.file->isLittleEndian()} {}

  Error read(llvm::function_ref<std::string(const DwarfUnits&)> use) {
    const std::unique_ptr<DWARFContext> context = context_of(object_);
    Expected<std::optional<OpenObject>> supplement = open_supplement(object_);
    if (!supplement) return supplement.takeError();
    const std::unique_ptr<DWARFContext> shared = *supplement ? context_of(**supplement) : nullptr;
    file_.supplement = shared.get();

    if (Error error = list_units(*context)) return error;
    for (DWARFUnit* unit : units_) {
      if (damage_.empty()) survey(*unit);
    }
    const bool is_cxx = damage_.empty() && llvm::any_of(units_, [](DWARFUnit* unit) {
                          return language_of(*unit) != WrittenIn::C;
                        });
    if (damage_.empty()) note(use({file_, units_, is_cxx ? WrittenIn::Cxx : WrittenIn::C}));
    if (!damage_.empty()) return fail("its DWARF is damaged: {0}", damage_);
    return Error::success();
  }

 private:
  void note(const std::string& damage) {
    if (damage_.empty()) damage_ = damage;
  }

  /// LLVM warns of a unit that it cannot read, and goes on without it. Here that is damage too.
  std::unique_ptr<DWARFContext> context_of(const OpenObject& object) {
    const auto handler = [this](Error error) { note(toString(std::move(error))); };
    return DWARFContext::create(*object.file, DWARFContext::ProcessDebugRelocations::Process,
                                nullptr, object.path + ".dwp", handler, handler);
  }

  Error list_units(DWARFContext& context) {
    llvm::SetVector<DWARFContext*> split_files;
    split_files.insert(&context);
    std::vector<DWARFUnit*> type_units;
    for (const auto& unit : context.normal_units()) {
      if (unit->isTypeUnit()) {
        type_units.push_back(unit.get());
        continue;
      }
      const StringRef split_name =
          toStringRef(unit->getUnitDIE().find({DW_AT_dwo_name, DW_AT_GNU_dwo_name}));
      const std::string beside = join_path(llvm::sys::path::parent_path(object_.path),
                                           llvm::sys::path::filename(split_name));
      const DWARFDie whole = unit->getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/true, beside);
      if (!whole)
        return fail("its DWARF is damaged: the unit at {0:x} is empty", unit->getOffset());
      if (!split_name.empty() && whole.getDwarfUnit() == unit.get()) {
        return fail("its debug information is in '{0}', which is missing or of another build",
                    split_name);
      }
      units_.push_back(whole.getDwarfUnit());
      split_files.insert(&whole.getDwarfUnit()->getContext());
    }
    for (DWARFContext* file : split_files) {
      for (const auto& unit : file->dwo_units()) {
        if (unit->isTypeUnit()) {
          type_units.push_back(unit.get());
        } else if (file == &context) {
          units_.push_back(unit.get());
        }
      }
    }
    llvm::append_range(units_, type_units);
    if (units_.empty()) note("it holds no unit");
    return Error::success();
  }

  /// Reads the unit's entries, and notes what other units need to know of it.
  void survey(DWARFUnit& unit) {
    if (Error error = unit.tryExtractDIEsIfNeeded(/*CUDieOnly=*/false)) {
      return note(toString(std::move(error)));
    }
    const DWARFDie top = unit.getUnitDIE();
    if (!top || !isUnitType(top.getTag()) || !ends_where_stated(unit)) {
      return note(text("the unit at {0:x} cannot be read to its end", unit.getOffset()));
    }
    if (const auto* typed = llvm::dyn_cast<llvm::DWARFTypeUnit>(&unit)) {
      file_.type_units[typed->getTypeHash()] =
          unit.getDIEForOffset(unit.getOffset() + typed->getTypeOffset());
    }
    const WrittenIn language = language_of(unit);
    DwarfTable table(file_, language);
    if (language == WrittenIn::Go) note_go_package(top, table);
    if (language == WrittenIn::Rust) note_rust_crate(top, table);
  }

  /// A zeroed stretch reads as the end of the unit's entries, and would hide all that follow.
  static bool ends_where_stated(DWARFUnit& unit) {
    const DWARFDie last = unit.getDIEAtIndex(unit.getNumDIEs() - 1);
    if (!last.isNULL()) return !unit.getUnitDIE().hasChildren();
    const StringRef rest =
        unit.getDebugInfoExtractor().getData().slice(last.getOffset(), unit.getNextUnitOffset());
    return rest.size() <= 8 && rest.find_first_not_of('\0') == StringRef::npos;
  }

  /// A unit of Go is a package. Its functions say where its sources are.
  void note_go_package(DWARFDie top, DwarfTable& table) {
    const StringRef package = table.string_of(top, DW_AT_name);
    for (const DWARFDie function : top.children()) {
      const StringRef name = table.string_of(function, DW_AT_name);
      if (package_in(name, WrittenIn::Go) != package) continue;
      const std::string path = table.declaring_file(function);
      if (path.ends_with(".go")) return file_.sources.add_package(package, path);
    }
  }

  /// A unit of Rust is named "src/lib.rs/@/CRATE.HASH", after its crate's first file.
  void note_rust_crate(DWARFDie top, DwarfTable& table) {
    const auto [root, piece] = table.string_of(top, DW_AT_name).split("/@/");
    const std::string path = llvm::sys::path::is_absolute(root)
                                 ? root.str()
                                 : join_path(table.string_of(top, DW_AT_comp_dir), root);
    if (piece.contains('.')) file_.sources.add_package(piece.split('.').first, path);
    // Incremental builds, which are Cargo's default, name the piece by its hash alone. The first
    // unit is the program's, from which crates without code are sought.
    if (!path.starts_with("/rustc/")) file_.sources.add_package("main", path);
  }

  const OpenObject& object_;
  DwarfFile file_;
  /// Compile units first, since type units take their build folder from them.
  std::vector<DWARFUnit*> units_;
  std::string damage_;
};

}  // namespace

bool has_dwarf(const OpenObject& object) {
  return !object.section(".debug_info").empty() || !object.section(".debug_info.dwo").empty();
}

Error use_dwarf(const OpenObject& object, SourceNames& sources,
                llvm::function_ref<std::string(const DwarfUnits&)> use) {
  return DwarfReader(object, sources).read(use);
}

Error read_dwarf(const OpenObject& object, SourceNames& sources, UnitBuilder& builder) {
  return use_dwarf(object, sources, [&](const DwarfUnits& dwarf) -> std::string {
    llvm::DenseSet<DWARFUnit*> seen;
    for (DWARFUnit* unit : dwarf.units) {
      // A partial unit names no language, so it is read with the first unit that imports it.
      if (unit->getUnitDIE().getTag() == DW_TAG_partial_unit) continue;
      DwarfTable table(dwarf.file, language_of(*unit));
      DWARFUnit* skeleton = unit->getLinkedUnit() ? unit->getLinkedUnit() : unit;
      if (!unit->isTypeUnit())
        sources.set_build_folder(table.string_of(skeleton->getUnitDIE(), DW_AT_comp_dir));
      builder.add(table, table.roots_of(*unit, seen));
      if (!table.damage().empty()) return table.damage();
    }
    return "";
  });
}

}  // namespace abiparity
