// Gives the verdicts for one table of handlers: it lists the ioctls, and has each proven for every
// kind of 32-bit program.

#pragma once

#include <set>

#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

struct TableVerdicts {
  std::vector<AuditedCall> calls;
  /// Why there may be more ioctls. Its name is that of the handler.
  std::optional<CallFacts> unlisted;
  /// As in Dispatch.
  std::set<std::string> reached;
};

class TableAuditor {
 public:
  /// The two runs are kept for the calls named `shown`.
  TableAuditor(Linker& linker, Locator& locator, const std::vector<AbiPair>& pairs,
               std::vector<std::string> user_flags, std::string shown);
  /// For the code of another linker. It starts with the headers that `like` has read.
  TableAuditor(Linker& linker, const TableAuditor& like)
      : linker_(linker), locator_(like.locator_), pairs_(like.pairs_), programs_(like.programs_) {}

  ProgramView& programs() { return programs_; }

  /// With `skips_known`, calls that a core serves alike for every driver are given only once.
  /// Otherwise all but the `skipped` ones are.
  TableVerdicts audit(const Table& table, bool skips_known, std::set<std::string> skipped = {});
  std::vector<AuditedCall> audit(const Stream& stream);

 private:
  std::optional<CallFacts> judge(Prover& prover, const Table& table, const Ioctl& ioctl,
                                 const IoctlList& list, Program program, bool declines);
  CallFacts facts_from(Proof proof, const Table& table, const symbolic::Where& fallback);

  Linker& linker_;
  Locator& locator_;
  const std::vector<AbiPair>& pairs_;
  ProgramView programs_;
  std::string shown_;
  /// By handlers, then by ioctl.
  std::map<std::string, std::set<std::string>> served_by_core_;
};

}  // namespace abiparity::audit
