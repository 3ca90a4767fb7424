#include "kernel_audit/ir/linker.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "abi/resources.hpp"
#include "input/source_files.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "source_parser/source_parser.hpp"

namespace abiparity::audit {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// What the files that are kept between two audited ones may take.
constexpr std::size_t max_kept_bytes = std::size_t{250} << 20;
/// A member that more files of a module set is not a way to one handler.
constexpr std::size_t max_binding_files = 12;

std::size_t size_of(const code::File& file) {
  return file.nodes.capacity() * sizeof(code::Node) + file.fields.capacity() * sizeof(code::Field) +
         file.types.capacity() * sizeof(code::Type) +
         file.strings.capacity() * 2 * sizeof(std::string);
}

std::vector<std::string> stand_ins_for(StringRef name) {
  std::vector<std::string> paths;
  for (const Resource& resource : resources()) {
    if (resource.name.starts_with("kernel/stand-ins/") &&
        StringRef(resource.content).contains(" " + name.str() + "(")) {
      paths.push_back(text("{0}/{1}", resource_folder, resource.name));
    }
  }
  return paths;
}

bool mentions_member(StringRef source, StringRef member) {
  for (std::size_t at = 0; (at = source.find(member, at + 1)) != StringRef::npos;) {
    const StringRef after = source.drop_front(at + member.size());
    if ((source[at - 1] == '.' || source[at - 1] == '>') &&
        (after.empty() || (!llvm::isAlnum(after.front()) && after.front() != '_'))) {
      return true;
    }
  }
  return false;
}

void add_bindings(const code::File& file, std::uint32_t key, std::vector<BindingRef>& found) {
  for (const code::Binding& binding : file.bindings) {
    if (file.fields[binding.field].key == key) found.push_back({&file, &binding});
  }
}

}  // namespace

Linker::Loaded& Linker::load(const std::string& source) {
  const auto [entry, is_new] = loaded_.try_emplace(source);
  Loaded& loaded = entry->second;
  loaded.last_use = round_;
  if (!is_new) return loaded;
  Expected<code::File> compiled = compile_(source);
  if (!compiled) {
    loaded.error = toString(compiled.takeError());
    return loaded;
  }
  loaded.file = std::make_unique<code::File>(std::move(*compiled));
  for (const code::Symbol& symbol : loaded.file->symbols) {
    if (symbol.is_external && symbol.body)
      loaded.exported[loaded.file->strings[symbol.name]] = &symbol;
  }
  return loaded;
}

Expected<const code::File&> Linker::file(const std::string& source) {
  const Loaded& loaded = load(source);
  if (!loaded.file) return fail("{0}", loaded.error);
  return *loaded.file;
}

const std::vector<std::string>& Linker::module_files(const std::string& source) {
  const auto [entry, is_new] = modules_.try_emplace(source);
  std::vector<std::string>& files = entry->second;
  if (!is_new || StringRef(source).starts_with(resource_folder)) return files;
  files = build_.module_of(source);
  if (files.size() > 1 || (build_.has_sources() && build_.holds(source))) return files;
  // Without a makefile to say so, a module is what lies in one folder, but for its test programs.
  auto beside = find_sources({path::parent_path(source).str()}, {".c"});
  if (!beside) {
    consumeError(beside.takeError());
    return files;
  }
  for (const FoundSource& other : *beside) {
    if (!StringRef(text_of(other.path)).contains("\nint main(")) files.push_back(other.path);
  }
  return files;
}

code::SymbolRef Linker::first_definition(StringRef name, const std::vector<std::string>& paths) {
  code::SymbolRef found;
  for (const std::string& source : paths) {
    const Loaded& loaded = load(source);
    if (const code::Symbol* symbol = loaded.exported.lookup(name))
      found = {loaded.file.get(), symbol};
    if (found && !found->is_weak) break;
    if (!loaded.file) obstacles_[name] = loaded.error;
  }
  return found;
}

const std::string& Linker::text_of(const std::string& source) {
  const auto [entry, is_new] = texts_.try_emplace(source);
  if (!is_new) return entry->second;
  if (const auto buffer = llvm::MemoryBuffer::getFile(source))
    entry->second = (*buffer)->getBuffer();
  return entry->second;
}

code::SymbolRef Linker::search(code::SymbolRef declared, Reach reach) {
  const std::string& name = declared.name();
  const std::string& caller = declared.file->path;
  std::vector<std::string> nearby = index_.among(name, module_files(caller));
  if (reach == Reach::UserCode && build_.holds(caller)) {
    std::erase_if(nearby, [&](const std::string& source) {
      return !llvm::StringRef(text_of(source)).contains("_user");
    });
    return first_definition(name, nearby);
  }
  if (auto found = first_definition(name, nearby)) return found;
  if (reach == Reach::Tree || !build_.holds(caller)) {
    if (auto found = first_definition(name, index_.among(name, given_))) return found;
  }
  const StringRef header = declared.string(declared->place.file);
  if (!build_.holds(header)) {
    // The index reads the kernel's own style. A module's few files can be tried one by one.
    std::vector<std::string> mentions = module_files(caller);
    llvm::append_range(mentions, given_);
    std::erase_if(mentions, [&](const std::string& source) {
      return !StringRef(text_of(source)).contains(name);
    });
    if (auto found = first_definition(name, mentions)) return found;
  }
  if (reach != Reach::Tree) return {};
  if (!build_.has_sources()) return first_definition(name, stand_ins_for(name));
  if (!StringRef(caller).starts_with(resource_folder)) {
    if (auto found = first_definition(name, index_.among(name, build_.files_beside(caller))))
      return found;
  }
  if (tree_files_.empty()) tree_files_ = build_.all_files();
  return first_definition(name, index_.first_among(name, path::stem(header), tree_files_));
}

code::SymbolRef Linker::definition(code::SymbolRef declared, Reach reach) {
  if (declared->body && (!declared->is_weak || reach == Reach::File)) return declared;
  if (reach == Reach::File || !declared->is_external ||
      StringRef(declared.name()).starts_with("__builtin_")) {
    return {};
  }
  const auto [entry, is_new] = definitions_.try_emplace({declared.entry, reach});
  if (is_new) entry->second = search(declared, reach);
  return entry->second || !declared->body ? entry->second : declared;
}

code::SymbolRef Linker::model(StringRef name) {
  std::string errors;
  for (const char* source : {"/kernel/models.c", "/kernel/network.c"}) {
    const Loaded& models = load(resource_folder.str() + source);
    if (const code::Symbol* symbol = models.exported.lookup(name))
      return {models.file.get(), symbol};
    errors += models.error;
  }
  llvm::report_fatal_error("there is no model " + name + ": " + errors);
}

const code::File* Linker::file_in_tree(const std::string& path_in_tree) {
  if (!build_.has_sources()) return nullptr;
  return load(build_.source_folder() + "/" + path_in_tree).file.get();
}

code::SymbolRef Linker::function_in(const std::string& path_in_tree, StringRef name) {
  const code::File* holder = file_in_tree(path_in_tree);
  if (!holder) return {};
  const auto symbol = llvm::find_if(holder->symbols, [&](const code::Symbol& candidate) {
    return candidate.body && holder->strings[candidate.name] == name;
  });
  return symbol == holder->symbols.end() ? code::SymbolRef{} : code::SymbolRef{holder, &*symbol};
}

bool is_read_in(const code::File& file, StringRef record, StringRef member) {
  return llvm::any_of(file.fields, [&](const code::Field& field) {
    const std::string& holder = file.strings[file.types[field.record].record_name];
    return field.is_read && file.strings[field.name] == member &&
           (holder == record || holder.empty());
  });
}

bool Linker::reads_member(const code::File& home, StringRef record, StringRef member) {
  if (is_read_in(home, record, member)) return true;
  // The other files are not compiled for this, so any mention counts.
  return !files_mentioning(home, member).empty();
}

std::vector<std::string> Linker::files_mentioning(const code::File& home, StringRef member) {
  std::vector<std::string> files = module_files(home.path);
  std::erase_if(files, [&](const std::string& source) {
    return source == home.path || !mentions_member(text_of(source), member);
  });
  return files;
}

std::vector<BindingRef> Linker::bindings(code::FieldRef field, const code::File& home) {
  const auto [entry, is_new] = bindings_.try_emplace({&home, field->key});
  std::vector<BindingRef>& found = entry->second;
  if (!is_new) return found;
  add_bindings(home, field->key, found);
  if (!found.empty()) return found;
  const StringRef record = field.string(field.type(field->record)->record_name);
  // A driver that fills in a core's table itself, and leaves the member out, does not have it.
  const auto is_of_record = [&](const code::Binding& binding) {
    return home.strings[home.types[home.fields[binding.field].record].record_name] == record;
  };
  if (llvm::is_contained(llvm::map_range(table_kinds(), std::mem_fn(&TableKind::record)), record) &&
      llvm::any_of(home.bindings, is_of_record)) {
    return found;
  }
  std::vector<std::string> setters = module_files(home.path);
  // A package's core and the drivers that fill in its tables may be several modules.
  const bool is_own = !build_.holds(home.path) && !build_.holds(field.string(field->place.file));
  for (const std::string& source : is_own ? given_ : std::vector<std::string>()) {
    if (!llvm::is_contained(setters, source)) setters.push_back(source);
  }
  std::erase_if(setters, [&](const std::string& source) {
    return source == home.path || !sets_member(text_of(source), field.name());
  });
  // A file that only assigns the member need not name its record.
  const auto lacks_record = [&](const std::string& source) {
    return !StringRef(text_of(source)).contains(record);
  };
  if (!llvm::all_of(setters, lacks_record)) std::erase_if(setters, lacks_record);
  if (setters.size() > max_binding_files && !is_own) return found;
  for (const std::string& source : setters) {
    if (const code::File* other = load(source).file.get()) add_bindings(*other, field->key, found);
  }
  return found;
}

bool Linker::share_module(const code::File& one, const code::File& other) {
  return one.path == other.path || llvm::is_contained(module_files(other.path), one.path) ||
         !(build_.holds(one.path) || StringRef(one.path).starts_with(resource_folder));
}

void Linker::trim() {
  ++round_;
  definitions_.clear();
  bindings_.clear();
  callbacks_.clear();
  modules_.clear();
  texts_.clear();
  std::vector<decltype(loaded_)::iterator> by_use;
  for (auto entry = loaded_.begin(); entry != loaded_.end(); ++entry) {
    if (entry->second.file) by_use.push_back(entry);
  }
  std::ranges::stable_sort(by_use, std::greater(),
                           [](auto entry) { return entry->second.last_use; });
  std::size_t kept = 0;
  for (const auto entry : by_use) {
    kept += size_of(*entry->second.file);
    if (kept > max_kept_bytes) loaded_.erase(entry);
  }
}

}  // namespace abiparity::audit
