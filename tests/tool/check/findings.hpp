#pragma once

#include <llvm/ADT/StringExtras.h>

#include "support/workspace.hpp"

namespace abiparity::test {

/// "error tail-padding struct x.member i386 -> OTHER, ANOTHER": pairs by their user's side, or
/// "all" for the three default ones.
inline std::string one_line(const llvm::json::Object& finding) {
  std::string line = string(finding, "severity") + " " + string(finding, "rule") + " " +
                     string(finding, "subject");
  if (const std::string member = string(finding, "member"); !member.empty()) line += "." + member;
  Words users = strings(finding, "pairs");
  for (std::string& pair : users) pair.resize(pair.find(':'));
  line += users == Words{"i386", "arm", "ppc"} ? " all" : " " + llvm::join(users, ",");
  const Words affected = strings(finding, "affects");
  return affected.empty() ? line : line + " -> " + llvm::join(affected, ", ");
}

/// Every finding of a JSON report, folded ones included, and every unchecked header once.
inline Words findings_in(const Outcome& outcome, bool with_notes = false) {
  const llvm::json::Object report = outcome.json();
  Words lines;
  for (const llvm::json::Object& finding : objects(report, "findings")) {
    if (!with_notes && string(finding, "severity") == "note") continue;
    lines.push_back(one_line(finding));
    for (const auto& other : objects(finding, "further")) lines.push_back(one_line(other));
  }
  for (const llvm::json::Object& entry : objects(report, "unchecked")) {
    const std::string line = "unchecked " + string(entry, "file");
    if (!llvm::is_contained(lines, line)) lines.push_back(line);
  }
  return lines;
}

inline Outcome check_json(const Workspace& folder, const Words& arguments) {
  return folder.abiparity(Words{"check", "--format", "json"} + arguments);
}

/// Its size differs on i386 alone.
inline const std::string tail_padded = "struct meter {\n  __u64 litres;\n  __u32 resets;\n};\n";
inline const std::string tail_finding = "error tail-padding struct meter i386";

}  // namespace abiparity::test
