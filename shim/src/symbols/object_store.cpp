#include "object_store.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "file_identity.hpp"
#include "file_search.hpp"
#include "host_description.hpp"
#include "text.hpp"
#include "vdso.hpp"

namespace pmu64 {
namespace {

using Kind = CodeObject::Kind;

constexpr std::string_view kernel_image = "[kernel.kallsyms]";

bool has_no_file(std::string_view name) {
  constexpr std::array<std::string_view, 7> prefixes{
      "//anon", "/dev/zero", "/anon_hugepage", "[stack", "/SYSV", "[heap]", "[anon:"};
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

Result<void> ObjectStore::check_options() {
  if (std::error_code ignored;
      !options_.symfs.empty() && !std::filesystem::is_directory(options_.symfs, ignored)) {
    return Error{Errc::invalid_argument,
                 "the symfs " + in_quotes(options_.symfs) + " is not a folder"};
  }
  if (options_.kallsyms.empty()) return {};
  auto used = use_kallsyms(options_.kallsyms);
  if (used) return {};
  return Error{Errc::invalid_argument, used.error().cause, used.error().cure};
}

CodeObject& ObjectStore::object_of(const MappingRecord& mapping, CpuMode mode) {
  std::string path(mapping.filename);
  Kind kind = Kind::other;
  if (mode == CpuMode::kernel && path.starts_with(kernel_image)) {
    kernel_.anchor_name = path.substr(kernel_image.size());
    kernel_.anchor_address = mapping.range.pgoff;
    kind = Kind::kernel;
    path = kernel_image;
  } else if (mode == CpuMode::kernel) {
    kind = Kind::module;
  } else if (has_no_file(path)) {
    kind = Kind::generated;
    // perf names such code after the file in which a JIT compiler would list its symbols.
    if (mapping.executable) path = "/tmp/perf-" + std::to_string(mapping.range.pid) + ".map";
  } else if (path == "[vdso]") {
    kind = is_64_bit_vdso(mapping.range.addr) ? Kind::vdso64 : Kind::vdso32;
  } else if (path.starts_with('/')) {
    kind = Kind::file;
  }
  const std::vector<std::byte> id(mapping.build_id.begin(), mapping.build_id.end());
  const auto [entry, is_new] = objects_.try_emplace({kind, path, id});
  if (is_new) entry->second = {kind, path, printable(path), id};
  return entry->second;
}

void ObjectStore::name(CodeObject& object, Location& location) {
  std::uint64_t address = location.file_offset;
  SymbolTable* table = &loaded(object).symbols;
  if (object.elf) {
    const auto in_file = object.elf->address_of(address);
    if (!in_file) return;
    address = *in_file;
  } else if (object.kind == Kind::kernel) {
    table = &kernel_.image;
    address += kernel_.shift;
  }
  if (const Symbol* symbol = table->empty() ? nullptr : table->find(address)) {
    location.symbol = symbol->name;
    location.symbol_offset = address - symbol->start;
  }
}

std::string ObjectStore::source_line(CodeObject& object, std::uint64_t file_offset) {
  if (object.kind != Kind::file || !loaded(object).elf) return {};
  const auto address = object.elf->address_of(file_offset);
  if (!address) return {};
  return printable((object.debug_elf ? object.debug_elf : object.elf)->source_line(*address));
}

void ObjectStore::load(CodeObject& object) {
  object.is_loaded = true;
  switch (object.kind) {
    case Kind::file:
      return load_file(object);
    case Kind::vdso32:
    case Kind::vdso64:
      return load_vdso(object);
    case Kind::generated:
      return load_generated(object);
    case Kind::kernel:
      return load_kernel();
    case Kind::module:
      return load_module(object);
    case Kind::other:
      return;
  }
}

void ObjectStore::load_file(CodeObject& object) {
  const Bytes checksum = reader_.attachment(checksum_attachment(object.path));
  WantedFile wanted{object.path,
                    object.build_id,
                    {reinterpret_cast<const char*>(checksum.data()), checksum.size()},
                    reader_.info().architecture};
  const auto files = reader_.files();
  if (const auto listed = std::ranges::find(files, object.path, &RecordedFile::path);
      wanted.build_id.empty() && listed != files.end()) {
    wanted.build_id = listed->build_id;
  }
  auto file = find_program(wanted, options_.symfs);
  if (!file) return give_up(file.error());
  object.elf = std::move(*file);
  object.debug_elf = find_debug_file(*object.elf, object.path, options_.symfs, warnings_);
  read_elf_symbols(object);
}

void ObjectStore::load_vdso(CodeObject& object) {
  const bool is_64_bit = object.kind == Kind::vdso64;
  Bytes image = reader_.attachment(vdso_attachment(is_64_bit));
  std::vector<std::byte> own;
  if (image.empty() && is_this_kernel(reader_.info())) image = own = copy_vdso(is_64_bit);
  if (image.empty()) {
    return give_up({.cause = "[vdso] is not in the recording, and cannot be had from this kernel"});
  }
  auto file = ElfFile::from_memory(image);
  if (!file) return give_up({.cause = "[vdso] " + file.error().cause});
  object.elf = std::move(*file);
  read_elf_symbols(object);
}

void ObjectStore::load_generated(CodeObject& object) {
  if (!object.path.starts_with("/tmp/perf-")) return;
  const std::string path = options_.symfs + object.path;
  if (options_.symfs.empty() && !reader_.info().hostname.empty() && !is_this_host(reader_.info())) {
    return give_up(
        {.cause = path + " is on the recorded machine", .cure = "copy it under --symfs"});
  }
  auto list = read_perf_map(path);
  if (!list) return give_up({.cause = path + " " + list.error().cause, .cure = list.error().cure});
  if (list->symbols.empty()) return give_up({.cause = path + " lists no code"});
  note_bad_lines(path, *list);
  object.symbol_text = std::move(list->text);
  object.symbols = SymbolTable(std::move(list->symbols), options_.demangle);
}

Result<void> ObjectStore::use_kallsyms(const std::string& path) {
  auto list = read_kallsyms(path);
  if (!list) return Error{.cause = path + " " + list.error().cause, .cure = list.error().cure};
  if (list->text->empty()) return Error{.cause = path + " is empty"};
  if (std::ranges::all_of(list->symbols, [](const Symbol& symbol) { return symbol.start == 0; })) {
    return Error{.cause = path + " shows no addresses",
                 .cure = "read /proc/kallsyms as root, or see kernel.kptr_restrict"};
  }
  note_bad_lines(path, *list);
  kernel_.list = std::move(*list);
  return {};
}

void ObjectStore::load_kernel() {
  if (std::exchange(kernel_.is_loaded, true)) return;
  const std::string whose = "the kernel's";
  if (!kernel_.list) {
    if (!is_this_kernel(reader_.info())) {
      return give_up({.cause = "the recording is not known to be of the kernel that runs here",
                      .cure = "give that machine's /proc/kallsyms with --kallsyms"},
                     whose);
    }
    if (const auto used = use_kallsyms("/proc/kallsyms"); !used)
      return give_up(used.error(), whose);
  }
  SymbolList& list = *kernel_.list;
  const auto anchor = std::ranges::find(list.symbols, kernel_.anchor_name, &Symbol::name);
  if (kernel_.anchor_address != 0 && !kernel_.anchor_name.empty()) {
    if (anchor == list.symbols.end()) {
      return give_up({.cause = "the kallsyms lacks " + kernel_.anchor_name +
                               ", by which the kernel is placed"},
                     whose);
    }
    kernel_.shift = anchor->start - kernel_.anchor_address;
  }
  kernel_.image = SymbolTable(std::move(list.symbols), options_.demangle);
}

// pmu64 records a module as "[name]", and perf as the path of its file.
void ObjectStore::load_module(CodeObject& object) {
  load_kernel();
  if (kernel_.image.empty()) return;
  std::string name = object.path.substr(object.path.rfind('/') + 1);
  if (!name.starts_with('[')) name = '[' + name.substr(0, name.find(".ko")) + ']';
  std::ranges::replace(name, '-', '_');
  const auto listed = kernel_.list->module_symbols.find(name);
  if (listed == kernel_.list->module_symbols.end())
    return give_up({.cause = "the kallsyms lacks the module " + name});
  if (kernel_.shift != 0)
    return give_up(
        {.cause = "the module " + name + " lay elsewhere in the boot that the kallsyms is of"});
  object.symbols = SymbolTable(listed->second, options_.demangle);
}

void ObjectStore::read_elf_symbols(CodeObject& object) const {
  std::vector<Symbol> symbols;
  if (object.debug_elf) symbols = object.debug_elf->full_symbols();
  if (symbols.empty()) symbols = object.elf->full_symbols();
  for (const auto& more : {object.elf->dynamic_symbols(), object.elf->plt_symbols()}) {
    symbols.insert(symbols.end(), more.begin(), more.end());
  }
  object.symbols = SymbolTable(std::move(symbols), options_.demangle);
}

void ObjectStore::note_bad_lines(const std::string& path, const SymbolList& list) {
  if (list.bad_lines == 0) return;
  warnings_.push_back(path + ": left out " + counted(list.bad_lines, "line") +
                      " that could not be read, the first being line " +
                      std::to_string(list.first_bad_line));
}

void ObjectStore::give_up(const Error& why, const std::string& whose) {
  warnings_.push_back(why.cause + "; " + whose + " symbols are [unknown]" +
                      (why.cure.empty() ? "" : "; " + why.cure));
}

}  // namespace pmu64
