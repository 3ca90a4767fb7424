#include "symbol_table.hpp"

#include <algorithm>
#include <utility>

#include "demangle.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

constexpr std::size_t recent_count = 1024;
// How many symbols may lie within a larger one without hiding the rest of it.
constexpr int most_nested = 8;

// Those at one address keep their order, on which the choice among them depends.
std::vector<Symbol> by_start(const std::vector<Symbol>& symbols) {
  std::vector<std::pair<std::uint64_t, const Symbol*>> order;
  order.reserve(symbols.size());
  for (const Symbol& symbol : symbols) order.emplace_back(symbol.start, &symbol);
  std::ranges::sort(order);
  std::vector<Symbol> sorted;
  sorted.reserve(symbols.size());
  for (const auto& entry : order) sorted.push_back(*entry.second);
  return sorted;
}

}  // namespace

std::string shown_name(std::string_view stored, bool demangle) {
  const std::string_view suffix = stored.ends_with("@plt") ? "@plt" : "";
  stored.remove_suffix(suffix.size());
  const auto plain = demangle ? demangled(stored) : std::nullopt;
  return printable(plain ? *plain : stored).append(suffix);
}

SymbolTable::SymbolTable(std::vector<Symbol> symbols, bool demangle)
    : symbols_(std::move(symbols)), demangle_(demangle) {
  if (!std::ranges::is_sorted(symbols_, {}, &Symbol::start)) symbols_ = by_start(symbols_);
  for (auto symbol = symbols_.begin(); symbol != symbols_.end(); ++symbol) {
    if (symbol->end != symbol->start) continue;
    const std::uint64_t next =
        symbol + 1 != symbols_.end() ? symbol[1].start : symbol->start + 4096;
    symbol->end = std::max(symbol->start, std::min(next, symbol->limit));
  }
  std::size_t kept = 0;
  for (Symbol& symbol : symbols_) {
    if (kept == 0 || symbols_[kept - 1].start != symbol.start) {
      symbols_[kept++] = symbol;
    } else if (is_better(symbol, symbols_[kept - 1])) {
      symbols_[kept - 1] = symbol;
    }
  }
  symbols_.resize(kept);
}

const Symbol* SymbolTable::find(std::uint64_t address) {
  if (recent_.empty()) recent_.resize(recent_count);
  const auto low = static_cast<std::uint32_t>(address);
  Recent& recent = recent_[(low ^ low >> 10) % recent_count];
  if (recent.symbol == nullptr || recent.address != address) recent = {address, search(address)};
  return recent.symbol;
}

const Symbol* SymbolTable::search(std::uint64_t address) {
  auto candidate = std::ranges::upper_bound(symbols_, address, {}, &Symbol::start);
  for (int tries = 0; tries < most_nested && candidate != symbols_.begin(); ++tries) {
    if (address < (--candidate)->end) return &prepared(*candidate);
  }
  return nullptr;
}

// Only when a symbol is needed, since most never are and demangling is slow.
Symbol& SymbolTable::prepared(Symbol& symbol) {
  if (std::exchange(symbol.is_prepared, true)) return symbol;
  symbol.name =
      names_.emplace_back(shown_name(symbol.name, demangle_) + (symbol.is_plt_entry ? "@plt" : ""));
  return symbol;
}

// Prefers a size, a strong binding, few leading underscores and a long name, in that order.
bool SymbolTable::is_better(Symbol& challenger, Symbol& holder) {
  const auto standing = [](const Symbol& symbol) {
    return std::pair(symbol.end != symbol.start, symbol.binding);
  };
  if (standing(challenger) != standing(holder)) return standing(challenger) > standing(holder);
  if (challenger.name == holder.name) return false;
  const auto looks = [](const Symbol& symbol) {
    return std::pair(~symbol.name.find_first_not_of('_'), symbol.name.size());
  };
  return looks(prepared(challenger)) > looks(prepared(holder));
}

}  // namespace pmu64
