// The rule new-mismatch: runs `check` on both versions, and reports what only the new one has.

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "check/check.hpp"
#include "drift/rules.hpp"

namespace abiparity {
namespace {

/// Whether a `kernel` kernel runs `user` programs.
bool runs_on(const Abi& user, const Abi& kernel) {
  return user.long_bits < kernel.long_bits && user.big_endian == kernel.big_endian &&
         (kernel.arch == user.arch || kernel.arch == user.arch + "64");
}

/// What was wrong already, for one pair.
class KnownMismatches {
 public:
  KnownMismatches(const std::vector<Interface>& before, const SidePair& pair) {
    for (const Finding& finding : check(before, {pair})) {
      faults_.emplace(finding.subject, finding.member);
      if (finding.level != Level::Error) continue;
      names_.insert(finding.subject);
      for (const std::string& name : finding.affected_names()) names_.insert(name);
    }
    for (const Interface& interface : before) {
      if (interface.side != pair.user && interface.side != pair.kernel) continue;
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
    return has_name(finding.subject) && (finding.rule != RuleId::MemberWidth ||
                                         faults_.contains({finding.subject, finding.member}));
  }

 private:
  std::set<std::pair<std::string, std::string>> faults_;
  llvm::StringSet<> names_;
  llvm::StringSet<> unparsed_;
  bool nothing_parsed_ = false;
};

std::optional<Finding> as_new_mismatch(Finding finding, const KnownMismatches& known) {
  if (finding.level != Level::Error || known.cannot_tell(finding)) return {};
  Occurrence occurrence = finding.occurrences.front();
  fact::NewMismatch mismatch{std::make_shared<Finding>(finding)};
  if (known.has_fault(finding)) {
    llvm::erase_if(occurrence.affects, [&](const Affected& it) { return known.has_name(it.name); });
    if (occurrence.affects.empty() || finding.rule == RuleId::OneSidedHeader) return {};
    mismatch.heir = occurrence.affects.front().name;
  }
  finding.rule = RuleId::NewMismatch;
  finding.level = kReview;
  occurrence.facts = facts_of(std::move(mismatch));
  // A scope of `drift` is an ABI, so it stands on both of the pair's.
  finding.occurrences = {occurrence, occurrence};
  finding.occurrences[0].scope = occurrence.sides.left->abi->name;
  finding.occurrences[1].scope = occurrence.sides.right->abi->name;
  return finding;
}

}  // namespace

std::vector<Finding> new_mismatches(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after) {
  std::vector<Finding> findings;
  for (const auto& [old_user, user] : llvm::zip_equal(before, after)) {
    for (const auto& [old_kernel, kernel] : llvm::zip_equal(before, after)) {
      if (!runs_on(user.abi(), kernel.abi())) continue;
      const KnownMismatches known(before, {old_user.side, old_kernel.side});
      for (Finding& finding : check(after, {{user.side, kernel.side}})) {
        if (auto mismatch = as_new_mismatch(std::move(finding), known)) {
          findings.push_back(std::move(*mismatch));
        }
      }
    }
  }
  return findings;
}

}  // namespace abiparity
