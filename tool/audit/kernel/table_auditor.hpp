// Gives the verdicts for one table of handlers: it lists the ioctls, evaluates each for a 64-bit
// and for a 32-bit caller, and has the two compared.

#pragma once

#include <set>

#include "audit/kernel/ioctl_list.hpp"
#include "audit/kernel/judge.hpp"
#include "audit/kernel/locator.hpp"
#include "audit/kernel/tables.hpp"

namespace abiparity::audit {

struct TableVerdicts {
  std::vector<AuditedCall> calls;
  /// Why there may be more ioctls. Its name is that of the handler.
  std::optional<CallFacts> unlisted;
  /// For each switch of a compat handler, the last case that passes a pointer on unchanged.
  std::map<std::pair<std::string, std::uint32_t>, Location> passing_cases;
};

class TableAuditor {
 public:
  TableAuditor(Linker& linker, Locator& locator, const std::vector<AbiPair>& pairs);

  /// With `skips_known`, calls that a core serves alike for every driver are given only once.
  TableVerdicts audit(const Table& table, bool skips_known);
  std::vector<AuditedCall> audit(const Stream& stream);

 private:
  /// Two pairs often send the same number, and then share a trace.
  Trace evaluate_once(const Table& table, const Question& question);
  CallFacts judge(const Table& table, const Ioctl& ioctl, const IoctlList& list, AbiPair pair,
                  std::optional<Trace>& native, TableVerdicts& verdicts);
  CallFacts facts_from(Judgement judgement, const Table& table, const Trace& native,
                       const Trace& compat);

  Linker& linker_;
  Locator& locator_;
  const std::vector<AbiPair>& pairs_;
  ProgramView programs_;
  /// Of the ioctl that is being judged.
  std::map<std::pair<Question::Aim, std::uint32_t>, Trace> compat_traces_;
  /// By handlers, then by ioctl.
  std::map<std::string, std::set<std::string>> served_by_core_;
};

}  // namespace abiparity::audit
