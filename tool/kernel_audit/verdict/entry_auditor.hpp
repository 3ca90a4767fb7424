// Gives the verdicts on a file's ways into the kernel other than its tables of ioctls: system calls
// and the operations of sockets and network devices, which are run, and the records in messages and
// mapped memory, whose layouts are compared.

#pragma once

#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/entries/sub_commands.hpp"
#include "kernel_audit/entries/system_calls.hpp"
#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

struct EntryVerdicts {
  std::vector<AuditedCall> calls;
  /// Why there may be more.
  std::vector<AuditedCall> unlisted;
};

class EntryAuditor {
 public:
  /// The two runs are kept for the calls named `shown`.
  EntryAuditor(KernelBuild& build, Linker& linker, Locator& locator, ProgramView& programs,
               const std::vector<AbiPair>& pairs, IsAudited is_audited, std::string shown);

  Expected<EntryVerdicts> audit(const code::File& file);

 private:
  struct Question;

  void audit(const Entry& entry, EntryVerdicts& verdicts);
  std::optional<Proof> prove(Question& question, Program program);
  void audit(llvm::ArrayRef<Carried> records, const code::File& file, EntryVerdicts& verdicts);
  std::vector<const code::File*> translators_beside(const code::File& file);
  std::vector<const code::File*> callers_of(code::SymbolRef function);
  /// Those that compile.
  std::vector<const code::File*> files_among(
      const std::vector<std::string>& paths,
      llvm::function_ref<bool(const std::string&)> is_wanted);
  void add_unlisted(CallFacts facts, code::SymbolRef handler, EntryVerdicts& verdicts);

  KernelBuild& build_;
  Linker& linker_;
  Locator& locator_;
  ProgramView& programs_;
  const std::vector<AbiPair>& pairs_;
  IsAudited is_audited_;
  std::string shown_;
  std::vector<std::string> callers_;
  bool is_big_endian_;
  SystemCalls system_calls_;
};

}  // namespace abiparity::audit
