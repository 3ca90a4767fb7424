// Judges a record that passes as it is, by where its members lie for either kind of program.

#pragma once

#include "kernel_audit/entries/carried.hpp"
#include "kernel_audit/entries/program_view.hpp"

namespace abiparity::audit {

struct CarriedVerdict {
  CallFacts facts;
  /// The first use, or that of the member at fault.
  const Carried::Use* use = nullptr;
};

/// `translators` gives the files, beside the record's own, that may hold its twin.
CarriedVerdict judge_carried(const Carried& record, ProgramView& programs, Program program,
                             bool is_in_tree,
                             llvm::function_ref<std::vector<const code::File*>()> translators);

}  // namespace abiparity::audit
