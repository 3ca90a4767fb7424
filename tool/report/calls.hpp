// The verdicts of a kernel audit, for the formats that show those of working calls too.

#pragma once

#include <llvm/Support/JSON.h>

#include "model/finding.hpp"

namespace abiparity {

/// "; 12 calls: 9 same, 3 rejected", or nothing for an audit of programs.
std::string summarize_calls(const AuditSummary& audit);

/// One line for each call.
void write_call_lines(const AuditSummary& audit, llvm::raw_ostream& out);

void write_audit_keys(const AuditSummary& audit, llvm::json::OStream& json);

}  // namespace abiparity
