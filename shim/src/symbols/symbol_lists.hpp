// Reads the two text files that list symbols: the kernel's kallsyms, and the perf-PID.map that a
// JIT compiler writes. Both may have been copied by hand, so line ends and a BOM do not matter.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "elf_file.hpp"

namespace pmu64 {

struct SymbolList {
  std::unique_ptr<std::string> text;  ///< Holds the names.
  std::vector<Symbol> symbols;
  /// Those of kallsyms that belong to modules, by "[module]".
  std::map<std::string_view, std::vector<Symbol>> module_symbols;
  std::uint64_t bad_lines = 0;
  std::uint64_t first_bad_line = 0;
};

/// These fail if the file has lines, but no symbol. Errors do not repeat the path.
Result<SymbolList> read_kallsyms(const std::string& path);
Result<SymbolList> read_perf_map(const std::string& path);

}  // namespace pmu64
