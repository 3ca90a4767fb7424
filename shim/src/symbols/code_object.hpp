// One program, library or other piece of code that a mapping shows. perf calls it a DSO.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "arm_functions.hpp"
#include "file_identity.hpp"
#include "kept_code.hpp"
#include "symbol_table.hpp"

namespace pmu64 {

struct CodeObject {
  enum class Kind : std::uint8_t { file, vdso32, vdso64, generated, kernel, module, other };

  Kind kind = Kind::other;
  std::string path;
  std::string name;                 ///< The path, made printable.
  std::vector<std::byte> build_id;  ///< Only if its mapping's record had one.
  /// While recording: where the very file is, and its file offsets that samples have held.
  std::optional<LocalFile> local;
  std::vector<std::uint64_t> sampled;

  // ObjectStore fills these on first use.
  bool has_read_kept = false;
  KeptCode kept;
  struct Contents {
    bool is_loaded = false;
    std::string trouble;                 ///< Why it has no names, until that has been reported.
    std::unique_ptr<ElfFile> elf;        ///< Null if it is missing or was refused.
    std::unique_ptr<ElfFile> debug_elf;  ///< Null if there is none.
    std::unique_ptr<ElfFile> embedded_elf;
    ElfFile* with_source = nullptr;  ///< The one of those that has debug information.
    std::unique_ptr<std::string> symbol_text;
    std::optional<SymbolTable> symbols;
    std::optional<std::vector<AddressRange>> unwind_entries;  ///< By start.
    std::unique_ptr<ArmFunctions> arm_functions;
    std::unordered_map<std::uint64_t, std::vector<SourceFrame>> sources;  ///< By file offset.
  } contents;

  /// The name under which a recording holds its KeptCode.
  std::string kept_attachment() const {
    return "names:" + hexadecimal(build_id) + ':' + (kind == Kind::vdso64 ? "[vdso64]" : path);
  }
};

}  // namespace pmu64
