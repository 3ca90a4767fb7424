// The programs, libraries and other code that a recording mentions. Each is looked for and read
// only when an address in it is first needed, and what cannot be trusted is named in a warning.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "pmu64/profile.hpp"
#include "symbol_lists.hpp"
#include "symbol_table.hpp"

namespace pmu64 {

/// What a mapping shows. perf calls it a DSO.
struct CodeObject {
  enum class Kind : std::uint8_t { file, vdso32, vdso64, generated, kernel, module, other };

  Kind kind = Kind::other;
  std::string path;
  std::string name;                 ///< The path, made printable.
  std::vector<std::byte> build_id;  ///< Only if its mapping's record had one.

  // ObjectStore fills these on first use.
  bool is_loaded = false;
  std::unique_ptr<ElfFile> elf;        ///< Null if it is missing or was refused.
  std::unique_ptr<ElfFile> debug_elf;  ///< Null if there is none.
  std::unique_ptr<std::string> symbol_text;
  SymbolTable symbols;
};

class ObjectStore {
 public:
  /// Both must outlive the store.
  ObjectStore(const PerfDataReader& reader, const ProfileOptions& options)
      : reader_(reader), options_(options) {}

  /// Fails if the options name a folder or a file that cannot be used.
  Result<void> check_options();

  /// The object lasts as long as the store.
  CodeObject& object_of(const MappingRecord& mapping, CpuMode mode);
  CodeObject& loaded(CodeObject& object) {
    if (!object.is_loaded) load(object);
    return object;
  }

  /// Fills in the symbol of a location whose `file_offset` is in `object`.
  void name(CodeObject& object, Location& location);
  std::string source_line(CodeObject& object, std::uint64_t file_offset);

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void load(CodeObject& object);
  void load_file(CodeObject& object);
  void load_vdso(CodeObject& object);
  void load_generated(CodeObject& object);
  void load_kernel();
  void load_module(CodeObject& object);
  Result<void> use_kallsyms(const std::string& path);
  void read_elf_symbols(CodeObject& object) const;
  void note_bad_lines(const std::string& path, const SymbolList& list);
  void give_up(const Error& why, const std::string& whose = "its");

  const PerfDataReader& reader_;
  const ProfileOptions& options_;
  std::map<std::tuple<CodeObject::Kind, std::string, std::vector<std::byte>>, CodeObject> objects_;
  std::vector<std::string> warnings_;

  struct Kernel {
    // One symbol's address during the recording, which shows how far the kernel has moved since.
    std::string anchor_name;
    std::uint64_t anchor_address = 0;
    std::optional<SymbolList> list;
    bool is_loaded = false;
    std::uint64_t shift = 0;
    SymbolTable image;
  } kernel_;
};

}  // namespace pmu64
