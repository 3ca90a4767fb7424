#include "report/line_hashes.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <unordered_map>

#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// A line's hash is a polynomial in the next 100 UTF-16 units that are no blanks. Every line ending
/// counts as a line feed, and the file ends in 0xffff and zeros.
std::vector<LineHashes::Line> LineHashes::lines_of(const std::string& content) {
  constexpr std::size_t window = 100;
  constexpr std::uint64_t base = 37;
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(as_utf8(content), units);
  std::vector<llvm::UTF16> kept;
  std::vector<std::size_t> starts{0};
  llvm::UTF16 previous = 0;
  for (const llvm::UTF16 unit : units) {
    const bool completes_ending = std::exchange(previous, unit) == '\r' && unit == '\n';
    if (unit == ' ' || unit == '\t' || completes_ending) continue;
    kept.push_back(unit == '\r' ? '\n' : unit);
    if (kept.back() == '\n') starts.push_back(kept.size());
  }
  kept.push_back(0xffff);
  kept.resize(kept.size() + window);

  std::unordered_map<std::uint64_t, std::uint32_t> uses;
  std::vector<Line> lines;
  for (const std::size_t start : starts) {
    std::uint64_t hash = 0;
    for (const llvm::UTF16 unit : llvm::ArrayRef(kept).slice(start, window))
      hash = hash * base + unit;
    lines.push_back({hash, ++uses[hash]});
  }
  return lines;
}

std::string LineHashes::of(const Location& place) {
  if (!place.source || place.source->content.empty() || place.line == 0) return "";
  std::vector<Line>& lines = by_path_[place.path()];
  if (lines.empty()) lines = lines_of(place.source->content);
  if (place.line > lines.size()) return "";
  return text("{0:x-}:{1}", lines[place.line - 1].hash, lines[place.line - 1].ordinal);
}

}  // namespace abiparity
