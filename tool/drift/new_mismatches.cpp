#include <llvm/ADT/STLExtras.h>

#include <set>

#include "drift/rules.hpp"
#include "rules/check.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// Whether a `kernel` kernel runs `user` programs.
bool runs_on(const Abi& user, const Abi& kernel) {
  return user.long_bits < kernel.long_bits && user.big_endian == kernel.big_endian &&
         (kernel.arch == user.arch || kernel.arch == user.arch + "64");
}

std::vector<AbiPair> pairs_among(const std::vector<Interface>& interfaces) {
  std::vector<AbiPair> pairs;
  for (const Interface& user : interfaces) {
    for (const Interface& kernel : interfaces) {
      if (runs_on(*user.abi, *kernel.abi)) pairs.push_back({user.abi, kernel.abi});
    }
  }
  return pairs;
}

/// What was wrong already, for one pair.
class KnownMismatches {
 public:
  KnownMismatches(const std::vector<Interface>& before, const AbiPair& pair) {
    for (const Finding& finding : check(before, {pair})) {
      faults_.emplace(finding.subject, finding.member);
      if (finding.level != Level::Error) continue;
      names_.insert(finding.subject);
      for (const Affected& affected : finding.affects) names_.insert(affected.name);
    }
    for (const Interface& interface : before) {
      if (interface.abi != pair.user && interface.abi != pair.kernel) continue;
      for (const Unchecked& header : interface.unchecked) unparsed_.insert(header.file);
      nothing_parsed_ |= interface.units.empty() && !interface.unchecked.empty();
    }
  }

  bool cannot_tell(const Finding& finding) const {
    return nothing_parsed_ || unparsed_.contains(finding.location.file());
  }
  bool has_name(const std::string& name) const { return names_.contains(name); }
  bool has_fault(const Finding& finding) const {
    // Padding and alignment faults wander from member to member as a mismatched record is edited.
    return has_name(finding.subject) &&
           (finding.rule != "member-width" || faults_.contains({finding.subject, finding.member}));
  }

 private:
  std::set<std::pair<std::string, std::string>> faults_;
  llvm::StringSet<> names_;
  llvm::StringSet<> unparsed_;
  bool nothing_parsed_ = false;
};

}  // namespace

std::vector<Finding> new_mismatches(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after) {
  std::vector<Finding> findings;
  for (const AbiPair& pair : pairs_among(after)) {
    const KnownMismatches known(before, pair);
    for (Finding& finding : check(after, {pair})) {
      if (finding.level != Level::Error || known.cannot_tell(finding)) continue;
      if (known.has_fault(finding)) {
        llvm::erase_if(finding.affects, [&](const Affected& a) { return known.has_name(a.name); });
        if (finding.affects.empty() || finding.rule == "one-sided-header") continue;
        finding.message = text("new 32/64 mismatch: {0} inherits an old one: {1}",
                               finding.affects.front().name, finding.message);
      } else {
        finding.message = "new 32/64 mismatch: " + finding.message;
      }
      finding.rule = "new-mismatch";
      finding.level = kReview;
      finding.scopes = {pair.user->name, pair.kernel->name};
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace abiparity
