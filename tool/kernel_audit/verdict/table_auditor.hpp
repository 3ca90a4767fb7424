// Gives the verdicts for one table of handlers: it lists the ioctls, and has each proven for every
// kind of 32-bit program.

#pragma once

#include <set>

#include "kernel_audit/verdict/proofs.hpp"
#include "support/first_claims.hpp"

namespace abiparity::audit {

/// A core serves some calls alike for all its drivers. Those are judged once, for the first table
/// in the order of the files.
struct CoreShare {
  FirstClaims* claims = nullptr;
  FirstClaims::Rank rank = 0;
};

struct TableVerdicts {
  std::vector<AuditedCall> calls;
  /// Why there may be more ioctls. Its name is that of the handler.
  std::optional<CallFacts> unlisted;
  /// As in Dispatch.
  std::vector<std::string> reached;
  /// Begins the keys that a core's calls are claimed by. Empty for a driver's own handler.
  std::string core;

  /// An earlier table may have claimed a call while this one was judged.
  void drop_claimed(CoreShare share);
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

  /// Leaves out the `skipped` calls, and those that an earlier table has claimed.
  TableVerdicts audit(const Table& table, CoreShare share, const std::set<std::string>& skipped);
  std::vector<AuditedCall> audit(const Stream& stream);

 private:
  std::optional<CallFacts> judge(Proofs& proofs, const Table& table, const Ioctl& ioctl,
                                 const IoctlList& list, Program program, bool declines);
  bool reaches_handler(const Table& table, const Ioctl& ioctl, const Dispatch& dispatch);
  CallFacts facts_from(Proof proof, const Table& table, const symbolic::Where& fallback);

  Linker& linker_;
  Locator& locator_;
  const std::vector<AbiPair>& pairs_;
  ProgramView programs_;
  std::string shown_;
};

}  // namespace abiparity::audit
