// Judges a record between two versions, and traces the change to the records that hold it.

#pragma once

#include <llvm/ADT/SetVector.h>

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "drift/fingerprints.hpp"
#include "drift/shifts.hpp"
#include "drift/type_changes.hpp"

namespace abiparity {

/// The findings that explain why a record's layout differs: its own, or those of records in it.
using Roots = llvm::SmallSetVector<Finding*, 2>;

/// Lists `affected` under each root.
void blame(const Roots& roots, const Affected& affected);
/// The same, and raises the roots below `level`, for the sake of what their growth does.
void blame(const Roots& roots, const Affected& affected, Level level,
           const fact::Consequence& consequence);

/// Compares the records of one ABI. Each pair is judged once, however many headers include it and
/// however many records hold it.
class RecordChanges {
 public:
  /// Gives the means to look behind the members of a record that a library's calls reach, and null
  /// for any other.
  using InCalls = std::function<const TypeChanges*(const Record&)>;

  RecordChanges(const Abi& abi, bool both_have_symbols, InCalls in_calls)
      : abi_(abi),
        both_have_symbols_(both_have_symbols),
        in_calls_(std::move(in_calls)),
        fingerprints_(both_have_symbols) {}

  const Roots& compare(const RecordPtr& before, const RecordPtr& after);
  bool alike(const Record& a, const Record& b) {
    return fingerprints_.of(a) == fingerprints_.of(b);
  }
  std::size_t fingerprint_of(const Record& record) { return fingerprints_.of(record); }
  /// Call it last: what uses a record can still raise that record's verdict.
  std::vector<Finding> take_findings();

 private:
  class Comparison;
  using Key = std::tuple<std::string, std::string, std::size_t, std::size_t>;

  const Abi& abi_;
  const bool both_have_symbols_;
  const InCalls in_calls_;
  Fingerprints fingerprints_;
  std::map<Key, Roots> compared_;
  std::deque<Finding> findings_;
  Roots none_;
};

}  // namespace abiparity
