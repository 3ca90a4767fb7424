// Finds the symbol at an address. Where several share one, it picks the name that perf does.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "elf_file.hpp"

namespace pmu64 {

/// A stored name as it is shown: printable, and demangled if that is wanted.
std::string shown_name(std::string_view stored, bool demangle);

class SymbolTable {
 public:
  SymbolTable() = default;
  /// The symbols' names must outlive the table. One of unknown size reaches to the next.
  SymbolTable(std::vector<Symbol> symbols, bool demangle);

  /// Null if there is none. Its name is demangled, printable and followed by a NUL.
  const Symbol* find(std::uint64_t address);
  bool empty() const { return symbols_.empty(); }

 private:
  struct Recent {
    std::uint64_t address = 0;
    const Symbol* symbol = nullptr;
  };

  const Symbol* search(std::uint64_t address);
  Symbol& prepared(Symbol& symbol);
  bool is_better(Symbol& challenger, Symbol& holder);

  std::vector<Symbol> symbols_;  // By start, which no two share.
  std::deque<std::string> names_;
  std::vector<Recent> recent_;  // By a hash of the address: stacks repeat the same few.
  bool demangle_ = true;
};

}  // namespace pmu64
