// Finds the patch for one module. It writes the smallest edit that may cure each broken call,
// compiles all, and audits the calls that they reach. Where that does not prove a call, it tries a
// larger edit or none, until a whole patch is proven.

#pragma once

#include "kernel_audit/verdict/sources.hpp"
#include "kernel_audit/verdict/table_auditor.hpp"
#include "mend/patch_writer.hpp"
#include "mend/survey.hpp"

namespace abiparity::mend {

/// What the patch does for one call.
struct CallCure {
  std::string driver;
  std::string name;
  std::string handler;
  /// Empty if it stays broken.
  std::vector<std::string> steps;
  std::string obstacle;
};

struct ModuleCure {
  std::vector<Edit> edits;
  std::vector<CallCure> calls;
};

/// What the modules of one worker share.
struct Workshop {
  KernelBuild& build;
  const KernelAuditRequest& request;
  const std::vector<AuditedCall>& first_audit;
  /// All that the configuration runs, which may be more than the request's.
  std::vector<AbiPair> pairs;
  std::vector<CompatChoice> choices;
  audit::Locator locator;
  std::vector<std::string> given;
  std::optional<audit::Linker> linker;
};

class ModuleMender {
 public:
  /// `files` are all the module's, and `broken` has the first audit's verdicts by file.
  ModuleMender(Workshop& shop, std::vector<std::string> files,
               const std::map<std::string, std::vector<const AuditedCall*>>& broken);

  ModuleCure mend();

 private:
  /// The code as it would be, and its auditor.
  struct Edited;
  /// Why a call's present treatment is given up.
  using Failures = std::map<const BrokenCall*, std::string>;

  bool may_edit(const std::string& path) const;
  void add_entries(const std::string& path);
  const audit::IoctlList& list_of(Entry& entry);
  void add_calls(Entry& entry, const std::vector<const AuditedCall*>& verdicts);
  void plan(BrokenCall& call);
  void plan_repairs(BrokenCall& call);
  std::string work_of_converter(const BrokenCall& call);
  void note_union(const CallFacts& facts);
  std::optional<OpeningSwitch> switch_of(const Entry& entry);
  bool is_all_treated(const Entry& entry) const;

  /// These are in second_audit.cpp.
  Failures second_audit(const Patch& patch);
  std::vector<const BrokenCall*> suspects(const std::string& error,
                                          const std::map<std::string, std::string>& overlay) const;
  void audit_entry(Entry& entry, Edited& edited, Failures& failures);
  void audit_other_ways(Edited& edited, Failures& failures);
  std::vector<AuditedCall> verdicts_before(Entry& entry, const std::set<std::string>& names);
  /// The treated calls whose edits the call can meet.
  std::vector<const BrokenCall*> reached_by(Entry& entry, const audit::Ioctl& ioctl);
  const Footprint& footprint(const Entry& entry, llvm::StringRef caller, std::uint32_t number);

  Workshop& shop_;
  audit::Linker& linker_;
  std::vector<std::string> files_;
  const std::map<std::string, std::vector<const AuditedCall*>>& broken_;
  audit::TableAuditor auditor_;
  SourceTexts texts_;
  Surveyor surveyor_;
  std::vector<CompatChoice> choices_;
  std::set<std::string> opened_;
  std::deque<Entry> entries_;
  std::deque<BrokenCall> calls_;
  std::map<std::tuple<const Entry*, std::string, std::uint32_t>, Footprint> footprints_;
  /// The calls that the last audit showed to take their argument for a signed long.
  std::set<const BrokenCall*> signed_;
  /// It has set an entry's `must_list`.
  bool has_new_list_ = false;
};

}  // namespace abiparity::mend
