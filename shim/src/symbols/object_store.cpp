#include "object_store.hpp"

#include <elf.h>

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

void give_up(CodeObject& object, const Error& why, const std::string& whose = "its") {
  object.contents.trouble = why.cause + "; " + whose + " symbols are [unknown]" +
                            (why.cure.empty() ? "" : "; " + why.cure);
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

void ObjectStore::read_kept(CodeObject& object) {
  object.has_read_kept = true;
  if (reader_ == nullptr || !has_profile_libraries()) return;
  const Bytes packed = reader_->attachment(object.kept_attachment());
  if (packed.empty()) return;
  if (auto unpacked = KeptCode::unpack(packed)) {
    object.kept = std::move(*unpacked);
  } else {
    warnings_.push_back("the names that the recording keeps for " + object.path +
                        " cannot be read");
  }
}

CodeObject::Contents& ObjectStore::loaded(CodeObject& object) {
  std::string& trouble = quietly_loaded(object).trouble;
  if (!trouble.empty()) warnings_.push_back(std::exchange(trouble, {}));
  return object.contents;
}

CodeObject::Contents& ObjectStore::quietly_loaded(CodeObject& object) {
  CodeObject::Contents& contents = object.contents;
  if (std::exchange(contents.is_loaded, true)) return contents;
  if (object.kind == Kind::file) load_file(object);
  if (object.kind == Kind::vdso32 || object.kind == Kind::vdso64) load_vdso(object);
  if (object.kind == Kind::generated) load_generated(object);
  if (object.kind == Kind::kernel) load_kernel(object);
  if (object.kind == Kind::module) load_module(object);
  const int machine = contents.elf ? contents.elf->header().machine : EM_NONE;
  if (machine == EM_ARM || machine == EM_AARCH64)
    contents.arm_functions = std::make_unique<ArmFunctions>(*contents.elf);
  return contents;
}

SymbolTable& ObjectStore::symbols(CodeObject& object) {
  if (object.kind == Kind::kernel) return kernel_.image;
  std::optional<SymbolTable>& table = object.contents.symbols;
  if (!table) table.emplace(elf_symbols(object), options_.demangle);
  return *table;
}

Result<std::unique_ptr<ElfFile>> ObjectStore::find_file(const CodeObject& object) const {
  if (reader_ == nullptr) {
    if (object.local && object.local == LocalFile::at(object.local->path))
      return ElfFile::open(object.local->path);
    return Error{.cause = object.path + " is gone"};
  }
  const Bytes checksum = reader_->attachment(checksum_attachment(object.path));
  WantedFile wanted{object.path,
                    object.build_id,
                    {reinterpret_cast<const char*>(checksum.data()), checksum.size()},
                    info_.architecture};
  const auto files = reader_->files();
  if (const auto listed = std::ranges::find(files, object.path, &RecordedFile::path);
      wanted.build_id.empty() && listed != files.end()) {
    wanted.build_id = listed->build_id;
  }
  return find_program(wanted, options_.symfs);
}

void ObjectStore::load_file(CodeObject& object) {
  auto file = find_file(object);
  if (!file) return give_up(object, file.error());
  CodeObject::Contents& contents = object.contents;
  contents.elf = std::move(*file);
  contents.debug_elf = find_debug_file(*contents.elf, object.path, options_.symfs, warnings_);
  for (ElfFile* one : {contents.elf.get(), contents.debug_elf.get()}) {
    if (one != nullptr && one->debug_bytes() > 0) contents.with_source = one;
  }
}

void ObjectStore::load_vdso(CodeObject& object) {
  const bool is_64_bit = object.kind == Kind::vdso64;
  Bytes image = reader_ != nullptr ? reader_->attachment(vdso_attachment(is_64_bit)) : Bytes{};
  std::vector<std::byte> own;
  if (image.empty() && is_this_kernel(info_)) image = own = copy_vdso(is_64_bit);
  if (image.empty()) {
    return give_up(object,
                   {.cause = "[vdso] is not in the recording, and cannot be had from this kernel"});
  }
  auto file = ElfFile::from_memory(image);
  if (!file) return give_up(object, {.cause = "[vdso] " + file.error().cause});
  object.contents.elf = std::move(*file);
}

void ObjectStore::load_generated(CodeObject& object) {
  if (!object.path.starts_with("/tmp/perf-")) return;
  const std::string path = options_.symfs + object.path;
  if (options_.symfs.empty() && !info_.hostname.empty() && !is_this_host(info_)) {
    return give_up(
        object, {.cause = path + " is on the recorded machine", .cure = "copy it under --symfs"});
  }
  auto list = read_perf_map(path);
  if (!list)
    return give_up(object, {.cause = path + " " + list.error().cause, .cure = list.error().cure});
  if (list->symbols.empty()) return give_up(object, {.cause = path + " lists no code"});
  note_bad_lines(path, *list);
  object.contents.symbol_text = std::move(list->text);
  object.contents.symbols = SymbolTable(std::move(list->symbols), options_.demangle);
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

void ObjectStore::load_kernel(CodeObject& object) {
  if (std::exchange(kernel_.is_loaded, true)) return;
  const std::string whose = "the kernel's";
  if (!kernel_.list) {
    if (!is_this_kernel(info_)) {
      return give_up(object,
                     {.cause = "the recording is not known to be of the kernel that runs here",
                      .cure = "give that machine's /proc/kallsyms with --kallsyms"},
                     whose);
    }
    if (const auto used = use_kallsyms("/proc/kallsyms"); !used)
      return give_up(object, used.error(), whose);
  }
  SymbolList& list = *kernel_.list;
  const auto anchor = std::ranges::find(list.symbols, kernel_.anchor_name, &Symbol::name);
  if (kernel_.anchor_address != 0 && !kernel_.anchor_name.empty()) {
    if (anchor == list.symbols.end()) {
      return give_up(object,
                     {.cause = "the kallsyms lacks " + kernel_.anchor_name +
                               ", by which the kernel is placed"},
                     whose);
    }
    kernel_.shift = anchor->start - kernel_.anchor_address;
  }
  kernel_.image = SymbolTable(std::move(list.symbols), options_.demangle);
}

// pmu64 records a module as "[name]", and perf as the path of its file.
void ObjectStore::load_module(CodeObject& object) {
  load_kernel(object);
  if (kernel_.image.empty()) return;
  std::string name = object.path.substr(object.path.rfind('/') + 1);
  if (!name.starts_with('[')) name = '[' + name.substr(0, name.find(".ko")) + ']';
  std::ranges::replace(name, '-', '_');
  const auto listed = kernel_.list->module_symbols.find(name);
  if (listed == kernel_.list->module_symbols.end())
    return give_up(object, {.cause = "the kallsyms lacks the module " + name});
  if (kernel_.shift != 0)
    return give_up(object, {.cause = "the module " + name +
                                     " lay elsewhere in the boot that the kallsyms is of"});
  object.contents.symbols = SymbolTable(listed->second, options_.demangle);
}

std::vector<Symbol> ObjectStore::elf_symbols(CodeObject& object) {
  CodeObject::Contents& contents = object.contents;
  if (!contents.elf) return {};
  std::vector<Symbol> symbols;
  if (contents.debug_elf) symbols = contents.debug_elf->full_symbols();
  if (symbols.empty()) symbols = contents.elf->full_symbols();
  if (symbols.empty()) {
    if (auto embedded = contents.elf->embedded_symbol_file(); !embedded) {
      warnings_.push_back("the .gnu_debugdata of " + object.path + " " + embedded.error().cause +
                          ", and was not used");
    } else if (*embedded) {
      contents.embedded_elf = std::move(*embedded);
      symbols = contents.embedded_elf->full_symbols();
    }
  }
  for (const auto& more : {contents.elf->dynamic_symbols(), contents.elf->plt_symbols()}) {
    symbols.insert(symbols.end(), more.begin(), more.end());
  }
  return symbols;
}

void ObjectStore::note_bad_lines(const std::string& path, const SymbolList& list) {
  if (list.bad_lines == 0) return;
  warnings_.push_back(path + ": left out " + counted(list.bad_lines, "line") +
                      " that could not be read, the first being line " +
                      std::to_string(list.first_bad_line));
}

}  // namespace pmu64
