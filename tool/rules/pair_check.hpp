#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <map>

#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The errors and warnings from which something differs: its own, and those of what it holds.
using Causes = std::vector<Finding*>;

/// The worst one; null if there is none.
const Finding* worst_of(const Causes& causes);

/// What the rules know and have found about one pair of ABIs.
class PairCheck {
 public:
  PairCheck(const Interface& user_side, const Interface& kernel_side);

  const Abi& user;
  const Abi& kernel;

  /// Compares two records once, however many others hold them.
  const Causes& causes_of(const RecordPtr& on_user, const RecordPtr& on_kernel);

  /// What is not the user's to mend has no finding: the member or ioctl that uses it has.
  bool is_foreign(const Location& location) const;

  Finding& report(std::string rule, Level level, std::string subject, const Location& location,
                  std::string message);
  /// `name` must outlive this.
  void add_affected(Finding& cause, const std::string& name, std::string detail);

  /// "12 bytes on i386 but 16 on x86_64".
  std::string contrast(const std::string& on_user, const std::string& on_kernel) const;
  std::string contrast_sizes(std::uint64_t user_bits, std::uint64_t kernel_bits) const;
  /// "on i386 but not on x86_64".
  std::string only_on(bool on_user) const;

  /// The finding about an enum or a constant, by its name.
  llvm::StringMap<Finding*> by_name;

  std::vector<Finding> take_findings();

 private:
  std::deque<Finding> findings_;
  std::map<std::pair<const Record*, const Record*>, Causes> compared_;
  llvm::DenseSet<std::pair<const Finding*, llvm::StringRef>> affected_;
  llvm::StringSet<> requested_files_;
};

}  // namespace abiparity
