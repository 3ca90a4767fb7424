#include "drift/private_types.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace abiparity {
namespace {

llvm::StringRef file_name_of(const Record& record) {
  return llvm::sys::path::filename(record.location.file());
}

bool is_the_systems(const Record& record) {
  return record.location.source && record.location.source->foreign;
}

CallReach::IsOpaque not_defined_in(const std::vector<Unit>& headers) {
  llvm::StringSet<> files;
  llvm::StringSet<> names;
  for (const Unit& unit : headers) {
    files.insert(llvm::sys::path::filename(unit.header));
    for (const RecordPtr& record : llvm::concat<const RecordPtr>(unit.records, unit.reached)) {
      files.insert(file_name_of(*record));
      // Compilers spell a template's arguments in different ways.
      names.insert(llvm::StringRef(without_tag(record->name)).split('<').first);
    }
  }
  return [files = std::move(files), names = std::move(names)](const Record& record) {
    const llvm::StringRef name = without_tag(record.name);
    return !is_the_systems(record) && !files.contains(file_name_of(record)) &&
           !names.contains(name.ends_with(">") ? name.split('<').first : name);
  };
}

CallReach::IsOpaque only_for_the_library(const Library& library, const NamedRecords& records) {
  const auto is_in_source = [](const Record& record) {
    return is_source_file(record.location.file());
  };
  CallReach reach(library.unit, records);
  llvm::StringSet<> classes;
  for (const Symbol& symbol : library.unit.symbols) {
    if (!symbol.exported) continue;
    reach.add_entry(symbol);
    classes.insert(scoped_name_of(symbol.name).scope);
  }
  const bool has_types_in_headers = llvm::any_of(reach.records(), [&](const RecordPtr& record) {
    return !is_in_source(*record) && !is_the_systems(*record) && record->location.line != 0;
  });
  if (has_types_in_headers) return is_in_source;
  // Programs may then have a copy of any definition. They need none if the library makes the
  // objects and they call no member function.
  llvm::StringSet<> handles;
  for (const RecordPtr& record : reach.records()) {
    if ((reach.uses_of(record->name) & use::kHanded) && !classes.contains(record->name) &&
        !(reach.uses_of(record->name) & (use::kByValue | use::kStored))) {
      handles.insert(record->name);
    }
  }
  return
      [=](const Record& record) { return is_in_source(record) && handles.contains(record.name); };
}

}  // namespace

CallReach::IsOpaque private_records_of(const Interface& interface, const NamedRecords& records) {
  const Library& library = *interface.library;
  const CallReach::IsOpaque is_private = library.has_headers
                                             ? not_defined_in(interface.units)
                                             : only_for_the_library(library, records);
  // No program can instantiate a template with a private record.
  return [is_private, &records](const Record& record) {
    if (is_private(record)) return true;
    for (llvm::StringRef rest = llvm::StringRef(record.name).split('<').second; !rest.empty();) {
      const auto [word, more] = llvm::getToken(rest, "<>, ");
      const llvm::ArrayRef<RecordPtr> argument = records.named(word);
      if (!argument.empty() && !more.starts_with("*") && is_private(*argument.front())) return true;
      rest = more;
    }
    return false;
  };
}

}  // namespace abiparity
