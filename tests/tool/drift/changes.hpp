#pragma once

#include <llvm/ADT/StringExtras.h>

#include "support/workspace.hpp"

namespace abiparity::test {

/// "breaking member-moved struct s.b on i386 -> OTHER, ANOTHER". ABIs are named unless all count.
inline std::string change_line(const llvm::json::Object& change, const Words& all_abis) {
  std::string line =
      string(change, "verdict") + " " + string(change, "rule") + " " + string(change, "subject");
  if (const std::string member = string(change, "member"); !member.empty()) line += "." + member;
  if (const Words abis = strings(change, "abis"); abis != all_abis) {
    line += " on " + llvm::join(abis, ",");
  }
  Words affected = strings(change, "affects");
  llvm::sort(affected);
  return affected.empty() ? line : line + " -> " + llvm::join(affected, ", ");
}

/// The findings of a JSON report, folded ones included.
inline std::vector<llvm::json::Object> all_changes(const llvm::json::Object& report) {
  std::vector<llvm::json::Object> changes;
  for (llvm::json::Object& change : objects(report, "findings")) {
    llvm::append_range(changes, objects(change, "further"));
    changes.push_back(std::move(change));
  }
  return changes;
}

/// Every change and every unchecked header, sorted.
inline Words changes_in(const Outcome& outcome) {
  const llvm::json::Object report = outcome.json();
  const Words abis = strings(report, "abis");
  Words lines;
  for (const auto& change : all_changes(report)) lines.push_back(change_line(change, abis));
  for (const auto& entry : objects(report, "unchecked")) {
    lines.push_back("unchecked " + string(entry, "file"));
  }
  llvm::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

inline Outcome drift_json(const Workspace& folder, const Words& arguments) {
  return folder.abiparity(Words{"drift", "--format", "json"} + arguments);
}

inline const std::string old_pair = "struct pair { int a; int b; };\n";
inline const std::string new_pair = "struct pair { int a; int c; int b; };\n";
inline const Words pair_broken = {"breaking member-inserted struct pair.c"};

}  // namespace abiparity::test
