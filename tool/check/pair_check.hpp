// The state that all rules share while they check one pair: the findings so far, and which records
// have been compared. check.cpp makes one for each pair.

#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <map>

#include "check/check.hpp"
#include "model/finding.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {

/// The errors and warnings from which something differs: its own, and those of what it holds.
using Causes = std::vector<Finding*>;

/// The worst one; null if there is none.
const Finding* worst_of(const Causes& causes);

class PairCheck {
 public:
  PairCheck(const Interface& user_side, const Interface& kernel_side, const CheckOptions& options);

  const CheckOptions& options;
  const SidePair sides;
  const Abi& user;
  const Abi& kernel;

  /// Compares two records once, however many others hold them.
  const Causes& causes_of(const RecordPtr& on_user, const RecordPtr& on_kernel);

  /// What is not the user's to mend has no finding: the member or ioctl that uses it has.
  bool is_foreign(const Location& location) const;

  Finding& report(RuleId rule, Level level, std::string subject, const Location& location,
                  FactsPtr facts);
  /// Lists something under the finding that makes it differ.
  void add_affected(Finding& cause, Affected affected);

  /// The finding about an enum or a constant, by its name.
  llvm::StringMap<Finding*> by_name;

  std::vector<Finding> take_findings();

 private:
  std::deque<Finding> findings_;
  std::map<std::pair<const Record*, const Record*>, Causes> compared_;
  llvm::DenseMap<const Finding*, llvm::StringSet<>> affected_;
  llvm::StringSet<> requested_files_;
};

}  // namespace abiparity
